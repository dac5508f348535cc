package analysis

import (
	"context"
	"fmt"
	"math"

	"dmh/internal/experiment"
	"dmh/internal/methods/compare/evidence"
)

// A list is in doubt once wrong labellings explain doubtfulFDR of it, or find loci as
// strong in more than doubtfulP of the tries.
const doubtfulFDR, doubtfulP = 0.5, 0.1

var bootstrapsParam = Param{
	Name: "bootstraps", Type: Integer, Default: 500.0, Min: new(10.0), Max: new(100_000.0),
	Description: "The resamples behind the misclassification and the stability.",
}

func compareMethod() Method {
	return Method{
		Name:        "compare",
		Description: "MLDA, SAM, PAM and the fixed rule side by side, with the evidence for each list. MLDA takes part where the experiment is of digested and undigested intensities.",
		Params: twoClassParams(
			bootstrapsParam, seedParam, fdrParam, permutationsParam, foldsParam, thresholdParam,
			screenControlsParam, trimParam, inconsistencyParam, consistencyParam, gridStepsParam, pValueParam, dropDiscordantParam),
		Tables: []TableInfo{
			{methodsTable, "Each method's number of loci, its bootstrapped misclassification and its leave-one-out error."},
			{lociTable, "Every probe that any method calls, with its rank in each, and the stability of MLDA's."},
			{labellingsTable, "The number of MLDA loci under each wrong labelling."},
		},
		resolve: resolvePAM,
		run:     runCompare,
	}
}

// contender is one method of a comparison, with what is measured of it.
type contender struct {
	evidence.Study

	name                           string
	loci                           []evidence.Locus
	failure                        error
	misclassification, leaveOneOut float64
	stability                      []float64 // of each locus; nil unless it is MLDA
}

func runCompare(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) (Result, error) {
	contenders, warnings, err := enterContenders(ctx, e, params, progress.part(0, 0.05))
	if err != nil {
		return Result{}, err
	}
	result := Result{Warnings: warnings, Summary: map[string]any{"probes": len(e.Probes.Names), "samples": len(e.Samples)}}
	sampleDone := progress.part(0.05, 0.5).ticker(len(contenders) * len(e.Samples))
	for _, c := range contenders {
		if err := c.measure(ctx, sampleDone); err != nil {
			return Result{}, err
		}
		if result.Summary[c.name+"_loci"] = len(c.loci); c.failure != nil {
			result.Summary[c.name+"_loci"] = nil
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s failed, and takes no part: %v", c.name, c.failure))
		}
	}

	var check evidence.LabelCheck
	if c := contenders[0]; c.name == "mlda" && c.failure == nil {
		if check, err = c.scrutinise(ctx, params, &result, progress.part(0.5, 0.98)); err != nil {
			return Result{}, err
		}
	}
	result.Tables = compareTables(e, contenders, check)
	return result, nil
}

func (c *contender) measure(ctx context.Context, sampleDone func()) (err error) {
	c.misclassification, c.leaveOneOut = math.NaN(), math.NaN()
	if c.failure == nil {
		c.loci, c.failure = c.Select(ctx, c.All(), c.Labels)
	}
	if c.failure != nil {
		return ctx.Err()
	}
	if c.misclassification, err = c.Misclassification(ctx, c.loci); err == nil {
		c.leaveOneOut, err = c.LeaveOneOut(ctx, sampleDone)
	}
	return err
}

// scrutinise adds the stability and the label check, and their verdict to result.
func (c *contender) scrutinise(ctx context.Context, params Params, result *Result, progress Progress) (check evidence.LabelCheck, err error) {
	var failures int
	if c.stability, failures, err = c.Stability(ctx, c.loci, progress.part(0, 0.6).ticker(c.Resamples)); err != nil {
		return check, err
	}
	if check, err = c.CheckLabels(ctx, c.loci, int(params.number(permutationsParam)), progress.part(0.6, 1).ticker); err != nil {
		return check, err
	}
	supported := check.FDR < doubtfulFDR && check.PValue <= doubtfulP
	result.Summary["label_check"] = map[string]any{
		"labellings": len(check.Relabellings), "median_loci": orNull(check.Median), "fdr": orNull(check.FDR), "p_value": check.PValue, "supported": supported,
	}
	if !supported {
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"the label check does not support a difference between the classes: MLDA finds %d loci, wrong labellings find a median of %g, and %.0f%% of all labellings find loci as strong",
			len(c.loci), check.Median, 100*check.PValue))
	}
	if failures > 0 {
		result.Warnings = append(result.Warnings, fmt.Sprintf("MLDA fails on %d of the %d resamples, which count against every locus's stability", failures, c.Resamples))
	}
	return check, nil
}
