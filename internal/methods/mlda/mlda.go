// Package mlda is the method "mlda": Methylation Linear Discriminant Analysis.
package mlda

import (
	"context"
	"errors"
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/experiment"
	"dmh/internal/methods/mlda/discriminant"
)

// Method returns the descriptor.
func Method() analysis.Method {
	return analysis.Method{
		Name:  "mlda",
		Title: "MLDA",
		Description: "Methylation Linear Discriminant Analysis (Dai et al. 2008), " +
			"for pairs of digested/undigested arrays with unmethylated controls.",
		Params: append([]analysis.Param{
			analysis.BaselineParam, analysis.CaseParam, analysis.ExcludeParam, analysis.BlocksParam, fdrParam,
			permutationsParam, analysis.SeedParam, analysis.BackgroundParam, analysis.OffsetParam, analysis.ScoreFlaggedParam,
		}, PaperParams...),
		Tables:  tableInfo,
		Figures: figures(),
		Needs:   []analysis.Need{analysis.NeedsDigestion, analysis.NeedsControls},

		FewestCompared: discriminant.MinClassSize,
		Resolve:        resolve,
		Analyse:        analyse,
	}
}

func resolve(outline experiment.Outline, params analysis.Params) error {
	if outline.Kind != experiment.Digestion {
		return fmt.Errorf("mlda needs digested and undigested intensities, and this experiment is of kind %s", outline.Kind)
	}
	if err := requireTwoArrays(outline.Samples); err != nil {
		return err
	}
	if err := analysis.ResolveBackground(outline.Kind, params); err != nil {
		return err
	}
	if err := analysis.ResolveClasses(outline.Samples, params); err != nil {
		return err
	}
	if canCompare(analysis.ComparedCohort(outline.Samples, params)) {
		return probewise.ResolveBlocks(outline.Samples, params)
	}
	if len(params.List(analysis.BlocksParam)) > 0 {
		return fmt.Errorf("blocks serve only to compare two classes of at least %d samples each, and this job has none", discriminant.MinClassSize)
	}
	params.Set(analysis.BlocksParam, []string{})
	return nil
}

func requireTwoArrays(samples []experiment.Sample) error {
	var faults []error
	for _, sample := range samples {
		faults = append(faults, discriminant.CheckArrays(sample.Name, len(sample.Arrays)))
	}
	return errors.Join(faults...)
}

func canCompare(c analysis.Cohort) bool {
	return min(len(c.Baseline), len(c.Cases)) >= discriminant.MinClassSize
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
		Methods:  ScoringProse(study.Params),
	}

	if !canCompare(study.Cohort) {
		result.Warnings = append(result.Warnings, tooFewWarning(study.Cohort))
		result.Findings = scoredFindings(study)
		result.Tables = tables(study, scored, listing{})
		return result, nil
	}

	classes, err := probewise.LineUp(study)
	if err != nil {
		return analysis.Result{}, err
	}
	loci, err := listLoci(ctx, study, classes, scored)
	if err != nil {
		return analysis.Result{}, err
	}
	summarise(result.Summary, loci)
	result.Findings = comparedFindings(study, loci)
	result.Methods = analysis.Paragraph(result.Methods, OutliersProse(study.Params), qValuesProse(study.Params, loci), classes.BlocksProse())
	result.Tables = tables(study, scored, loci)
	return result, nil
}

func summarise(summary map[string]any, c listing) {
	summary["compared"] = true
	summary["tested_probes"] = len(c.Probes)
	summary["loci"] = len(c.Loci)
	summary["hyper"] = c.hyper()
	summary["hypo"] = len(c.Loci) - c.hyper()
	summary["loci_before_fdr"] = c.paperLoci
	summary["discordant_dropped"] = c.Discordant
	summary["line_intercept"] = c.Line.Intercept
	summary["line_slope"] = c.Line.Slope
	summary["null_mean"] = c.Null.Mu
	summary["null_sd"] = c.Null.Sigma
	summary["hyper_threshold"] = analysis.OrNull(c.HyperThreshold)
	summary["hypo_threshold"] = analysis.OrNull(c.HypoThreshold)
}
