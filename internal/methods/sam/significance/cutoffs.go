package significance

import (
	"math"
	"sort"

	"dmh/internal/stats"
)

// deltas is the number of rows in the table of Δ.
const deltas = 50

// Cutoff is one row of the table of Δ.
type Cutoff struct {
	Delta     float64
	Low, High float64 // probes with d at or beyond them are called; infinite if none is
	Called    int
	False     float64 // π₀ times the median count beyond the cut points, over the permutations

	// MeanFalse is π₀ times the mean of that count, with one added to its total for the probe on
	// the cut point. It is not samr's. The median is 0 for any list that under half of the
	// permutations could give, which says little of a short one.
	MeanFalse float64
}

// FDR is NaN if nothing is called.
func (c Cutoff) FDR() float64 {
	return min(c.False/float64(c.Called), 1)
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

// qValue returns the lowest FDR of any Δ that calls a probe with this d, or 1 if none does.
func qValue(d float64, table []Cutoff) float64 {
	q := 1.0
	for _, c := range table {
		if d > c.Low && d < c.High {
			break // The cut points only move outwards.
		}
		q = min(q, c.FDR())
	}
	return q
}

func countBelow(sorted []stats.Ranked, bound float64) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i].Value >= bound })
}

func countAbove(sorted []stats.Ranked, bound float64) int {
	return len(sorted) - sort.Search(len(sorted), func(i int) bool { return sorted[i].Value > bound })
}
