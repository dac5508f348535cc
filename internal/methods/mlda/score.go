package mlda

import (
	"context"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/parallel"
)

// Scored is the outcome of the steps that know nothing of classes.
type Scored struct {
	Scores   [][]discriminant.Score // a column per sample
	Warnings []string

	samples  []discriminant.Sample
	controls screening
	results  []discriminant.SampleResult
}

// ScoreSamples screens the controls, and scores each probe in each sample. The warnings
// that it has by then are there even if it fails.
func ScoreSamples(ctx context.Context, study *analysis.Study, progress analysis.Progress) (Scored, error) {
	samples, err := prepareSamples(ctx, study)
	if err != nil {
		return Scored{}, err
	}
	controls := screenControls(study.Data.Probes, samples, study.Params)
	scored := Scored{samples: samples, controls: controls, Warnings: controls.warnings()}

	opts := Options(study.Params)
	steps := len(samples) + 1 // The comparison is the last.
	scored.results, err = discriminant.ScoreSamples(ctx, samples, controls.used, opts, progress.Ticker(steps))
	for i, result := range scored.results {
		scored.Scores = append(scored.Scores, result.Scores)
		if !result.CriteriaMet {
			scored.Warnings = append(scored.Warnings, criteriaWarning(samples[i].Name, result.Cutoffs, opts))
		}
	}
	return scored, err
}

func prepareSamples(ctx context.Context, study *analysis.Study) ([]discriminant.Sample, error) {
	samples := make([]discriminant.Sample, len(study.Samples))
	err := parallel.Each(ctx, len(samples), func(i int) {
		sample := study.Samples[i]
		samples[i].Name = sample.Name
		for _, name := range sample.Arrays {
			spots := study.Spots(experiment.ArrayID{Sample: sample.Name, Array: name})
			array := discriminant.Array{Name: name, Digested: spots.Channels[0], Undigested: spots.Channels[1], Quality: spots.Quality}
			samples[i].Arrays = append(samples[i].Arrays, array)
		}
	})
	return samples, err
}
