package analysis

import (
	"context"
	"fmt"
	"math"

	"dmh/internal/experiment"
	"dmh/internal/methods/pam/centroids"
	"dmh/internal/table"
)

var foldsParam = Param{
	Name: "folds", Type: Integer, Min: new(2.0), Max: new(1000.0),
	Description: "The folds of the cross-validation. Defaults to the size of the smaller class, up to 10.",
}

func pamMethod() Method {
	return Method{
		Name:        "pam",
		Description: "Prediction Analysis of Microarrays (Tibshirani et al. 2002): the fewest probes that tell two classes apart.",
		Params:      twoClassParams(foldsParam, seedParam),
		Tables: []TableInfo{
			{scoresTable, "Every probe, with its class means, the case class's d, and what shrinkage leaves of that."},
			{cutoffsTable, "For each threshold, the probes that survive and the samples misclassified."},
			{lociTable, "The probes that survive the chosen threshold, best first."},
		},
		resolve: resolvePAM,
		run:     runPAM,
	}
}

func resolvePAM(outline experiment.Outline, params Params) error {
	if err := resolveTwoClass(outline, params, centroids.MinClassSize); err != nil {
		return err
	}
	baseline, cases := len(membersOf(params.text(baselineParam), outline.Samples)), len(membersOf(params.text(caseParam), outline.Samples))
	params.setDefault(foldsParam, float64(min(baseline, cases, centroids.MaxDefaultFolds)))
	if folds := int(params.number(foldsParam)); folds > baseline+cases {
		return fmt.Errorf("folds is %d, and there are only %d samples to deal into them", folds, baseline+cases)
	}
	return nil
}

func pamOptions(params Params) centroids.Options {
	return centroids.Options{Folds: int(params.number(foldsParam)), Seed: uint64(params.number(seedParam))}
}

func pamLoci(r centroids.Result, names []string) []int {
	return byStrength(r.Loci, names, func(probe int) float64 { return r.D[probe] })
}

func runPAM(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) (Result, error) {
	data, err := twoClassData(ctx, e, params, progress.part(0, 0.1))
	if err != nil {
		return Result{}, err
	}
	opts := pamOptions(params)
	r, err := centroids.Run(ctx, data, opts, progress.part(0.1, 0.95).ticker(opts.Folds+1))
	if err != nil {
		return Result{}, err
	}
	chosen, isChosen := r.Path[r.Chosen], make(table.Bools, len(r.Path))
	isChosen[r.Chosen] = true
	result := twoClassResult(e, r.Summaries, []table.Column{
		{Name: "d", Values: table.Numbers(r.D)},
		table.Of("shrunken_d", r.D, func(d float64) float64 { return math.Copysign(max(math.Abs(d)-chosen.Threshold, 0), d) + 0 }),
	}, []table.Column{
		table.Of("threshold", r.Path, func(s centroids.Step) float64 { return s.Threshold }),
		table.Of("surviving", r.Path, func(s centroids.Step) float64 { return float64(s.Surviving) }),
		table.Of("training_errors", r.Path, func(s centroids.Step) float64 { return float64(s.TrainingErrors) }),
		table.Of("cv_errors", r.Path, func(s centroids.Step) float64 { return float64(s.CVErrors) }),
		{Name: "chosen", Values: isChosen},
	}, pamLoci(r, e.Probes.Names))
	result.Summary["s0"], result.Summary["threshold"], result.Summary["cv_errors"] = r.S0, chosen.Threshold, chosen.CVErrors
	if 4*chosen.CVErrors >= len(e.Samples) {
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"even the best threshold misclassifies %d of the %d samples in cross-validation, so these loci tell the classes apart poorly", chosen.CVErrors, len(e.Samples)))
	}
	return result, nil
}
