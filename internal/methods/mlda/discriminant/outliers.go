package discriminant

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/stats"
)

const (
	// tieTolerance keeps residuals that are equal but for rounding on the same
	// side of a quantile, and at the same rank.
	tieTolerance = 1e-12

	// outlierMADs is the MAD-median rule as the authors' R package applies it,
	// with the MAD scaled to a normal σ twice.
	outlierMADs = 2.241403 * 1.4826 / 0.6745

	firstThreshold = 2
	thresholdStep  = 0.5
)

// trimmedSD runs step 13: the standard deviation of the sorted residuals,
// trimmed the more the heavier their tails are. It is NaN if too few differ.
func trimmedSD(sorted []float64) float64 {
	spread := func(f float64) float64 {
		return stat.Mean(above(sorted, stats.SortedQuantile(sorted, 1-f)), nil) -
			stat.Mean(below(sorted, stats.SortedQuantile(sorted, f)), nil)
	}
	tailWeight := spread(0.2) / spread(0.5)
	if math.IsNaN(tailWeight) {
		return math.NaN()
	}
	trim := min(max(0.05+1.75*(tailWeight-1.75), 0.05), 0.4)
	low := stats.SortedQuantile(sorted, trim)
	high := stats.SortedQuantile(sorted, 1-trim)
	return stat.StdDev(below(above(sorted, low), high), nil)
}

// above returns the sorted values that exceed a bound by more than rounding.
func above(sorted []float64, bound float64) []float64 {
	return sorted[sort.Search(len(sorted), func(i int) bool { return sorted[i] > bound+tieTolerance }):]
}

// below is the mirror of above.
func below(sorted []float64, bound float64) []float64 {
	return sorted[:sort.SearchFloat64s(sorted, bound-tieTolerance)]
}

// Null is the normal distribution of the standardised residuals of probes that
// do not differ between the classes.
type Null struct {
	Mu, Sigma float64
}

// fitNull runs step 14 on the sorted standardised residuals.
func fitNull(sorted []float64) Null {
	median := stats.SortedQuantile(sorted, 0.5)
	deviations := make([]float64, len(sorted))
	for i, v := range sorted {
		deviations[i] = math.Abs(v - median)
	}
	limit := outlierMADs * stats.Median(deviations)

	from := sort.Search(len(sorted), func(i int) bool { return median-sorted[i] <= limit })
	to := sort.Search(len(sorted), func(i int) bool { return sorted[i]-median > limit })
	mu, sigma := stat.MeanStdDev(sorted[from:to], nil)
	return Null{Mu: mu, Sigma: sigma}
}

// threshold runs step 15 on the upper (sign +1) or lower (−1) tail of the sorted
// standardised residuals. It returns NaN if no threshold qualifies.
func (n Null) threshold(sorted []float64, sign int, pValue float64) float64 {
	mirrored := distuv.Normal{Mu: float64(sign) * n.Mu, Sigma: n.Sigma}
	// outermost lists the mirrored residuals from the largest down.
	outermost := func(i int) float64 {
		if sign < 0 {
			return -sorted[i]
		}
		return sorted[len(sorted)-1-i]
	}
	for t := float64(firstThreshold); t <= outermost(0); t += thresholdStep {
		observed := sort.Search(len(sorted), func(i int) bool { return outermost(i) < t })
		byChance := stats.BinomialMedian(len(sorted), mirrored.Survival(t))
		if float64(byChance)/float64(observed) <= pValue {
			return float64(sign) * t
		}
	}
	return math.NaN()
}
