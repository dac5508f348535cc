package stats

import (
	"cmp"
	"math"
	"slices"
)

// maxInserted is the largest bucket that is left to insertion.
const maxInserted = 24

// Ranked is a value with the row that it came from.
type Ranked struct {
	Value float64
	Row   int32
}

// Sorter sorts measurements several times faster than comparisons alone do, by
// dealing them into buckets first. It reuses its memory from one call to the next.
type Sorter struct {
	ends   []int32
	sorted []Ranked
}

// Sort returns the values of x that are not NaN in ascending order, with ties in the
// order of their rows. None may be infinite. The result lasts until the next call.
func (s *Sorter) Sort(x []float64) []Ranked {
	low := math.Inf(1)
	high := math.Inf(-1)
	for _, v := range x {
		if v < low || v > high {
			low = min(low, v)
			high = max(high, v)
		}
	}
	scale := float64(len(x)) / max(high-low, 1e-200)
	ends := slices.Grow(s.ends[:0], len(x)+2)[:len(x)+2]
	clear(ends)
	for _, v := range x {
		if !math.IsNaN(v) {
			ends[int((v-low)*scale)+1]++
		}
	}
	largest := int32(0)
	for i := 1; i < len(ends); i++ {
		largest = max(largest, ends[i])
		ends[i] += ends[i-1]
	}
	n := int(ends[len(ends)-1])
	sorted := slices.Grow(s.sorted[:0], n)[:n]
	s.ends = ends
	s.sorted = sorted
	for row, v := range x {
		if !math.IsNaN(v) {
			end := &ends[int((v-low)*scale)]
			sorted[*end] = Ranked{Value: v, Row: int32(row)}
			*end++
		}
	}

	if largest > maxInserted {
		sortLargeBuckets(sorted, ends)
	}
	insertionSort(sorted)
	return sorted
}

func sortLargeBuckets(values []Ranked, ends []int32) {
	start := int32(0)
	for _, end := range ends {
		if end-start > maxInserted {
			slices.SortFunc(values[start:end], func(a, b Ranked) int { return cmp.Or(cmp.Compare(a.Value, b.Value), int(a.Row-b.Row)) })
		}
		start = end
	}
}

// insertionSort is quick for values that are each near their place.
func insertionSort(sorted []Ranked) {
	for i, next := range sorted {
		for ; i > 0 && sorted[i-1].Value > next.Value; i-- {
			sorted[i] = sorted[i-1]
		}
		sorted[i] = next
	}
}
