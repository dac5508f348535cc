package qc

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// bandEdges are the quantiles that bound the low, middling and high probes. The outer twentieths
// are left out, since they may saturate.
var bandEdges = [...]float64{0.05, 0.35, 0.65, 0.95}

const (
	// steadyShare of the probes, those that vary least among the samples, are used. That leaves out
	// the ones that truly differ, whatever the classes are.
	steadyShare = 2.0 / 3

	// medianError is the standard error of a normal sample's median, over that of its mean.
	medianError = 1.25
)

// Range is a sample's dynamic range: how far apart its ratios put the probes that the other samples
// find low, middling and high. Weak labelling or a high background shrinks both halves alike, while
// a gain of methylation stretches only the upper one. It goes by the probes that vary least among the
// samples, and so understates a difference between them.
type Range struct {
	Lower, Upper float64 // from the median of the low probes to the middling ones', and on to the high ones'
	Error        float64 // the standard error of either, or of their sum
}

// Whole is the distance from the low probes to the high ones.
func (r Range) Whole() float64 {
	return r.Lower + r.Upper
}

func sampleRanges(ctx context.Context, samples []experiment.Sample, arrays []Array) ([]Range, error) {
	columns := make([][]float64, len(samples))
	for i, sample := range samples {
		var own [][]float64
		for _, array := range arrays[:len(sample.Arrays)] {
			own = append(own, array.ratios)
		}
		columns[i] = centred(stats.RowMeans(own))
		arrays = arrays[len(sample.Arrays):]
	}
	all := newBands(columns)
	ranges := make([]Range, len(samples))
	err := parallel.EachWith(ctx, len(samples), func(scratch *[3][]float64, i int) {
		ranges[i] = all.rangeOf(columns[i], scratch)
	})
	return ranges, err
}

// centred returns a copy of some values, less the mean of those that are not NaN.
func centred(values []float64) []float64 {
	present := stats.AppendPresent(make([]float64, 0, len(values)), values)
	mean := floats.Sum(present) / float64(len(present))
	shifted := slices.Clone(values)
	floats.AddConst(-mean, shifted)
	return shifted
}

// bands sorts the steady probes by their mean over the samples. The sum of any other is NaN.
type bands struct {
	sums, counts []float64
	edges        [len(bandEdges)]float64
}

func newBands(columns [][]float64) bands {
	b := bands{sums: make([]float64, len(columns[0])), counts: make([]float64, len(columns[0]))}
	squares := make([]float64, len(b.sums))
	for _, column := range columns {
		for row, value := range column {
			if !math.IsNaN(value) {
				b.sums[row] += value
				squares[row] += value * value
				b.counts[row]++
			}
		}
	}
	b.dropUnsteady(squares)
	means := slices.DeleteFunc(floats.DivTo(make([]float64, len(b.sums)), b.sums, b.counts), math.IsNaN)
	if len(means) == 0 {
		return b
	}
	slices.Sort(means)
	for i, share := range bandEdges {
		b.edges[i] = stats.SortedQuantile(means, share)
	}
	return b
}

// dropUnsteady takes each probe's sum of squares.
func (b bands) dropUnsteady(squares []float64) {
	variances := make([]float64, len(squares))
	for row, sum := range b.sums {
		variances[row] = (squares[row] - sum*sum/b.counts[row]) / (b.counts[row] - 1)
	}
	sorted := stats.AppendPresent(nil, variances)
	if len(sorted) == 0 {
		return
	}
	slices.Sort(sorted)
	limit := stats.SortedQuantile(sorted, steadyShare)
	for row, variance := range variances {
		if variance > limit {
			b.sums[row] = math.NaN()
		}
	}
}

// rangeOf places each probe by the other samples alone, so that a sample's noise adds nothing to its range.
func (b bands) rangeOf(column []float64, byBand *[3][]float64) Range {
	for band := range byBand {
		byBand[band] = byBand[band][:0]
	}
	for row, value := range column {
		ofOthers := (b.sums[row] - value) / (b.counts[row] - 1)
		for band := range byBand {
			if ofOthers >= b.edges[band] && ofOthers < b.edges[band+1] {
				byBand[band] = append(byBand[band], value)
			}
		}
	}
	fewest := min(len(byBand[0]), len(byBand[1]), len(byBand[2]))
	if fewest < minSpots {
		return Range{Lower: math.NaN(), Upper: math.NaN(), Error: math.NaN()}
	}
	middle, spread := stats.MedianMAD(byBand[1])
	return Range{
		Lower: middle - stats.Median(byBand[0]),
		Upper: stats.Median(byBand[2]) - middle,
		Error: medianError * spread * math.Sqrt(2/float64(fewest)),
	}
}
