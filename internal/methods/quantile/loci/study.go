package loci

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/methods/quantile/centred"
	"dmh/internal/stats"
)

const (
	// surveyedIslands is how many islands the noise of samples and probes is estimated from.
	surveyedIslands = 1000

	// noiseFloor is the least noise that a sample is taken to have, as a share of the
	// median sample's. It keeps an array of mostly equal values from outweighing the rest.
	noiseFloor = 0.25

	// independence is the share of its length that a term must keep, once the terms before
	// it are taken out, not to be a mere combination of them.
	independence = 1e-8

	// fillRounds is how often missing values are replaced by what the terms predict.
	fillRounds = 3
)

// study is what all the islands share: the samples' noise, and their design.
type study struct {
	ratios centred.Ratios
	noise  []float64 // each sample's σ on one probe

	// weights are 1/noise, or 0 for a sample with no value.
	weights []float64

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

func newStudy(ratios centred.Ratios, options Options) *study {
	surveyed := centred.Thin(options.Islands, surveyedIslands)
	s := &study{ratios: ratios, noise: sampleNoise(ratios, surveyed), weights: make([]float64, len(ratios.Columns))}
	for sample, noise := range s.noise {
		if !math.IsNaN(ratios.Centres[sample]) {
			s.weights[sample] = 1 / noise
		}
	}
	s.shares = floats.MulTo(make([]float64, len(s.weights)), s.weights, s.weights)
	s.precision = floats.Sum(s.shares)
	floats.Scale(1/s.precision, s.shares)
	s.extendBasis(slices.Clone(s.weights))
	for _, term := range options.Adjusted {
		s.extendBasis(floats.MulTo(make([]float64, len(term)), term, s.weights))
	}
	explained := len(s.basis)
	s.sharedPatterns = s.removePatterns(surveyed)
	s.patterns = len(s.basis) - explained
	s.unevenness = s.estimateUnevenness(surveyed)
	s.shared = s.estimateShared(surveyed)
	return s
}

// extendBasis adds what is new in a term, by the method of Gram and Schmidt.
func (s *study) extendBasis(term []float64) {
	length := floats.Norm(term, 2)
	s.project(term)
	if left := floats.Norm(term, 2); left > independence*length {
		floats.Scale(1/left, term)
		s.basis = append(s.basis, term)
	}
}

// project takes the intercept and the adjusted terms out of weighted values.
func (s *study) project(values []float64) {
	for _, direction := range s.basis {
		floats.AddScaled(values, -floats.Dot(direction, values), direction)
	}
}

// residualise is project for values with gaps, which are 0 before and after.
func (s *study) residualise(values []float64, gaps []int) {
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

// sampleNoise estimates each sample's σ from the MAD of what is left of its ratios,
// once each probe's mean and its own mean in each island are taken out.
func sampleNoise(ratios centred.Ratios, islands []int) []float64 {
	samples := len(ratios.Columns)
	sizes := make([][]float64, samples)
	var is centred.Island
	for _, island := range islands {
		is.Load(ratios, island)
		if is.Probes < 2 {
			continue
		}
		is.SubtractProbeMeans()
		inflation := math.Sqrt(float64(is.Probes) / float64(is.Probes-1))
		for s := range samples {
			mean := is.SampleMean(s, 0, is.Probes)
			for p := range is.Probes {
				if v := is.Probe(p)[s]; !math.IsNaN(v) {
					sizes[s] = append(sizes[s], inflation*math.Abs(v-mean))
				}
			}
		}
	}

	noise := make([]float64, samples)
	for s := range noise {
		noise[s] = stats.MADToSD * stats.Median(sizes[s])
	}
	typical := stats.Median(stats.AppendPresent(nil, noise))
	if !(typical > negligible) {
		return slices.Repeat([]float64{1}, samples)
	}
	for s := range noise {
		if math.IsNaN(noise[s]) {
			noise[s] = typical
		}
		noise[s] = max(noise[s], noiseFloor*typical)
	}
	return noise
}

// estimateUnevenness asks how far a probe that varies more than its neighbour in one half
// of the samples does so in the other half too.
//
// With a and b the log ratios of the two probes' variances in the halves, it is
// 1 − var(a − b)/var(a + b), which is the reliability of a + b. MADs stand in for the
// variances, so that the methylated islands count for little.
func (s *study) estimateUnevenness(islands []int) float64 {
	var is island
	var sums, differences []float64
	for _, index := range islands {
		is.load(s, index)
		for p := 1; p < len(is.means); p++ {
			var own, neighbour [2]float64
			previous := is.probe(is.residuals, p-1)
			for sample, r := range is.probe(is.residuals, p) {
				// Pairs of samples take turns, so that alternating batches fall in both halves.
				half := (sample + 1) / 2 % 2
				own[half] += r * r
				neighbour[half] += previous[sample] * previous[sample]
			}
			if min(own[0], own[1], neighbour[0], neighbour[1]) > negligible {
				a := math.Log(own[0] / neighbour[0])
				b := math.Log(own[1] / neighbour[1])
				sums = append(sums, math.Abs(a+b))
				differences = append(differences, math.Abs(a-b))
			}
		}
	}
	ratio := stats.Median(differences) / stats.Median(sums)
	if !(ratio < 1) {
		return 0
	}
	return 1 - ratio*ratio
}

// estimateShared returns the median covariance of an island's first and last probe, which
// lie too far apart to share the noise of neighbours.
func (s *study) estimateShared(islands []int) float64 {
	var is island
	var covariances []float64
	for _, index := range islands {
		is.load(s, index)
		if last := len(is.means) - 1; last > 0 && is.df > 0 {
			covariances = append(covariances, floats.Dot(is.probe(is.residuals, 0), is.probe(is.residuals, last))/float64(is.df))
		}
	}
	if len(covariances) == 0 {
		return 0
	}
	return max(stats.Median(covariances), 0)
}
