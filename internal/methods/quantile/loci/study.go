package loci

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/methods/quantile/centred"
)

const (
	// surveyedIslands is how many islands the noise of samples and probes is estimated from.
	surveyedIslands = 1000

	// independence is the share of its length that a term must keep, once the terms before
	// it are taken out, not to be a mere combination of them.
	independence = 1e-8

	// fillRounds is how often missing values are replaced by what the terms predict.
	fillRounds = 3
)

// Study is what all the islands share: the samples' noise, and their design.
type Study struct {
	ratios centred.Ratios
	noise  []float64 // each sample's σ on one probe

	// weights are 1/noise, or 0 for a sample with no value.
	weights []float64

	// gains are the weights, each times how strongly its sample shows a probe's mean. Arrays differ
	// in their dynamic range, and one with a wider range would stand out on every high island.
	gains []float64

	// precision is the sum of the squared weights, and shares are the samples' parts of it.
	precision float64
	shares    []float64

	// shared is the variance, in units of the samples' noise, of what a sample has on all the
	// probes of an unmethylated island.
	shared float64

	// unevenness is the share of the differences in variance, between the probes of an
	// island, that belongs to the probes and is not chance. It runs from 0 to 1.
	unevenness float64

	// basis is orthonormal, and spans the weighted intercept and then the adjusted terms,
	// and last the patterns that those do not explain.
	basis          [][]float64
	patterns       int
	sharedPatterns [][]float64
}

// NewStudy surveys an even sample of the islands. adjusted are the terms of blocks and
// covariates, each with a value for every sample.
func NewStudy(ratios centred.Ratios, adjusted [][]float64) *Study {
	var candidates []int
	for i, rows := range ratios.Islands {
		if len(rows) > 1 {
			candidates = append(candidates, i)
		}
	}
	surveyed := centred.Thin(candidates, surveyedIslands)
	s := &Study{ratios: ratios, noise: sampleNoise(ratios, surveyed), weights: make([]float64, len(ratios.Columns))}
	for sample, noise := range s.noise {
		if !math.IsNaN(ratios.Centres[sample]) {
			s.weights[sample] = 1 / noise
		}
	}
	s.shares = floats.MulTo(make([]float64, len(s.weights)), s.weights, s.weights)
	s.precision = floats.Sum(s.shares)
	floats.Scale(1/s.precision, s.shares)
	s.extendBasis(slices.Clone(s.weights))
	for _, term := range adjusted {
		s.extendBasis(floats.MulTo(make([]float64, len(term)), term, s.weights))
	}

	// Each estimate works on residuals from which those before it are taken out. The first
	// starts from equal dynamic ranges.
	s.gains = s.weights
	s.gains = s.estimateGains(surveyed)
	explained := len(s.basis)
	s.sharedPatterns = s.removePatterns(surveyed)
	s.patterns = len(s.basis) - explained
	s.unevenness = s.estimateUnevenness(surveyed)
	s.shared = s.estimateShared(surveyed)
	return s
}

// extendBasis adds what is new in a term, by the method of Gram and Schmidt.
func (s *Study) extendBasis(term []float64) {
	length := floats.Norm(term, 2)
	s.project(term)
	if left := floats.Norm(term, 2); left > independence*length {
		floats.Scale(1/left, term)
		s.basis = append(s.basis, term)
	}
}

// project takes the intercept and the adjusted terms out of weighted values.
func (s *Study) project(values []float64) {
	for _, direction := range s.basis {
		floats.AddScaled(values, -floats.Dot(direction, values), direction)
	}
}

// residualise is project for values with gaps, which are 0 before and after.
func (s *Study) residualise(values []float64, gaps []int) {
	for range fillRounds {
		s.project(values)
		for _, gap := range gaps {
			values[gap] = 0
		}
		if len(gaps) == 0 {
			return
		}
	}
}
