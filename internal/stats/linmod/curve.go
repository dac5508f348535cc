package linmod

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/stats"
)

// fitCurve regresses y, which has a value for each used feature, on a natural cubic spline
// of the covariate. It returns the curve's height at every feature, used or not, and the
// residual variance.
func fitCurve(covariate []float64, used []int, y []float64) (heights []float64, variance float64) {
	x := make([]float64, len(used))
	for i, feature := range used {
		x[i] = covariate[feature]
	}
	heights = make([]float64, len(covariate))
	residuals := slices.Clone(y)

	// Each term is made orthonormal over the used features, and its values at all features
	// follow by the same steps.
	var directions, extended [][]float64
	for _, term := range splineTerms(covariate, splineKnots(x)) {
		direction := make([]float64, len(used))
		for i, feature := range used {
			direction[i] = term[feature]
		}
		loadings, isNew := orthonormalize(direction, directions)
		if !isNew {
			continue
		}
		for i, earlier := range extended {
			floats.AddScaled(term, -loadings[i], earlier)
		}
		floats.Scale(1/loadings[len(extended)], term)
		directions = append(directions, direction)
		extended = append(extended, term)

		coordinate := floats.Dot(direction, residuals)
		floats.AddScaled(residuals, -coordinate, direction)
		floats.AddScaled(heights, coordinate, term)
	}
	return heights, floats.Dot(residuals, residuals) / float64(len(used)-len(directions))
}

// splineKnots returns up to four knots at evenly spaced quantiles of x, fewer for few values,
// as limma has them. It overwrites x.
func splineKnots(x []float64) []float64 {
	slices.Sort(x)
	count := 1
	for _, enough := range []int{3, 6, 30} {
		count += stats.Indicator(len(x) >= enough)
	}
	count = min(count, len(slices.Compact(slices.Clone(x))))
	knots := []float64{x[0]}
	for i := 1; i < count; i++ {
		knots = append(knots, stats.SortedQuantile(x, float64(i)/float64(count-1)))
	}
	return slices.Compact(knots)
}

// splineTerms returns a basis of the natural cubic splines with the given knots, a term for
// each knot: 1, x, and differences of truncated cubes (Hastie, Tibshirani and Friedman, The
// Elements of Statistical Learning, equations 5.4 and 5.5).
func splineTerms(x, knots []float64) [][]float64 {
	terms := [][]float64{ones(len(x))}
	if len(knots) < 2 {
		return terms
	}
	terms = append(terms, slices.Clone(x))

	last := knots[len(knots)-1]
	cubeAbove := func(value, knot float64) float64 {
		excess := max(value-knot, 0)
		return excess * excess * excess
	}
	bend := func(value, knot float64) float64 {
		return (cubeAbove(value, knot) - cubeAbove(value, last)) / (last - knot)
	}
	for _, knot := range knots[:len(knots)-2] {
		term := make([]float64, len(x))
		for i, value := range x {
			term[i] = bend(value, knot) - bend(value, knots[len(knots)-2])
		}
		terms = append(terms, term)
	}
	return terms
}
