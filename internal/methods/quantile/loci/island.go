package loci

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/methods/quantile/centred"
)

const (
	// clip bounds a residual, in its sample's σ, so that one wild spot does not pass for
	// methylation. Until blocks and covariates are taken out, the bound leaves room for them.
	clip             = 3.5
	clipBeforeDesign = 2 * clip

	// A probe's mean has settled once it would move by less than this many standard errors.
	settled    = 0.25
	meanRounds = 10
)

// island is the memory in which one goroutine works on an island after another. It
// leaves out the probes that have no value.
type island struct {
	samples int
	df      int // the samples with a value, less the terms of the design

	loaded    centred.Island
	cells     []float64 // the centred ratios, probe by probe
	residuals []float64 // those, less the design, in each sample's σ and clipped; 0 where missing
	gaps      []int     // the samples that the latest probe lacks

	// These have an entry for each probe.
	rows    []int     // in the experiment
	means   []float64 // weighted by the samples' precision
	squares []float64 // the sums of the squared residuals

	// The component: scores say how far each sample stands out, and loadings how far each
	// probe follows them.
	scores, loadings    []float64
	scales, covariances []float64 // by probe
	varying             int       // the probes whose residuals are not all 0
	total               float64   // the sum of the squared, scaled residuals
}

func (is *island) probe(matrix []float64, p int) []float64 {
	return matrix[p*is.samples:][:is.samples]
}

func (is *island) load(s *Study, index int) {
	is.samples = len(s.weights)
	is.loaded.Load(s.ratios, index)
	is.cells = is.loaded.Cells
	is.residuals = resize(is.residuals, len(is.cells))
	is.rows = is.rows[:0]
	is.means = is.means[:0]
	is.squares = is.squares[:0]
	for p, row := range s.ratios.Islands[index] {
		is.addProbe(s, row, is.probe(is.cells, p))
	}
	is.df = is.samples - len(s.basis)
	// A sample without any value is among the last probe's gaps.
	for _, sample := range is.gaps {
		if math.IsNaN(is.loaded.SampleMean(sample, 0, len(is.rows))) {
			is.df--
		}
	}
}

// addProbe takes in a probe's values, unless they are all missing.
//
// Its mean is Huber's: the one about which the clipped residuals balance. About a plain mean,
// one wild spot would move all the other samples to the opposite side.
func (is *island) addProbe(s *Study, row int, values []float64) {
	mean := is.weightedMean(s, values)
	if math.IsNaN(mean) {
		return
	}
	place := len(is.rows)
	residuals := is.probe(is.residuals, place)
	isAdjusted := len(s.basis) > 1
	bound := clip
	if isAdjusted {
		bound = clipBeforeDesign
	}
	for range meanRounds {
		floats.MulTo(residuals, values, s.weights)
		floats.AddScaled(residuals, -mean, s.gains)
		for _, gap := range is.gaps {
			residuals[gap] = 0
		}
		if !clipTo(residuals, bound) {
			break
		}
		imbalance := floats.Dot(residuals, s.weights)
		if imbalance*imbalance < settled*settled*s.precision {
			break
		}
		mean += imbalance / s.precision
	}
	if isAdjusted {
		s.residualise(residuals, is.gaps)
		clipTo(residuals, clip)
	}
	copy(is.probe(is.cells, place), values)
	is.rows = append(is.rows, row)
	is.means = append(is.means, mean)
	is.squares = append(is.squares, floats.Dot(residuals, residuals))
}

// clipTo holds values within ±bound, and reports whether any lay beyond.
func clipTo(values []float64, bound float64) bool {
	isClipped := false
	for i, v := range values {
		if math.Abs(v) > bound {
			values[i] = math.Copysign(bound, v)
			isClipped = true
		}
	}
	return isClipped
}

// weightedMean returns the mean of a probe's values, or NaN if it has none, and notes its gaps.
func (is *island) weightedMean(s *Study, values []float64) float64 {
	is.gaps = is.gaps[:0]
	if mean := floats.Dot(values, s.shares); !math.IsNaN(mean) {
		return mean
	}
	var sum, shares float64
	for sample, v := range values {
		if math.IsNaN(v) {
			is.gaps = append(is.gaps, sample)
			continue
		}
		sum += s.shares[sample] * v
		shares += s.shares[sample]
	}
	return sum / shares
}

// resize gives a reused slice a length, without clearing it.
func resize(values []float64, n int) []float64 {
	return slices.Grow(values[:0], n)[:n]
}
