package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/table"
)

// Source is a job as one drawing reads it. It keeps the first error, after which what it
// returns is empty, so a drawing need only call [Source.Failed] before it indexes.
type Source struct {
	*Finished

	ctx   context.Context
	err   error
	taken int64 // the bytes that the drawing has reserved
}

// Failed reports whether anything could not be read, or there is nothing to draw.
func (s *Source) Failed() bool {
	return s.err != nil
}

func (s *Source) record(err error) {
	s.err = cmp.Or(s.err, err)
}

// take reserves memory until the drawing is done.
func (s *Source) take(bytes int64) {
	if !s.Failed() {
		s.taken += bytes
		s.record(s.reserve(s.ctx, bytes))
	}
}

// Need gives the drawing up unless a condition holds.
func (s *Source) Need(condition bool, otherwise string) {
	if !condition {
		s.record(fmt.Errorf("%w: %s", ErrNothingToDraw, otherwise))
	}
}

// Choose returns the index of a subject among names, or 0 if none was asked for.
func (s *Source) Choose(kind Subject, subject string, names []string) int {
	i := slices.Index(names, subject)
	if subject != "" && i < 0 {
		s.record(fmt.Errorf("%s %q %w in this job", kind, subject, ErrUnknown))
	}
	s.Need(len(names) > 0, "the job has no "+string(kind))
	return max(i, 0)
}

// ChooseSample returns the index of a sample. If none was asked for, it is the one that a reader
// most needs to see: the first with an array that the quality check warned of, or else the first
// of the suspects, which the method itself warned of.
func (s *Source) ChooseSample(name string, suspects ...string) int {
	if name == "" {
		name = cmp.Or(s.faultyArray().Sample, cmp.Or(suspects...))
	}
	return s.Choose(OfSample, name, experiment.Names(s.Samples))
}

// ChooseArray is [Source.ChooseSample] for an array. It returns the array, and its sample's index.
func (s *Source) ChooseArray(name string, suspects ...string) (id experiment.ArrayID, sample int) {
	if name != "" {
		id = s.ArrayIDs()[s.Choose(OfArray, name, s.ArrayNames())]
		return id, s.ChooseSample(id.Sample)
	}
	sample = s.ChooseSample("", suspects...)
	first := experiment.ArrayID{Sample: s.Samples[sample].Name, Array: s.Samples[sample].Arrays[0]}
	return cmp.Or(s.faultyArray(), first), sample
}

// faultyArray returns the first that the quality check warned of, or the zero value.
func (s *Source) faultyArray() experiment.ArrayID {
	for _, sample := range s.Samples {
		for _, array := range sample.Arrays {
			if sample.Faults[array] != "" {
				return experiment.ArrayID{Sample: sample.Name, Array: array}
			}
		}
	}
	return experiment.ArrayID{}
}

// ArrayNames names each of [Cohort.ArrayIDs].
func (s *Source) ArrayNames() []string {
	var names []string
	for _, id := range s.ArrayIDs() {
		names = append(names, id.String())
	}
	return names
}

// Classes colours the samples by what the job tested: its factor, its trend, or else their classes.
func (s *Source) Classes() figure.Classes {
	trend := s.Params.Text(TrendParam)
	if trend != "" {
		classes := s.groupedBy(trend)
		classes.Trend = numbersIn(classes.Of)
		return classes
	}
	return s.groupedBy(cmp.Or(s.Params.Text(FactorParam), design.ClassColumn))
}

// ClassesBy colours the samples by a column of their sheet. One of many different numbers is a trend.
func (s *Source) ClassesBy(column string) figure.Classes {
	const mostLevels = 5
	classes := s.groupedBy(column)
	if len(classes.Groups()) > mostLevels {
		classes.Trend = numbersIn(classes.Of)
	}
	return classes
}

func (s *Source) groupedBy(column string) figure.Classes {
	classes := figure.Classes{Samples: experiment.Names(s.Samples), Of: make([]string, len(s.Samples)), Title: column}
	if column == design.ClassColumn {
		classes.Title = ""
		classes.Baseline = s.BaselineClass
		classes.Case = s.CaseClass
	}
	levels, indices := design.Levels(s.Samples, column)
	for i, level := range indices {
		if column == design.ClassColumn && s.Compares() {
			classes.Of[i] = s.Samples[i].Class // Compared classes are matched letter for letter.
		} else if level >= 0 {
			classes.Of[i] = levels[level]
		}
	}
	return classes
}

// numbersIn reads cells as numbers, with NaN for the empty ones. It returns nil if any is text.
func numbersIn(cells []string) []float64 {
	numbers := make([]float64, len(cells))
	for i, cell := range cells {
		value, isNumber := design.Number(cell)
		switch {
		case isNumber:
			numbers[i] = value
		case cell == "":
			numbers[i] = math.NaN()
		default:
			return nil
		}
	}
	return numbers
}

// loaded returns the measurements' table, which is empty if the source has failed.
func (s *Source) loaded() *measurements {
	if s.Failed() {
		return &measurements{}
	}
	m, err := s.measurements(s.ctx)
	if err != nil {
		s.record(err)
		return &measurements{}
	}
	return m
}

// ProbeNames lists the probes that the job used. The other methods count rows as this does.
func (s *Source) ProbeNames() []string {
	return s.loaded().probes.Names
}

// ProbeIslands returns each probe's island.
func (s *Source) ProbeIslands() []string {
	m := s.loaded()
	islands := s.load(project(m.Stored, experiment.ColumnIsland)).Texts(experiment.ColumnIsland)
	if m.kept != nil {
		return table.Pick(islands, m.kept)
	}
	return islands
}

// Annotation returns the genes and coordinates of some probes, where the experiment has them.
func (s *Source) Annotation(rows []int) Rows {
	m := s.loaded()
	annotation := project(m.Stored, experiment.ColumnProbe, experiment.ColumnGene, experiment.ColumnChrom, experiment.ColumnStart, experiment.ColumnEnd)
	return s.rowsAt(annotation, m.storedRows(rows))
}

// RatiosAt returns a column per sample: its log ratios at some probes, as the job had them.
func (s *Source) RatiosAt(rows []int) [][]float64 {
	if s.Failed() {
		return nil
	}
	columns, err := s.ratiosAt(s.ctx, rows)
	s.record(err)
	return columns
}

// Sample returns a study of one sample alone, or nil if the source has failed.
func (s *Source) Sample(sample int) *Study {
	m := s.loaded()
	s.take(s.sampleBytes(m, sample))
	if s.Failed() {
		return nil
	}
	study, err := s.loadSample(s.ctx, m, sample)
	s.record(err)
	return study
}

// EachSample calls visit with a study of each sample alone, which it must not keep. The calls
// come from several goroutines, so visit must not use the source.
func (s *Source) EachSample(visit func(sample int, study *Study) error) {
	if !s.Failed() {
		s.record(s.eachSample(s.ctx, visit))
	}
}
