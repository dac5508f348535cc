package stats

import (
	"cmp"
	"math"
	"slices"
)

const (
	// maxInserted is the largest bucket that is left to insertion.
	maxInserted = 24

	// The buckets span the range of about rangeSample of the values. A few far outliers would
	// otherwise leave most buckets empty, and crowd the rest.
	rangeSample = 256

	// bucketsPerValue keeps most values alone in their bucket, even at a distribution's peak.
	bucketsPerValue = 2
)

// Ranked is a value with the row that it came from.
type Ranked struct {
	Value float64
	Row   int32
}

// Sorter sorts measurements several times faster than comparisons alone do, by
// dealing them into buckets first. It reuses its memory from one call to the next.
type Sorter struct {
	bucketOf []int32
	ends     []int32
	sorted   []Ranked
}

// Sort returns the values of x that are not NaN in ascending order, with ties in the
// order of their rows. None may be infinite. The result lasts until the next call.
func (s *Sorter) Sort(x []float64) []Ranked {
	buckets := bucketsPerValue*len(x) + 1
	missing := int32(buckets) // one more bucket, for NaN
	s.bucketOf = slices.Grow(s.bucketOf[:0], len(x))[:len(x)]
	s.sorted = slices.Grow(s.sorted[:0], len(x))[:len(x)]
	s.ends = slices.Grow(s.ends[:0], buckets+1)[:buckets+1]
	bucketOf := s.bucketOf
	ends := s.ends
	clear(ends)

	low, high := sampledRange(x)
	last := float64(buckets - 1)
	scale := last / max(high-low, 1e-200)
	for row, v := range x {
		bucket := missing
		switch position := (v - low) * scale; {
		case position >= 0 && position <= last:
			bucket = int32(position)
		case math.IsNaN(v):
		case v > low:
			bucket = int32(last)
		default:
			bucket = 0
		}
		bucketOf[row] = bucket
		ends[bucket]++
	}

	// Each count becomes its bucket's start, and dealing then moves that to its end.
	var start int32
	var crowded []int
	for bucket, count := range ends {
		if count > maxInserted && bucket < buckets {
			crowded = append(crowded, bucket)
		}
		ends[bucket] = start
		start += count
	}
	sorted := s.sorted
	for row, bucket := range bucketOf {
		sorted[ends[bucket]] = Ranked{Value: x[row], Row: int32(row)}
		ends[bucket]++
	}

	for _, bucket := range crowded {
		var from int32
		if bucket > 0 {
			from = ends[bucket-1]
		}
		slices.SortFunc(sorted[from:ends[bucket]], byValueThenRow)
	}
	present := sorted[:ends[buckets-1]]
	insertionSort(present)
	return present
}

// sampledRange returns the least and the largest of some evenly spaced values.
func sampledRange(x []float64) (low, high float64) {
	low = math.Inf(1)
	high = math.Inf(-1)
	stride := max(len(x)/rangeSample, 1)
	for i := 0; i < len(x); i += stride {
		if !math.IsNaN(x[i]) {
			low = min(low, x[i])
			high = max(high, x[i])
		}
	}
	return low, high
}

func byValueThenRow(a, b Ranked) int {
	return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Row, b.Row))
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
