package qc

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// noiseLength is enough probes to measure an array's noise to about 2%.
const noiseLength = 4000

// Quality describes each sample's arrays, in two ways that can pass for methylation.
type Quality struct {
	// Noise is a standard deviation in log2: larger is worse. If every sample has several arrays, it
	// is how far they disagree. Otherwise it is their spread about what the other samples predict, so
	// that all samples are measured alike.
	Noise []float64

	Ranges []Range
}

// SampleQuality measures each sample. Its figures are NaN for a sample with too few good spots, or
// with nothing to be compared with. It reads a few thousand probes, which it chooses by name, and
// leaves the experiment as it is.
func SampleQuality(ctx context.Context, e *experiment.Experiment) (Quality, error) {
	part := e.Pick(stats.Subset(e.Probes.Names, noiseLength))
	part.DropExcludedProbes()
	arrays, err := describeAll(ctx, part)
	if err != nil {
		return Quality{}, err
	}
	noise, err := sampleNoise(ctx, e.Samples, arrays)
	if err != nil {
		return Quality{}, err
	}
	ranges, err := sampleRanges(ctx, e.Samples, arrays)
	return Quality{Noise: noise, Ranges: ranges}, err
}

func sampleNoise(ctx context.Context, samples []experiment.Sample, arrays []Array) ([]float64, error) {
	measure := disagreements
	if slices.ContainsFunc(samples, func(sample experiment.Sample) bool { return len(sample.Arrays) < 2 }) {
		measure = spreads
	}
	byArray, err := measure(ctx, arrays)
	if err != nil {
		return nil, err
	}
	noise := make([]float64, len(samples))
	for i, sample := range samples {
		own := stats.AppendPresent(nil, byArray[:len(sample.Arrays)])
		noise[i] = math.Sqrt(floats.Dot(own, own) / float64(len(own)))
		byArray = byArray[len(sample.Arrays):]
	}
	return noise, nil
}

// disagreements returns, for each array, the scaled MAD of its differences from its partner, over √2.
func disagreements(ctx context.Context, arrays []Array) ([]float64, error) {
	noise := slices.Repeat([]float64{math.NaN()}, len(arrays))
	err := parallel.Each(ctx, len(arrays), func(i int) {
		own := arrays[i].ratios
		differences := floats.SubTo(make([]float64, len(own)), own, arrays[arrays[i].partnerIndex].ratios)
		differences = slices.DeleteFunc(differences, math.IsNaN)
		if len(differences) >= minSpots {
			_, spread := stats.MedianMAD(differences)
			noise[i] = spread / math.Sqrt2
		}
	})
	return noise, err
}

// spreads returns, for each array, the spread of its ratios about what the other samples predict.
func spreads(ctx context.Context, arrays []Array) ([]float64, error) {
	profiles, err := newProfiles(ctx, arrays)
	if err != nil {
		return nil, err
	}
	compared, err := compareWithPeers(ctx, profiles, arrays, soundArrays(arrays))
	noise := slices.Repeat([]float64{math.NaN()}, len(arrays))
	for _, peer := range compared {
		noise[peer.array] = peer.noise
	}
	return noise, err
}
