// Package stats holds the statistics that the methods share and gonum lacks.
//
// Unless a function says otherwise, callers leave NaN out of its input.
package stats

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// sortBelow is the length under which sorting beats partitioning.
	sortBelow = 12

	// MADToSD turns a normal distribution's median absolute deviation into its σ.
	MADToSD = 1.4826

	// rankTolerance keeps rounding in (n−1)·p from moving a quantile off the
	// value that it equals, which "strictly above the quantile" would notice.
	rankTolerance = 1e-9
)

// Select returns the value that sorting would put at x[k], in linear time. It
// reorders x so that nothing before k is larger and nothing after it smaller.
func Select(x []float64, k int) float64 {
	// A run of bad pivots ends in a sort, which bounds the worst case.
	for tries := 2 * bits.Len(uint(len(x))); len(x) >= sortBelow && tries > 0; tries-- {
		pivot := pivotNear(x, k)
		below := partition(x, pivot)
		if below == 0 {
			// The pivot is the minimum: split off all its copies at once.
			below = partition(x, math.Nextafter(pivot, math.Inf(1)))
			if k < below || math.IsInf(pivot, 1) {
				return pivot
			}
		}
		if k < below {
			x = x[:below]
		} else {
			x = x[below:]
			k -= below
		}
	}
	slices.Sort(x)
	return x[k]
}

// pivotNear estimates from a sample a value a little nearer the middle than the
// k-th smallest, so that k is likely to fall in the shorter partition.
func pivotNear(x []float64, k int) float64 {
	var buffer [64]float64
	if len(x) < 4*len(buffer) {
		first := x[0]
		middle := x[len(x)/2]
		last := x[len(x)-1]
		return max(min(first, middle), min(max(first, middle), last)) // the median of the three
	}
	sample := buffer[:min(len(buffer), len(x)/16)]
	stride := len(x) / len(sample)
	for i := range sample {
		sample[i] = x[i*stride]
	}
	rank := k * len(sample) / len(x)
	margin := len(sample)/16 + 1
	if 2*k > len(x) {
		margin = -margin
	}
	return Select(sample, rank+margin)
}

// partition moves the values below pivot to the front and counts them.
func partition(x []float64, pivot float64) int {
	below := 0
	for i, v := range x {
		x[i], x[below] = x[below], v
		below += Indicator(v < pivot)
	}
	return below
}

// Indicator returns 1 for true and 0 for false. It compiles without a branch,
// which makes loops over unpredictable data several times faster than an if.
func Indicator(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Quantile returns the p-quantile of x by Hyndman and Fan's definition 7, R's
// default: linear interpolation at position (n−1)·p of the sorted values.
// It reorders x, and returns NaN if x is empty.
func Quantile(x []float64, p float64) float64 {
	if len(x) == 0 {
		return math.NaN()
	}
	k, weight := quantileRank(len(x), p)
	low := Select(x, k)
	if weight == 0 {
		return low
	}
	return low + weight*(smallest(x[k+1:])-low)
}

// SortedQuantile is [Quantile] in constant time, for a sorted, non-empty x.
func SortedQuantile(x []float64, p float64) float64 {
	k, weight := quantileRank(len(x), p)
	return Quantile(x[k:min(k+2, len(x))], weight)
}

// Median returns the middle of x. It reorders x, and returns NaN if x is empty.
func Median(x []float64) float64 {
	return Quantile(x, 0.5)
}

func quantileRank(n int, p float64) (k int, weight float64) {
	position := float64(n-1) * p
	if whole := math.Round(position); math.Abs(position-whole) < rankTolerance {
		return int(whole), 0
	}
	return int(position), position - math.Floor(position)
}

// smallest is slices.Min without its handling of NaN and −0, which is slow.
func smallest(x []float64) float64 {
	least := x[0]
	for _, v := range x {
		if v < least {
			least = v
		}
	}
	return least
}

// Between moves the values strictly between low and high to the front of x, in
// their order, and returns them. It overwrites the others.
func Between(x []float64, low, high float64) []float64 {
	kept := 0
	for _, v := range x {
		x[kept] = v
		kept += Indicator(v > low) & Indicator(v < high)
	}
	return x[:kept]
}

// AppendPresent appends the values that are not NaN to dst.
func AppendPresent(dst, values []float64) []float64 {
	n := len(dst)
	dst = slices.Grow(dst, len(values))[:n+len(values)]
	for _, v := range values {
		dst[n] = v
		n += Indicator(!math.IsNaN(v))
	}
	return dst[:n]
}

// MedianMAD returns the median of x, and its median absolute deviation scaled to
// estimate a normal σ. It overwrites x.
func MedianMAD(x []float64) (median, mad float64) {
	median = Median(x)
	for i, v := range x {
		x[i] = math.Abs(v - median)
	}
	return median, MADToSD * Median(x)
}
