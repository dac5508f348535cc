package analysis

import (
	"context"

	"dmh/internal/experiment"
	"dmh/internal/methods/sam/significance"
	"dmh/internal/table"
)

var permutationsParam = Param{
	Name: "permutations", Type: Integer, Default: 1000.0, Min: new(10.0), Max: new(100_000.0),
	Description: "The number of random labellings. If there are no more distinct ones than that, each is used once.",
}

func samMethod() Method {
	return Method{
		Name:        "sam",
		Description: "Significance Analysis of Microarrays (Tusher et al. 2001) on the log ratios of two classes.",
		Params:      twoClassParams(fdrParam, permutationsParam, seedParam),
		Tables: []TableInfo{
			{scoresTable, "Every probe, with its class means, its d, the d expected at its rank, and its q-value."},
			{cutoffsTable, "For each Δ, its cut points, the probes called and the median false discovery rate."},
			{lociTable, "The probes with a q-value up to fdr, best first."},
		},
		resolve: func(outline experiment.Outline, params Params) error { return resolveTwoClass(outline, params, 2) },
		run:     runSAM,
	}
}

func samOptions(params Params) significance.Options {
	return significance.Options{Permutations: int(params.number(permutationsParam)), Seed: uint64(params.number(seedParam))}
}

func samLoci(r significance.Result, names []string, params Params) []int {
	return byStrength(atMost(r.QValues, params.number(fdrParam)), names, func(probe int) float64 { return r.D[probe] })
}

func runSAM(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) (Result, error) {
	data, err := twoClassData(ctx, e, params, progress.part(0, 0.05))
	if err != nil {
		return Result{}, err
	}
	r, err := significance.Run(ctx, data, samOptions(params), progress.part(0.05, 0.98))
	if err != nil {
		return Result{}, err
	}
	result := twoClassResult(e, r.Summaries, []table.Column{
		{Name: "d", Values: table.Numbers(r.D)},
		{Name: "expected", Values: table.Numbers(r.Expected)},
		{Name: "q_value", Values: table.Numbers(r.QValues)},
	}, []table.Column{
		table.Of("delta", r.Cutoffs, func(c significance.Cutoff) float64 { return c.Delta }),
		table.Of("cut_low", r.Cutoffs, func(c significance.Cutoff) float64 { return c.Low }),
		table.Of("cut_high", r.Cutoffs, func(c significance.Cutoff) float64 { return c.High }),
		table.Of("called", r.Cutoffs, func(c significance.Cutoff) float64 { return float64(c.Called) }),
		table.Of("false_calls", r.Cutoffs, func(c significance.Cutoff) float64 { return c.False }),
		table.Of("fdr", r.Cutoffs, significance.Cutoff.FDR),
	}, samLoci(r, e.Probes.Names, params))
	result.Summary["s0"], result.Summary["pi0"], result.Summary["permutations"] = r.S0, r.Pi0, r.Permutations
	return result, nil
}
