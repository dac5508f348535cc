// Package discriminant implements Methylation Linear Discriminant Analysis (Dai et al.,
// BMC Bioinformatics 2008, 9:337). Step numbers refer to docs/mlda.md.
//
// [ScoreSamples] turns each sample's two arrays into a methylation score per
// probe, and [Compare] finds the probes whose scores differ between two classes.
// Neither result depends on the number of cores.
package discriminant

import (
	"context"
	"errors"
	"fmt"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
)

// Options are the method's parameters.
type Options struct {
	Trim              float64 // share of control residuals left out of σ at each end
	InconsistencyRate float64 // the IR that the cut-offs aim for
	ConsistencyRate   float64 // the CR that the cut-offs aim for
	GridSteps         int     // candidate cut-offs on each side of zero
	ScoreFlagged      bool    // whether weak spots are scored
	PValue            float64 // largest expected share of chance outliers among the loci
	DropDiscordant    bool    // whether loci that rest on disagreeing arrays are dropped
}

// DefaultOptions returns the settings that reproduce the paper.
func DefaultOptions() Options {
	return Options{
		Trim:              0.05,
		InconsistencyRate: 0.01,
		ConsistencyRate:   1.4,
		GridSteps:         30,
		PValue:            0.01,
		DropDiscordant:    true,
	}
}

// Array holds one hybridisation, a value per probe. Intensities are in log2,
// and finite wherever Quality is not missing.
type Array struct {
	Name                 string
	Undigested, Digested []float64
	Quality              []experiment.Quality
}

// Sample is a dye-swap or duplicate pair of arrays.
type Sample struct {
	Name   string
	Arrays []Array
}

// SampleResult is the outcome of steps 1 to 10 for one sample.
type SampleResult struct {
	Models           [2]Model
	LikelihoodRatios [2][]float64 // NaN for a missing spot
	Candidates       []Cutoffs    // the grid, in the order walked
	Cutoffs          Cutoffs      // the candidate chosen
	CriteriaMet      bool         // whether Cutoffs comes near the target rates
	Scores           []Score
}

// ScoreSamples runs steps 1 to 10 on every sample. controls marks the probes
// known to be unmethylated. sampleDone is called, from any goroutine, as each
// sample ends. The error names every sample that cannot be scored.
func ScoreSamples(ctx context.Context, samples []Sample, controls []bool, opts Options, sampleDone func()) ([]SampleResult, error) {
	var controlRows []int
	for row, isControl := range controls {
		if isControl {
			controlRows = append(controlRows, row)
		}
	}
	if len(controlRows) < minControls {
		return nil, fmt.Errorf("step 1 (unmethylated line): %d probes are marked as unmethylated controls and at least %d are needed; "+
			"mark them in the table's control column",
			len(controlRows), minControls)
	}

	results := make([]SampleResult, len(samples))
	failures := make([]error, len(samples))
	err := parallel.EachWith(ctx, len(samples), func(work *workspace, i int) {
		work.reserve(len(controls))
		results[i], failures[i] = scoreSample(samples[i], controlRows, opts, work)
		sampleDone()
	})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return results, nil
}

func scoreSample(sample Sample, controlRows []int, opts Options, work *workspace) (SampleResult, error) {
	var result SampleResult
	if err := CheckArrays(sample.Name, len(sample.Arrays)); err != nil {
		return result, err
	}

	var failures []error
	for i, array := range sample.Arrays {
		model, err := fitModel(array, controlRows, opts.Trim, work)
		if err != nil {
			failures = append(failures, fmt.Errorf("sample %q, array %q (%s.%s), %w", sample.Name, array.Name, sample.Name, array.Name, err))
			continue
		}
		result.Models[i] = model
		result.LikelihoodRatios[i] = model.likelihoodRatios(array)
	}
	if failures != nil {
		return result, errors.Join(failures...)
	}

	spots := spotPairs{
		ratios:  result.LikelihoodRatios,
		quality: [2][]experiment.Quality{sample.Arrays[0].Quality, sample.Arrays[1].Quality},
	}
	var err error
	result.Candidates, err = candidateCutoffs(spots, opts.GridSteps, work)
	if err != nil {
		return result, fmt.Errorf("sample %q, %w", sample.Name, err)
	}
	result.Cutoffs, err = chooseCutoffs(result.Candidates, opts)
	if err != nil {
		return result, fmt.Errorf("sample %q, %w", sample.Name, err)
	}
	result.CriteriaMet = result.Cutoffs.meetCriteria(opts)
	result.Scores = score(spots, result.Cutoffs, opts.ScoreFlagged)
	return result, nil
}

// workspace is memory that one goroutine reuses from step to step: three
// slices with room for a value per probe.
type workspace struct {
	a, b, c []float64
}

func (w *workspace) reserve(probes int) {
	if w.a == nil {
		w.a = make([]float64, probes)
		w.b = make([]float64, probes)
		w.c = make([]float64, probes)
	}
}

// CheckArrays refuses a sample that has other than two arrays.
func CheckArrays(sample string, arrays int) error {
	if arrays == 2 {
		return nil
	}
	const message = "sample %q: MLDA needs exactly two arrays a sample and this one has %d; leave out the sample, or its extra arrays, with exclude"
	return fmt.Errorf(message, sample, arrays)
}
