package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// BinomialMedian returns the smallest k with P[Binomial(n, p) ≤ k] ≥ ½.
func BinomialMedian(n int, p float64) int {
	// The median is the mean rounded down or up, so one evaluation decides.
	k := math.Floor(float64(n) * p)
	if (distuv.Binomial{N: float64(n), P: p}).CDF(k) < 0.5 {
		k++
	}
	return int(k)
}
