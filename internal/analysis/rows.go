package analysis

import (
	"cmp"
	"math"
	"slices"
)

// Where returns the indices of the values that pass a test.
func Where[T any](values []T, passes func(T) bool) []int {
	var indices []int
	for i, v := range values {
		if passes(v) {
			indices = append(indices, i)
		}
	}
	return indices
}

// Count returns the number of values that pass a test.
func Count[T any](values []T, passes func(T) bool) int {
	n := 0
	for _, v := range values {
		if passes(v) {
			n++
		}
	}
	return n
}

// AtMost returns the indices of the values up to a limit, and never of a NaN.
func AtMost(values []float64, limit float64) []int {
	return Where(values, func(v float64) bool { return v <= limit })
}

// BestFirst sorts rows in place by falling merit, with NaN last. Ties go by name, so that
// the order of the input does not show.
func BestFirst(rows []int, key func(row int) (merit float64, name string)) []int {
	slices.SortFunc(rows, func(a, b int) int {
		meritA, nameA := key(a)
		meritB, nameB := key(b)
		if order := cmp.Compare(meritB, meritA); order != 0 {
			return order
		}
		return cmp.Compare(nameA, nameB)
	})
	return rows
}

// OrNull makes a number fit for a summary, since JSON has no NaN.
func OrNull(v float64) any {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return v
}
