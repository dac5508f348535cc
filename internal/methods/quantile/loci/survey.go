package loci

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/methods/quantile/centred"
	"dmh/internal/stats"
)

// noiseFloor is the least noise that a sample is taken to have, as a share of the
// median sample's. It keeps an array of mostly equal values from outweighing the rest.
const noiseFloor = 0.25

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
func (s *Study) estimateUnevenness(islands []int) float64 {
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
func (s *Study) estimateShared(islands []int) float64 {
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

// estimateGains adds to each sample's gain the median of its residual over the probe's mean,
// among the half of the probes whose means lie furthest from 0. A dynamic range shows on the
// high and on the low ones, and methylation on one side only, so the smaller slope counts.
func (s *Study) estimateGains(islands []int) []float64 {
	var is island
	var means, sizes []float64
	residuals := make([][]float64, len(s.gains))
	for _, index := range islands {
		is.load(s, index)
		for p, mean := range is.means {
			means = append(means, mean)
			sizes = append(sizes, math.Abs(mean))
			for sample, r := range is.probe(is.residuals, p) {
				residuals[sample] = append(residuals[sample], r)
			}
		}
	}
	least := max(stats.Median(sizes), negligible)

	gains := slices.Clone(s.gains)
	for sample := range gains {
		var ofHigh, ofLow []float64
		for p, r := range residuals[sample] {
			switch {
			case r == 0: // The value is missing.
			case means[p] > least:
				ofHigh = append(ofHigh, r/means[p])
			case means[p] < -least:
				ofLow = append(ofLow, r/means[p])
			}
		}
		if min(len(ofHigh), len(ofLow)) >= minNull {
			gains[sample] += stats.Median([]float64{stats.Median(ofHigh), stats.Median(ofLow), 0})
		}
	}
	// The weighted mean of the samples must show a probe's mean just once.
	floats.AddScaled(gains, 1-floats.Dot(gains, s.weights)/s.precision, s.weights)
	return gains
}

// unequalGains is the root mean square of the samples' relative differences in gain above
// which they matter.
const unequalGains = 0.08

func (s *Study) hasUnequalGains() bool {
	distance := floats.Distance(s.gains, s.weights, 2)
	return distance*distance > unequalGains*unequalGains*s.precision
}
