// Package evidence measures how far a list of loci can be trusted: how well it
// separates the classes, how often resampling finds it again, and how long the lists
// of wrong labellings are.
package evidence

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// Locus is a probe that a method calls.
type Locus struct {
	Probe int
	Hyper bool

	Strength float64 // the difference between the classes; only the label check needs it
}

// Selector chooses loci, best first, from some of the samples under some labels. It
// must be safe to call from several goroutines.
type Selector func(ctx context.Context, samples []int, labels twoclass.Labels) ([]Locus, error)

// Study is a method on an experiment.
type Study struct {
	twoclass.Data // the values that samples are clustered on

	Select    Selector
	Resamples int
	Seed      uint64
}

// Probes returns the loci's rows.
func Probes(loci []Locus) []int {
	probes := make([]int, len(loci))
	for i, locus := range loci {
		probes[i] = locus.Probe
	}
	return probes
}

// All returns every sample.
func (s Study) All() []int {
	samples := make([]int, len(s.Labels))
	for i := range samples {
		samples[i] = i
	}
	return samples
}

// Misclassification is the MLDA paper's measure: over resamples of each class, the
// mean share of samples in the wrong one of two clusters. It is NaN without loci.
func (s Study) Misclassification(ctx context.Context, loci []Locus) (float64, error) {
	if len(loci) == 0 {
		return math.NaN(), nil
	}
	n, distances := len(s.Labels), stats.Distances(s.Columns, Probes(loci))
	wrong := make([]float64, s.Resamples)
	err := parallel.Each(ctx, s.Resamples, func(i int) {
		drawn, between := s.Labels.Resample(s.Seed, i), make([][]float64, n)
		for a := range between {
			between[a] = make([]float64, n)
			for b := range n {
				between[a][b] = distances[drawn[a]][drawn[b]]
			}
		}
		root, misfits := stats.AverageLinkage(between)[n-2], 0
		for sample, isCase := range s.Labels {
			misfits += stats.Indicator(slices.Contains(root.Left, sample) == isCase)
		}
		wrong[i] = float64(min(misfits, n-misfits))
	})
	return floats.Sum(wrong) / float64(s.Resamples*n), err
}

// LeaveOneOut is the share of samples that lie nearer the wrong class on average, on
// loci that were chosen without them. With no loci, or a tie, a sample counts half.
func (s Study) LeaveOneOut(ctx context.Context, sampleDone func()) (float64, error) {
	wrong := 0.0
	for out, isCase := range s.Labels {
		others, labels := slices.Delete(s.All(), out, out+1), slices.Delete(slices.Clone(s.Labels), out, out+1)
		loci, _ := s.Select(ctx, others, labels) // A method that fails has found none.
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		var sums, sizes [2]float64
		for i, distance := range stats.Distances(s.Columns, Probes(loci))[out] {
			if own := stats.Indicator(s.Labels[i] == isCase); i != out {
				sums[own], sizes[own] = sums[own]+distance, sizes[own]+1
			}
		}
		toOwn, toOther := sums[1]/sizes[1], sums[0]/sizes[0]
		wrong += float64(stats.Indicator(toOwn > toOther)+stats.Indicator(toOwn >= toOther)) / 2
		sampleDone()
	}
	return wrong / float64(len(s.Labels)), nil
}
