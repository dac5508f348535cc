package differential

import "math"

// Within these bounds a p-value's Cauchy quantile is finite. The upper one also keeps a
// view with no difference at all from cancelling one with a plain difference.
const (
	leastPValue    = 1e-300
	greatestPValue = 0.99
)

// combine joins p-values by Cauchy's combination (Liu and Xie, JASA 2020), whose small
// results hold however they are correlated: a weighted mean of their cot(πp) has the tail
// of a Cauchy variable. Each view has the same weight, which its p-values share. NaN takes
// no part, and is the result if there is nothing else.
func combine(views ...[]float64) float64 {
	var total, known float64
	for _, view := range views {
		var sum, count float64
		for _, p := range view {
			if !math.IsNaN(p) {
				sum += 1 / math.Tan(math.Pi*min(max(p, leastPValue), greatestPValue))
				count++
			}
		}
		if count > 0 {
			total += sum / count
			known++
		}
	}
	return math.Atan2(1, total/known) / math.Pi
}
