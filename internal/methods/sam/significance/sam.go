// Package significance implements Significance Analysis of Microarrays (Tusher, Tibshirani
// and Chu, PNAS 2001) for two unpaired classes, with the numbers of the R package samr.
package significance

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/stats"
)

// deltas is the number of rows in the table of Δ.
const deltas = 50

// Options are the method's parameters.
type Options struct {
	Permutations int // the most; fewer are used if there are fewer distinct ones
	Seed         uint64
}

// Cutoff is one row of the table of Δ.
type Cutoff struct {
	Delta     float64
	Low, High float64 // probes with d at or beyond them are called; infinite if none is
	Called    int
	False     float64 // π₀ times the median count beyond the cut points, over the permutations
}

// FDR is NaN if nothing is called.
func (c Cutoff) FDR() float64 {
	return min(c.False/float64(c.Called), 1)
}

// Result has an entry per probe in its slices, which is NaN for one that is not testable.
type Result struct {
	Summaries []stats.TwoSample
	D         []float64
	Expected  []float64 // the mean over the permutations of the d of the same rank
	QValues   []float64 // the lowest FDR at which it is called, or 1

	S0, Pi0      float64
	Permutations int
	Cutoffs      []Cutoff
}

// Run analyses data. progress is told the share that is done, from any goroutine.
func Run(ctx context.Context, data twoclass.Data, opts Options, progress func(float64)) (Result, error) {
	r := Result{Summaries: data.Summaries()}
	m := newMatrix(data, r.Summaries)
	if len(m.rows) == 0 {
		return r, errors.New("no probe has two values in each class")
	}
	var work workspace
	differences, errs := m.statistics(data.Labels, &work)
	var err error
	if r.S0, err = chooseS0(ctx, differences, errs); err != nil {
		return r, err
	}
	observed := slices.Clone(m.sortedD(data.Labels, r.S0, &work))

	null := permutations{matrix: m, Labellings: data.Labels.Labellings(opts.Permutations, opts.Seed), s0: r.S0, progress: progress}
	null.share = newNullShare(observed, null.Count)
	expected, err := null.expectedOrder(ctx)
	if err != nil {
		return r, err
	}
	r.Permutations, r.Cutoffs = null.Count, cutoffs(observed, expected)
	if r.Pi0, err = null.countFalse(ctx, r.Cutoffs); err != nil {
		return r, err
	}

	unknown := slices.Repeat([]float64{math.NaN()}, len(r.Summaries))
	r.D, r.Expected, r.QValues = unknown, slices.Clone(unknown), slices.Clone(unknown)
	for rank, d := range observed {
		row, q := m.rows[d.Row], 1.0
		for _, c := range r.Cutoffs {
			if d.Value > c.Low && d.Value < c.High {
				break
			}
			q = min(q, c.FDR())
		}
		r.D[row], r.Expected[row], r.QValues[row] = d.Value, expected[rank], q
	}
	return r, nil
}

// cutoffs spaces Δ by squares up to the largest gap between observed and expected.
// Each cut point is the innermost d whose gap exceeds Δ, on its side of zero.
func cutoffs(observed []stats.Ranked, expected []float64) []Cutoff {
	widest := 0.0
	for rank, d := range observed {
		widest = max(widest, math.Abs(d.Value-expected[rank]))
	}
	n := len(observed)
	low := sort.Search(n, func(i int) bool { return expected[i] >= 0 }) - 1
	high := sort.Search(n, func(i int) bool { return expected[i] > 0 })

	table := make([]Cutoff, deltas)
	for i := range table {
		share := float64(i) / (deltas - 1)
		c := Cutoff{Delta: widest * share * share, Low: math.Inf(-1), High: math.Inf(1)}
		for low >= 0 && expected[low]-observed[low].Value <= c.Delta {
			low--
		}
		for high < n && observed[high].Value-expected[high] <= c.Delta {
			high++
		}
		if low >= 0 {
			c.Low = observed[low].Value
		}
		if high < n {
			c.High = observed[high].Value
		}
		c.Called = min(n-countBelow(observed, c.High)+n-countAbove(observed, c.Low), n)
		table[i] = c
	}
	return table
}

func countBelow(sorted []stats.Ranked, bound float64) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i].Value >= bound })
}

func countAbove(sorted []stats.Ranked, bound float64) int {
	return len(sorted) - sort.Search(len(sorted), func(i int) bool { return sorted[i].Value > bound })
}
