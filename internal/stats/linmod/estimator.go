package linmod

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// estimator turns a feature's coordinates into the tested terms' coefficients.
//
// The tested terms come last, so the last block of the triangular LᵀR is all that is needed:
// its inverse maps their coordinates to their coefficients, and the lengths of that inverse's
// rows are their standard errors when the variance is 1.
type estimator struct {
	approximateF bool

	complete     [][]float64 // the block of a feature without missing values
	completeSEs  []float64
	partial      [][]float64 // that of the latest feature with some
	coefficients []float64
	ses, scratch []float64
}

func newEstimator(b *basis, approximateF bool) *estimator {
	tested := len(b.directions) - b.firstTested
	e := &estimator{
		approximateF: approximateF && tested > 1,
		complete:     newMatrix(tested, tested),
		completeSEs:  make([]float64, tested),
		partial:      newMatrix(tested, tested),
		coefficients: make([]float64, tested),
		ses:          make([]float64, tested),
		scratch:      make([]float64, tested),
	}
	for column, loadings := range b.loadings[b.firstTested:] {
		for row, loading := range loadings[b.firstTested:] {
			e.complete[row][column] = loading
		}
	}
	e.standardErrors(e.completeSEs, e.complete)
	return e
}

// estimate returns the coefficients, which last until the next call, and the F that they
// would have if the variance were 1. All are NaN for a feature that cannot be tested.
func (e *estimator) estimate(fit *solver) (coefficients []float64, f float64) {
	if !fit.isTestable() {
		for term := range e.coefficients {
			e.coefficients[term] = math.NaN()
		}
		return e.coefficients, math.NaN()
	}
	block := e.complete
	if len(fit.missing) > 0 {
		block = e.partialBlock(fit)
	}
	coordinates := fit.coordinates[fit.firstTested:]
	copy(e.coefficients, coordinates)
	backSubstitute(block, e.coefficients)

	squares := floats.Dot(coordinates, coordinates)
	if e.approximateF && len(fit.missing) > 0 {
		squares = e.approximateSquares(block)
	}
	return e.coefficients, squares / float64(len(coordinates))
}

func (e *estimator) partialBlock(fit *solver) [][]float64 {
	first := fit.firstTested
	for row := range e.partial {
		clear(e.partial[row])
		for k := row; k < len(e.partial); k++ {
			floats.AddScaled(e.partial[row], fit.cholesky[first+k][first+row], e.complete[k])
		}
	}
	return e.partial
}

// approximateSquares returns tᵀC⁻¹t, where t holds the coefficients over their standard
// errors, and C their correlations in a complete feature.
func (e *estimator) approximateSquares(block [][]float64) float64 {
	e.standardErrors(e.ses, block)
	rescaled := floats.DivTo(e.scratch, e.coefficients, e.ses)
	floats.Mul(rescaled, e.completeSEs)
	squares := 0.0
	for _, row := range e.complete {
		coordinate := floats.Dot(row, rescaled)
		squares += coordinate * coordinate
	}
	return squares
}

// standardErrors sets dst to the lengths of the rows of a block's inverse.
func (e *estimator) standardErrors(dst []float64, block [][]float64) {
	clear(dst)
	for column := range block {
		clear(e.scratch)
		e.scratch[column] = 1
		backSubstitute(block, e.scratch)
		for row, value := range e.scratch {
			dst[row] += value * value
		}
	}
	for row, squares := range dst {
		dst[row] = math.Sqrt(squares)
	}
}

// backSubstitute replaces x by U⁻¹x, for an upper triangular U.
func backSubstitute(upper [][]float64, x []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		x[i] = (x[i] - floats.Dot(upper[i][i+1:], x[i+1:])) / upper[i][i]
	}
}
