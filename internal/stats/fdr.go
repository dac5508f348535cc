package stats

import (
	"cmp"
	"math"
	"slices"
)

// QValues adjusts p-values by the method of Benjamini and Hochberg (1995): of m tests, the
// one of rank i gets the least p·m/rank from its own rank up, and at most 1. A NaN stays
// NaN, and does not count as a test.
func QValues(p []float64) []float64 {
	tests := make([]int, 0, len(p))
	for i, v := range p {
		if !math.IsNaN(v) {
			tests = append(tests, i)
		}
	}
	slices.SortFunc(tests, func(a, b int) int { return cmp.Compare(p[a], p[b]) })

	q := slices.Clone(p)
	least := 1.0
	for rank, i := range slices.Backward(tests) {
		least = min(least, p[i]*float64(len(tests))/float64(rank+1))
		q[i] = least
	}
	return q
}
