package analysis

import (
	"context"
	"errors"
	"math"
	"slices"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

var seedParam = Param{
	Name: "seed", Type: Integer, Default: 1.0, Min: new(0.0), Max: new(float64(1 << 53)),
	Description: "The seed of whatever is random. The same seed gives the same result.",
}

// twoClassParams are those of every method that compares probes' log ratios.
func twoClassParams(own ...Param) []Param {
	return append([]Param{baselineParam, caseParam, excludeParam, backgroundParam, normalizationParam, scoreFlaggedParam}, own...)
}

func resolveTwoClass(outline experiment.Outline, params Params, minSize int) error {
	normalization := noNormalization
	if outline.Controls > 0 {
		normalization = byControls
	}
	return errors.Join(resolveRatios(outline, params, normalization), resolveComparison(outline.Samples, params, minSize))
}

// twoClassData drops the experiment's samples that are in neither class, and returns
// the log ratios of the rest.
func twoClassData(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) (data twoclass.Data, err error) {
	e.Samples = slices.DeleteFunc(slices.Clone(e.Samples), func(s experiment.Sample) bool {
		return s.Class != params.text(baselineParam) && s.Class != params.text(caseParam)
	})
	for _, sample := range e.Samples {
		data.Labels = append(data.Labels, sample.Class == params.text(caseParam))
	}
	data.Columns, err = sampleRatios(ctx, e, params, progress.ticker(len(e.Samples)))
	return data, err
}

// byStrength orders probes by the size of a statistic.
func byStrength(probes []int, names []string, statistic func(probe int) float64) []int {
	return bestFirst(probes, func(probe int) (float64, string) { return math.Abs(statistic(probe)), names[probe] })
}

// twoClassResult has the scores, the cut-offs and the loci of such a method.
func twoClassResult(e *experiment.Experiment, summaries []stats.TwoSample, own, cutoffs []table.Column, loci []int) Result {
	scores := table.Table{Name: scoresTable, Columns: slices.Concat(e.Probes.Columns(), classColumns(summaries), own)}
	hyper := len(where(loci, func(probe int) bool { return summaries[probe].Difference() > 0 }))
	return Result{
		Summary: map[string]any{
			"probes": len(summaries), "tested_probes": len(where(summaries, stats.TwoSample.Testable)), "samples": len(e.Samples),
			"loci": len(loci), "hyper": hyper, "hypo": len(loci) - hyper,
		},
		Tables: []table.Table{
			scores,
			{Name: cutoffsTable, Columns: cutoffs},
			{Name: lociTable, Columns: append(scores.Pick(loci).Columns, ranks(len(loci)))},
		},
	}
}

// classColumns describes the two classes' values.
func classColumns(classes []stats.TwoSample) []table.Column {
	return []table.Column{
		table.Of("baseline_mean", classes, func(s stats.TwoSample) float64 { return s.BaselineMean }),
		table.Of("case_mean", classes, func(s stats.TwoSample) float64 { return s.CaseMean }),
		table.Of("difference", classes, stats.TwoSample.Difference),
		table.Of("direction", classes, func(s stats.TwoSample) string { return direction(s.Difference()) }),
	}
}
