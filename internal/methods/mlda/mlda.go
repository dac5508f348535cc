// Package mlda is the method "mlda": Methylation Linear Discriminant Analysis.
package mlda

import (
	"context"
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/table"
)

// Method returns the descriptor.
func Method() analysis.Method {
	return analysis.Method{
		Name:  "mlda",
		Title: "MLDA",
		Description: "Methylation Linear Discriminant Analysis (Dai et al. 2008), " +
			"for pairs of digested/undigested arrays with unmethylated controls.",
		Params: append([]analysis.Param{
			analysis.BaselineParam, analysis.CaseParam, analysis.ExcludeParam, analysis.BackgroundParam, analysis.OffsetParam, analysis.ScoreFlaggedParam,
		}, PaperParams...),
		Tables:  tableInfo,
		Figures: figures(),
		Needs:   []analysis.Need{analysis.NeedsDigestion, analysis.NeedsControls},
		Resolve: resolve,
		Analyse: analyse,
	}
}

func resolve(outline experiment.Outline, params analysis.Params) error {
	if outline.Kind != experiment.Digestion {
		return fmt.Errorf("mlda needs digested and undigested intensities, and this experiment is of kind %s", outline.Kind)
	}
	if err := analysis.ResolveBackground(outline.Kind, params); err != nil {
		return err
	}
	return analysis.ResolveClasses(outline.Samples, params)
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	scored, err := ScoreSamples(ctx, study, progress)
	if err != nil {
		return analysis.Result{}, err
	}
	result := analysis.Result{
		Summary: map[string]any{
			"probes":            len(study.Data.Probes.Names),
			"samples":           len(study.Samples),
			"screened_controls": scored.controls.removed,
			"compared":          false,
		},
		Warnings: scored.Warnings,
		Methods:  Prose(study.Params),
	}

	var comparison discriminant.Comparison
	if min(len(study.Baseline), len(study.Cases)) < discriminant.MinClassSize {
		result.Warnings = append(result.Warnings, tooFewWarning(study.Cohort))
		result.Findings = scoredFindings(study)
	} else {
		baseline := table.Pick(scored.Scores, study.Baseline)
		cases := table.Pick(scored.Scores, study.Cases)
		comparison, err = discriminant.Compare(study.Data.Probes.Names, baseline, cases, Options(study.Params))
		if err != nil {
			return analysis.Result{}, err
		}
		summarise(result.Summary, comparison)
		result.Findings = comparedFindings(study, comparison)
	}
	result.Tables = tables(study, scored, comparison)
	return result, nil
}

func countHyper(c discriminant.Comparison) int {
	return analysis.Count(c.Loci, func(locus int) bool { return c.StandardizedResiduals[locus] > 0 })
}

func summarise(summary map[string]any, c discriminant.Comparison) {
	summary["compared"] = true
	summary["tested_probes"] = len(c.Probes)
	summary["loci"] = len(c.Loci)
	summary["hyper"] = countHyper(c)
	summary["hypo"] = len(c.Loci) - countHyper(c)
	summary["discordant_dropped"] = c.Discordant
	summary["line_intercept"] = c.Line.Intercept
	summary["line_slope"] = c.Line.Slope
	summary["null_mean"] = c.Null.Mu
	summary["null_sd"] = c.Null.Sigma
	summary["hyper_threshold"] = analysis.OrNull(c.HyperThreshold)
	summary["hypo_threshold"] = analysis.OrNull(c.HypoThreshold)
}
