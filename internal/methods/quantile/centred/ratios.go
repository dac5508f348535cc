// Package centred prepares log ratios for the tests on islands. It measures each
// from what is usual for its sample: the array's centre and, if asked, the copy
// number of its region. It makes no copy of the ratios.
package centred

import (
	"context"
	"math"
	"slices"

	"dmh/internal/methods/quantile/regional"
	"dmh/internal/parallel"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// Ratios are log ratios with what is to be subtracted from them.
type Ratios struct {
	Columns [][]float64 // for each sample, by probe; NaN where missing
	Islands [][]int     // each island's rows, in their order along it

	Centres  []float64           // by sample; NaN if it has no value
	Segments []regional.Segments // by sample; each is empty if copy number is not corrected
}

// New centres each column on its median. With chromosomes, which are runs of
// islands in their order along the genome, it corrects for copy number too.
func New(ctx context.Context, columns [][]float64, islands [][]int, chromosomes []regional.Span) (Ratios, error) {
	r := Ratios{Columns: columns, Islands: islands, Centres: make([]float64, len(columns)), Segments: make([]regional.Segments, len(columns))}
	err := parallel.EachWith(ctx, len(columns), func(scratch *[]float64, s int) {
		*scratch = stats.AppendPresent((*scratch)[:0], columns[s])
		r.Centres[s] = stats.Median(*scratch)
	})
	if err != nil || len(chromosomes) == 0 {
		return r, err
	}

	means, err := r.Means(ctx, table.Indices(len(islands)))
	if err != nil {
		return Ratios{}, err
	}
	r.Segments, err = regional.Find(ctx, means, chromosomes)
	return r, err
}

// Island is the memory in which one goroutine reads an island after another. That is
// quickest in their order.
type Island struct {
	Samples, Probes int
	Cells           []float64 // the centred ratios, probe by probe

	hints []int // by sample
}

// Load copies one island's centred ratios.
func (is *Island) Load(r Ratios, island int) {
	rows := r.Islands[island]
	samples := len(r.Columns)
	is.Samples = samples
	is.Probes = len(rows)
	is.hints = slices.Grow(is.hints[:0], samples)[:samples]
	cells := slices.Grow(is.Cells[:0], len(rows)*samples)[:len(rows)*samples]
	for s, column := range r.Columns {
		offset := r.Centres[s] + r.Segments[s].Shift(island, &is.hints[s])
		for p, row := range rows {
			cells[p*samples+s] = column[row] - offset
		}
	}
	is.Cells = cells
}

// Probe returns one probe's value in each sample.
func (is *Island) Probe(p int) []float64 {
	return is.Cells[p*is.Samples:][:is.Samples]
}

// SubtractProbeMeans measures each cell from its probe's mean, so that a missing one does
// not move a sample's mean. It returns the mean of what it subtracted.
func (is *Island) SubtractProbeMeans() (level float64) {
	var sum, count float64
	for p := range is.Probes {
		probe := is.Probe(p)
		mean := Mean(probe)
		if math.IsNaN(mean) {
			continue
		}
		for s := range probe {
			probe[s] -= mean
		}
		sum += mean
		count++
	}
	return sum / count
}

// SampleMean returns a sample's mean over the probes from one up to another, or NaN if it
// has no value there.
func (is *Island) SampleMean(sample, from, to int) float64 {
	var sum, count float64
	for p := from; p < to; p++ {
		if v := is.Cells[p*is.Samples+sample]; !math.IsNaN(v) {
			sum += v
			count++
		}
	}
	return sum / count
}

// Means returns a column for each sample, with its mean centred ratio in each of some
// islands, or NaN if it has none. Where it lacks a probe, a sample is taken to differ from
// the others as it does on the rest.
func (r Ratios) Means(ctx context.Context, islands []int) ([][]float64, error) {
	means := make([][]float64, len(r.Columns))
	err := parallel.Each(ctx, len(r.Columns), func(s int) {
		column := r.Columns[s]
		means[s] = make([]float64, len(islands))
		hint := 0
		for k, i := range islands {
			sum := 0.0
			for _, row := range r.Islands[i] {
				sum += column[row]
			}
			means[s][k] = sum/float64(len(r.Islands[i])) - (r.Centres[s] + r.Segments[s].Shift(i, &hint))
		}
	})
	if err != nil {
		return nil, err
	}

	// A missing value has made its sample's mean NaN.
	err = EachIsland(ctx, len(islands), func(is *Island, k int) {
		if !slices.ContainsFunc(means, func(column []float64) bool { return math.IsNaN(column[k]) }) {
			return
		}
		is.Load(r, islands[k])
		level := is.SubtractProbeMeans()
		for s, column := range means {
			if math.IsNaN(column[k]) {
				column[k] = level + is.SampleMean(s, 0, is.Probes)
			}
		}
	})
	return means, err
}
