package stats

import "slices"

// QValues adjusts p-values by the method of Benjamini and Hochberg (1995): the q-value of the
// i-th smallest of m is the least m·pⱼ/j over j ≥ i, and at most 1. A NaN stays NaN, and does not
// count as a test.
func QValues(p []float64) []float64 {
	tests := new(Sorter).Sort(p)
	q := slices.Clone(p)
	least := 1.0
	for rank, test := range slices.Backward(tests) {
		least = min(least, test.Value*float64(len(tests))/float64(rank+1))
		q[test.Row] = least
	}
	return q
}
