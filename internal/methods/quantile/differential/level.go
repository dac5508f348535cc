package differential

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/stats"
)

const (
	// minLevelIslands is the fewest islands whose bulk can be taken not to differ.
	minLevelIslands = 200

	// The bulk lies within bulkWindow of its own σ from its centre.
	bulkWindow = 2
	bulkRounds = 10
)

// offsets returns what must be subtracted from each row of the model, so that the bulk of
// the islands has coefficients of 0.
//
// A median does not centre the samples well enough. Where many islands gain methylation in
// one class, they raise that class's medians, and all the others would seem to lose it.
func offsets(coefficients, terms [][]float64) []float64 {
	sum := make([]float64, len(terms[0]))
	for t, term := range terms {
		if values := stats.AppendPresent(nil, coefficients[t]); len(values) >= minLevelIslands {
			floats.AddScaled(sum, bulkCentre(values), term)
		}
	}
	return sum
}

// bulkCentre moves from the median to the mean of the values near it, again and again.
func bulkCentre(values []float64) float64 {
	centre, sd := stats.MedianMAD(append([]float64(nil), values...))
	for range bulkRounds {
		var sum, count float64
		for _, v := range values {
			if math.Abs(v-centre) < bulkWindow*sd {
				sum += v - centre
				count++
			}
		}
		centre += sum / max(count, 1)
	}
	return centre
}
