package linmod

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/parallel"
)

const (
	// chunkSize is the number of features that a goroutine takes at a time. It is fixed, so
	// that sums over chunks are the same on any number of cores.
	chunkSize = 2048

	// tileSize is the number of features that are copied out of the columns together, few
	// enough to stay in the processor's cache.
	tileSize = 64

	// lostPivot is the squared length under which what a feature's missing values leave of
	// a unit direction is rounding error. That term then has no estimate.
	lostPivot = 1e-10
)

// solver fits the model to one feature after another, by least squares.
//
// With Q the orthonormal basis and y the weighted values, a complete feature's coordinates
// are Qᵀy. Missing values take their rows out of Q. Then QᵀQ is no longer the identity, and
// the coordinates are L⁻¹Qᵀy, where L is its Cholesky factor.
type solver struct {
	*basis

	values      []float64   // weighted and shifted; 0 where missing
	missing     []int       // the samples without a value
	cholesky    [][]float64 // L, with a column of zeros for each lost term; unset if none is missing
	coordinates []float64
	squares     float64 // the residual sum of squares
	df          int     // its degrees of freedom

	tile    []float64
	scratch []float64
}

func newSolver(b *basis) *solver {
	terms := len(b.directions)
	return &solver{
		basis:       b,
		cholesky:    newMatrix(terms, terms),
		coordinates: make([]float64, terms),
		tile:        make([]float64, tileSize*len(b.rootWeights)),
		scratch:     make([]float64, terms),
	}
}

func chunkCount(features int) int {
	return (features + chunkSize - 1) / chunkSize
}

// fitEach fits every feature, and calls use with the solver that holds its fit. The calls
// for one chunk of features come in order, on one goroutine.
func (b *basis) fitEach(ctx context.Context, columns [][]float64, use func(fit *solver, feature int)) error {
	samples := len(columns)
	features := len(columns[0])
	return parallel.EachWith(ctx, chunkCount(features), func(reused **solver, chunk int) {
		if *reused == nil {
			*reused = newSolver(b)
		}
		s := *reused
		chunkEnd := min((chunk+1)*chunkSize, features)
		for start := chunk * chunkSize; start < chunkEnd; start += tileSize {
			end := min(start+tileSize, chunkEnd)
			transpose(s.tile, columns, start, end)
			for i := range end - start {
				s.fit(s.tile[i*samples : (i+1)*samples])
				use(s, start+i)
			}
		}
	})
}

// transpose copies some rows of the columns into a tile, one row after another.
func transpose(tile []float64, columns [][]float64, start, end int) {
	for sample, column := range columns {
		at := sample
		for _, value := range column[start:end] {
			tile[at] = value
			at += len(columns)
		}
	}
}

// fit solves one feature, whose values it overwrites.
func (s *solver) fit(values []float64) {
	s.load(values)
	for term, direction := range s.directions {
		s.coordinates[term] = floats.Dot(direction, values)
	}
	rank := len(s.directions)
	if len(s.missing) > 0 {
		rank = s.factorize()
		s.solveLower(s.coordinates)
	}
	s.df = len(values) - len(s.missing) - rank
	s.squares = max(floats.Dot(values, values)-floats.Dot(s.coordinates, s.coordinates), 0)
}

// load weighs the values and notes the missing ones. It measures from the first value, which
// the intercept absorbs, so that a constant feature fits exactly and large values lose no digits.
func (s *solver) load(values []float64) {
	origin := 0.0
	for _, value := range values {
		if !math.IsNaN(value) {
			origin = value
			break
		}
	}
	s.values = values
	s.missing = s.missing[:0]
	rootWeights := s.rootWeights[:len(values)]
	for sample, value := range values {
		if math.IsNaN(value) {
			s.missing = append(s.missing, sample)
			value = origin
		}
		values[sample] = (value - origin) * rootWeights[sample]
	}
}

// factorize finds L for the samples that are present, and returns the number of terms that
// they can estimate. As in R's lm, of terms that now repeat each other the last is lost.
func (s *solver) factorize() (rank int) {
	for i, row := range s.cholesky {
		row = row[:i+1]
		clear(row)
		row[i] = 1
		for _, sample := range s.missing {
			q := s.bySample[sample]
			floats.AddScaled(row, -q[i], q[:i+1])
		}
		s.solveLower(row[:i])
		pivot := row[i] - floats.Dot(row[:i], row[:i])
		row[i] = 0
		if pivot > lostPivot {
			row[i] = math.Sqrt(pivot)
			rank++
		}
	}
	return rank
}

// solveLower replaces x, which may be shorter than L, by L⁻¹x. Lost terms get 0.
func (s *solver) solveLower(x []float64) {
	for i := range x {
		row := s.cholesky[i]
		if row[i] == 0 {
			x[i] = 0
			continue
		}
		x[i] = (x[i] - floats.Dot(row[:i], x[:i])) / row[i]
	}
}

// isTestable reports whether the feature's values can estimate every tested term.
func (s *solver) isTestable() bool {
	if len(s.missing) == 0 {
		return true
	}
	for term := s.firstTested; term < len(s.directions); term++ {
		if s.cholesky[term][term] == 0 {
			return false
		}
	}
	return true
}

// residuals replaces the feature's values by their weighted residuals, and returns them.
// Those of missing values are NaN.
func (s *solver) residuals() []float64 {
	effects := s.scratch
	copy(effects, s.coordinates)
	if len(s.missing) > 0 {
		s.solveUpper(effects)
	}
	for term, direction := range s.directions {
		floats.AddScaled(s.values, -effects[term], direction)
	}
	for _, sample := range s.missing {
		s.values[sample] = math.NaN()
	}
	return s.values
}

// solveUpper replaces x by L⁻ᵀx. Lost terms get 0.
func (s *solver) solveUpper(x []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		row := s.cholesky[i]
		if row[i] == 0 {
			x[i] = 0
			continue
		}
		x[i] /= row[i]
		floats.AddScaled(x[:i], -x[i], row[:i])
	}
}

// leverage returns the share of a sample's own value in its fitted value.
func (s *solver) leverage(sample int) float64 {
	if len(s.missing) == 0 {
		return s.leverages[sample]
	}
	copy(s.scratch, s.bySample[sample])
	s.solveLower(s.scratch)
	return floats.Dot(s.scratch, s.scratch)
}

// Residuals returns what the model leaves of each value, in new columns. A missing value
// stays missing, and takes no part in its feature's fit.
func Residuals(ctx context.Context, columns [][]float64, model Model) ([][]float64, error) {
	b, err := newBasis(model, len(columns))
	if err != nil {
		return nil, err
	}
	residuals := newMatrix(len(columns), len(columns[0]))
	err = b.fitEach(ctx, columns, func(fit *solver, feature int) {
		for sample, residual := range fit.residuals() {
			residuals[sample][feature] = residual / b.rootWeights[sample]
		}
	})
	return residuals, err
}
