// Package sam is the method "sam": Significance Analysis of Microarrays.
package sam

import (
	"context"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/experiment"
	"dmh/internal/methods/sam/significance"
)

const minClassSize = 2

// PermutationsParam bounds the wrong labellings that are tried.
var PermutationsParam = analysis.Param{
	Name: "permutations", Type: analysis.Integer, Default: 1000.0, Min: new(10.0), Max: new(100_000.0), Advanced: true,
	Description: "The number of random labellings. If there are no more distinct ones than that, each is used once.",
}

// Method returns the descriptor.
func Method() analysis.Method {
	return analysis.Method{
		Name:            "sam",
		Title:           "SAM",
		Description:     "Significance Analysis of Microarrays (Tusher et al. 2001) on the log ratios of two classes.",
		Params:          probewise.Params(analysis.BlocksParam, analysis.FDRParam, PermutationsParam, analysis.SeedParam),
		Tables:          tableInfo,
		Figures:         figures(),
		DropsBystanders: true,
		Resolve:         resolve,
		Analyse:         analyse,
	}
}

func resolve(outline experiment.Outline, params analysis.Params) error {
	if err := probewise.Resolve(outline, params, minClassSize); err != nil {
		return err
	}
	return probewise.ResolveBlocks(outline.Samples, params)
}

// Options reads the parameters of the test.
func Options(params analysis.Params) significance.Options {
	return significance.Options{Permutations: params.Int(PermutationsParam), Seed: params.Seed()}
}

// Loci returns the probes with a q-value up to fdr, best first.
func Loci(test significance.Result, names []string, params analysis.Params) []int {
	called := analysis.AtMost(test.QValues, params.Number(analysis.FDRParam))
	return probewise.ByStrength(called, names, func(probe int) float64 { return test.D[probe] })
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	classes, data, err := probewise.Ratios(ctx, study, minClassSize, progress.Part(0, 0.05))
	if err != nil {
		return analysis.Result{}, err
	}
	test, err := significance.Run(ctx, data, Options(study.Params), progress.Part(0.05, 0.98))
	if err != nil {
		return analysis.Result{}, err
	}

	outcome := probewise.Outcome{
		Summaries: test.Summaries,
		Scores:    scoreColumns(test),
		Cutoffs:   cutoffColumns(test.Cutoffs),
		Loci:      Loci(test, study.Data.Probes.Names, study.Params),
	}
	result := outcome.Result(study)
	result.Summary["s0"] = test.S0
	result.Summary["pi0"] = test.Pi0
	result.Summary["permutations"] = test.Permutations
	result.Summary["paired"] = test.Paired
	result.Warnings = study.OffsetWarnings(data.Columns)
	result.Findings = findings(study, outcome, test)
	result.Methods = analysis.Paragraph(study.RatiosProse(), Prose(study.Params, data), classes.BlocksProse())
	return result, nil
}
