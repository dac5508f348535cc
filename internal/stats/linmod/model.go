// Package linmod fits one linear model to each of many features, and tests some of its
// terms with variances that are moderated across the features (Smyth, Stat Appl Genet Mol
// Biol 2004). It gives the numbers of limma's lmFit and eBayes.
//
// Data comes as a column for each sample, with a value for each feature and NaN where it
// is missing. No value may be infinite. Results are the same on any number of cores.
package linmod

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// repeatTolerance is the share of a term's length that must be left once the terms before
// it are taken out. Less than that is rounding error, and the term repeats the others.
const repeatTolerance = 1e-7

// ErrRepeatedTerm reports a model in which one term is a combination of the others.
var ErrRepeatedTerm = errors.New("a term of the linear model repeats the others")

// Model lists the terms of a linear model, each with a value for every sample. The model
// also has an intercept, which is not listed.
type Model struct {
	Adjusted [][]float64 // allowed for, such as batches
	Tested   [][]float64 // tested together, after the others are allowed for

	// Weights are the samples' relative precisions, all positive. Nil means equal ones.
	Weights []float64
}

// Independent returns the indices of the terms that are not a combination of an intercept
// and the terms before them.
func Independent(terms [][]float64) []int {
	if len(terms) == 0 {
		return nil
	}
	spanned := [][]float64{ones(len(terms[0]))}
	floats.Scale(1/floats.Norm(spanned[0], 2), spanned[0])

	var independent []int
	for i, term := range terms {
		direction := slices.Clone(term)
		if _, isNew := orthonormalize(direction, spanned); isNew {
			spanned = append(spanned, direction)
			independent = append(independent, i)
		}
	}
	return independent
}

// basis is the QR decomposition of a model's weighted matrix, whose columns are the
// intercept, the adjusted terms and the tested terms, in that order.
type basis struct {
	rootWeights []float64
	directions  [][]float64 // the columns of Q
	bySample    [][]float64 // the rows of Q
	loadings    [][]float64 // the columns of R, each down to the diagonal
	leverages   []float64   // the rows' squared lengths
	firstTested int
}

func newBasis(model Model, samples int) (*basis, error) {
	b := &basis{rootWeights: ones(samples), firstTested: 1 + len(model.Adjusted)}
	for sample, weight := range model.Weights {
		b.rootWeights[sample] = math.Sqrt(weight)
	}
	for _, term := range slices.Concat([][]float64{ones(samples)}, model.Adjusted, model.Tested) {
		direction := floats.MulTo(make([]float64, samples), term, b.rootWeights)
		loadings, isNew := orthonormalize(direction, b.directions)
		if !isNew {
			return nil, ErrRepeatedTerm
		}
		b.directions = append(b.directions, direction)
		b.loadings = append(b.loadings, loadings)
	}
	b.bySample = newMatrix(samples, len(b.directions))
	for term, direction := range b.directions {
		for sample, value := range direction {
			b.bySample[sample][term] = value
		}
	}
	for _, row := range b.bySample {
		b.leverages = append(b.leverages, floats.Dot(row, row))
	}
	return b, nil
}

// orthonormalize turns v into a unit vector at right angles to some orthonormal directions
// (Gram–Schmidt). It returns v's coordinates on those directions and on the new one, and
// false if they already span v.
func orthonormalize(v []float64, directions [][]float64) (loadings []float64, isNew bool) {
	length := floats.Norm(v, 2)
	loadings = make([]float64, len(directions)+1)
	for range 2 { // The second pass takes out what rounding left in the first.
		for i, direction := range directions {
			loading := floats.Dot(v, direction)
			floats.AddScaled(v, -loading, direction)
			loadings[i] += loading
		}
	}
	remaining := floats.Norm(v, 2)
	if remaining <= repeatTolerance*length {
		return nil, false
	}
	floats.Scale(1/remaining, v)
	loadings[len(directions)] = remaining
	return loadings, true
}

func ones(n int) []float64 {
	return slices.Repeat([]float64{1}, n)
}

func newMatrix(rows, columns int) [][]float64 {
	matrix := make([][]float64, rows)
	for row := range matrix {
		matrix[row] = make([]float64, columns)
	}
	return matrix
}
