package analysis

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
	"dmh/internal/table"
)

// This file reads a finished job's measurements. It never holds them all: a figure shows one
// sample or a few probes, and should not cost the memory of the job itself.

// sampleCopies is how many times over a sample's measurements are held while it is normalised.
const sampleCopies = 4

// measurements is the experiment's wide table, with what must be known of every probe to use it.
type measurements struct {
	table.Stored

	// probes has only the names, controls and blocks of the probes that are not excluded.
	probes experiment.Probes

	// kept has their rows in the table. It is nil if none is excluded.
	kept []int
}

func (f *Finished) measurements(ctx context.Context) (*measurements, error) {
	return f.wide.get(func() (*measurements, error) {
		stored, err := f.Storage.Measurements(ctx)
		if err != nil {
			return nil, err
		}
		annotation := project(stored, experiment.ColumnProbe, experiment.ColumnControl, experiment.ColumnExcluded, experiment.ColumnBlock)
		if err := f.reserve(ctx, loadedBytes(annotation)); err != nil {
			return nil, err
		}
		loaded, err := annotation.Load(ctx)
		if err != nil {
			return nil, err
		}
		m := &measurements{Stored: stored, probes: experiment.FromWide(experiment.Design{}, loaded).Probes}
		if slices.Contains(m.probes.Excluded, true) {
			m.kept = Where(m.probes.Excluded, func(excluded bool) bool { return !excluded })
			m.probes = m.probes.Pick(m.kept)
		}
		return m, nil
	})
}

// storedRows returns where some of the job's probes are in the table.
func (m *measurements) storedRows(rows []int) []int {
	if m.kept == nil {
		return rows
	}
	return table.Pick(m.kept, rows)
}

// arrayColumns names every column that the samples' arrays may have.
func arrayColumns(design experiment.Design) []string {
	var names []string
	for _, id := range design.ArrayIDs() {
		for _, field := range append(design.Kind.Fields(), experiment.Flag, experiment.Saturated) {
			names = append(names, id.Column(field))
		}
	}
	return names
}

// designOf returns the experiment's design with only some of the samples.
func (f *Finished) designOf(samples []experiment.Sample) experiment.Design {
	design := f.Storage.Design
	design.Samples = samples
	return design
}

// sampleBytes estimates the memory that [Finished.loadSample] and the use of its result take.
func (f *Finished) sampleBytes(m *measurements, sample int) int64 {
	return sampleCopies * loadedBytes(project(m.Stored, arrayColumns(f.designOf(f.Samples[sample:sample+1]))...))
}

// loadSample returns a study of one sample alone.
func (f *Finished) loadSample(ctx context.Context, m *measurements, sample int) (*Study, error) {
	design := f.designOf(f.Samples[sample : sample+1])
	loaded, err := project(m.Stored, arrayColumns(design)...).Load(ctx)
	if err != nil {
		return nil, err
	}
	if m.kept != nil {
		loaded = loaded.Pick(m.kept)
	}
	e := experiment.FromWide(design, loaded)
	e.Probes = m.probes
	return &Study{Cohort: Cohort{Samples: design.Samples}, Params: f.Params, Data: e}, nil
}

// eachSample calls visit, from several goroutines, with a study of each sample alone.
func (f *Finished) eachSample(ctx context.Context, visit func(sample int, study *Study) error) error {
	m, err := f.measurements(ctx)
	if err != nil {
		return err
	}
	bytes := int64(min(runtime.GOMAXPROCS(0), len(f.Samples))) * f.sampleBytes(m, 0)
	defer f.release(bytes)
	if err := f.reserve(ctx, bytes); err != nil {
		return err
	}
	failures := make([]error, len(f.Samples))
	err = parallel.Each(ctx, len(f.Samples), func(i int) {
		study, err := f.loadSample(ctx, m, i)
		if err == nil {
			err = visit(i, study)
		}
		failures[i] = err
	})
	return errors.Join(append(failures, err)...)
}

// loadRows returns every sample's measurements at some of the job's probes.
func (f *Finished) loadRows(ctx context.Context, m *measurements, rows []int) (*experiment.Experiment, error) {
	design := f.designOf(f.Samples)
	arrays := project(m.Stored, arrayColumns(design)...)
	bytes := cellBytes * int64(len(rows)*len(arrays.Fields))
	if err := f.reserve(ctx, bytes); err != nil {
		return nil, err
	}
	loaded, err := arrays.Rows(ctx, m.storedRows(rows))
	if err != nil {
		return nil, err
	}
	e := experiment.FromWide(design, loaded)
	e.Probes = m.probes.Pick(rows)
	return e, nil
}

// Excerpt returns every sample's measurements at all the job's probes or, if there are more
// than some number, at that many. Those lie in runs that are spread evenly over the array,
// since storage reads a run far faster than scattered rows.
func (f *Finished) Excerpt(ctx context.Context, most int) (e *experiment.Experiment, isWhole bool, err error) {
	const runs = 20
	m, err := f.measurements(ctx)
	if err != nil {
		return nil, false, err
	}
	probes := len(m.probes.Names)
	rows := make([]int, min(probes, most))
	runLength := (len(rows) + runs - 1) / runs
	for i := range rows {
		skipped := (probes - len(rows)) * (i / runLength) / (runs - 1)
		rows[i] = i + skipped
	}
	e, err = f.loadRows(ctx, m, rows)
	return e, len(rows) == probes, err
}

// ratioCache keeps the rows of ratios that have been read, since normalising takes a pass over
// the whole experiment, and the figures of a report mostly show the same best probes.
type ratioCache struct {
	sync.Mutex

	byRow map[int][]float64 // a value for each sample
}

// ratiosAt returns a column per sample: its ratios at some probes, as the job had them.
func (f *Finished) ratiosAt(ctx context.Context, rows []int) ([][]float64, error) {
	f.ratios.Lock()
	defer f.ratios.Unlock()
	if f.ratios.byRow == nil {
		f.ratios.byRow = map[int][]float64{}
	}
	unread := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return f.ratios.byRow[row] != nil })
	if len(unread) > 0 {
		columns, err := f.computeRatios(ctx, unread)
		if err != nil {
			return nil, err
		}
		for i, row := range unread {
			values := make([]float64, len(columns))
			for sample, column := range columns {
				values[sample] = column[i]
			}
			f.ratios.byRow[row] = values
		}
	}

	columns := make([][]float64, len(f.Samples))
	for _, row := range rows {
		for sample, value := range f.ratios.byRow[row] {
			columns[sample] = append(columns[sample], value)
		}
	}
	return columns, nil
}

func (f *Finished) computeRatios(ctx context.Context, rows []int) ([][]float64, error) {
	m, err := f.measurements(ctx)
	if err != nil {
		return nil, err
	}
	if f.ratiosStandAlone() {
		e, err := f.loadRows(ctx, m, rows)
		if err != nil {
			return nil, err
		}
		study := Study{Cohort: f.Cohort, Params: f.Params, Data: e}
		return study.Ratios(ctx, NoProgress)
	}
	// Any other ratio depends on its whole array, so each sample is normalised again as the job did it.
	normalizers := sync.Pool{New: func() any { return new(normalizer) }}
	columns := make([][]float64, len(f.Samples))
	err = f.eachSample(ctx, func(sample int, study *Study) error {
		n, _ := normalizers.Get().(*normalizer)
		defer normalizers.Put(n)
		ratios, err := study.sampleRatios(study.Samples[0], n)
		columns[sample] = table.Pick(ratios, rows)
		return err
	})
	return columns, err
}

// ratiosStandAlone reports whether a probe's ratio depends on no other probe.
func (f *Finished) ratiosStandAlone() bool {
	return f.Storage.Design.Kind == experiment.Ratios && f.Params.Text(NormalizationParam) == NoNormalization
}
