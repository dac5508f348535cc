package significance

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/parallel"
	"dmh/internal/stats"
)

const (
	bins = 100

	// With fewer than minBinned probes the bins are too small to judge by, and s0 is
	// the fallback quantile of the standard errors.
	minBinned = 500
	fallback  = 0.05

	candidates = 21 // quantiles, evenly from 0 to 1
)

// chooseS0 returns the quantile of the standard errors that, added to them, makes
// the spread of d depend least on them.
func chooseS0(ctx context.Context, differences, errs []float64) (float64, error) {
	n := len(errs)
	sorted := make([]float64, n)
	numerators := make([]float64, n)
	for rank, e := range new(stats.Sorter).Sort(errs) {
		sorted[rank] = e.Value
		numerators[rank] = differences[e.Row]
	}
	above := func(bound float64) int { return sort.Search(n, func(i int) bool { return sorted[i] > bound }) }
	if above(0) == n {
		return 0, errors.New("no probe varies within the classes")
	}

	// Leaving out the zeros keeps s0 positive, and so every d finite.
	positive := sorted[above(0):]
	if n < minBinned {
		return stats.SortedQuantile(positive, fallback), nil
	}

	ends := make([]int, bins)
	for i := range ends {
		ends[i] = above(stats.SortedQuantile(sorted, float64(i+1)/bins))
	}
	ends = slices.Compact(ends)
	variations := make([]float64, candidates)
	err := parallel.Each(ctx, candidates, func(i int) {
		s0 := 0.0
		if i > 0 {
			s0 = stats.SortedQuantile(sorted, float64(i)/(candidates-1))
		}
		variations[i] = spreadVariation(numerators, sorted, ends, s0)
	})
	best := floats.MinIdx(variations)
	if math.IsNaN(variations[best]) {
		return stats.SortedQuantile(positive, fallback), err
	}
	return stats.SortedQuantile(positive, float64(best)/(candidates-1)), err
}

// spreadVariation returns the coefficient of variation of the bins' MADs of d.
func spreadVariation(numerators, errs []float64, ends []int, s0 float64) float64 {
	var spreads, d []float64
	start := 0
	for _, end := range ends {
		d = d[:0]
		for i := start; i < end; i++ {
			if errs[i]+s0 > 0 {
				d = append(d, numerators[i]/(errs[i]+s0))
			}
		}
		start = end
		_, spread := stats.MedianMAD(d)
		spreads = append(spreads, spread)
	}
	mean, sd := stat.MeanStdDev(spreads, nil)
	return sd / mean
}
