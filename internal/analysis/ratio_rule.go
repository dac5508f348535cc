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

var thresholdParam = Param{
	Name: "threshold", Type: Number, Default: math.Log2(1.5), Min: new(-32.0), Max: new(32.0),
	Description: "The log2 ratio above which the fixed rule takes a probe to be methylated. The default is log2 1.5.",
}

func ratioMethod() Method {
	return Method{
		Name:        "ratio",
		Description: "The fixed rule: a locus has its two class means on opposite sides of a threshold. It knows nothing of noise.",
		Params:      twoClassParams(thresholdParam),
		Tables: []TableInfo{
			{scoresTable, "Every probe, with its class means."},
			{cutoffsTable, "The threshold, with the probes above it in each class."},
			{lociTable, "The probes that cross it, with the largest difference first."},
		},
		resolve: func(outline experiment.Outline, params Params) error { return resolveTwoClass(outline, params, 2) },
		run:     runRatio,
	}
}

func ratioLoci(summaries []stats.TwoSample, names []string, params Params) []int {
	return byStrength(twoclass.Ratio(summaries, params.number(thresholdParam)), names, func(probe int) float64 { return summaries[probe].Difference() })
}

func runRatio(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) (Result, error) {
	data, err := twoClassData(ctx, e, params, progress.part(0, 0.5))
	if err != nil {
		return Result{}, err
	}
	summaries, threshold := data.Summaries(), params.number(thresholdParam)
	if !slices.ContainsFunc(summaries, stats.TwoSample.Testable) {
		return Result{}, errors.New("no probe has two values in each class")
	}
	above := func(mean func(stats.TwoSample) float64) table.Numbers {
		return table.Numbers{float64(len(where(summaries, func(s stats.TwoSample) bool { return s.Testable() && mean(s) > threshold })))}
	}
	return twoClassResult(e, summaries, nil, []table.Column{
		{Name: "threshold", Values: table.Numbers{threshold}},
		{Name: "methylated_in_baseline", Values: above(func(s stats.TwoSample) float64 { return s.BaselineMean })},
		{Name: "methylated_in_case", Values: above(func(s stats.TwoSample) float64 { return s.CaseMean })},
	}, ratioLoci(summaries, e.Probes.Names, params)), nil
}
