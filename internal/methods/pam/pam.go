// Package pam is the method "pam": Prediction Analysis of Microarrays.
package pam

import (
	"context"
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/experiment"
	"dmh/internal/methods/pam/centroids"
)

// FoldsParam sets the cross-validation.
var FoldsParam = analysis.Param{
	Name: "folds", Type: analysis.Integer, Min: new(2.0), Max: new(1000.0), Advanced: true,
	Description: "The folds of the cross-validation. Defaults to the size of the smaller class, up to 10.",
}

// Method returns the descriptor.
func Method() analysis.Method {
	return analysis.Method{
		Name:            "pam",
		Title:           "PAM",
		Description:     "Prediction Analysis of Microarrays (Tibshirani et al. 2002): the fewest probes that tell two classes apart.",
		Params:          probewise.Params(FoldsParam, analysis.SeedParam),
		Tables:          tableInfo,
		Figures:         figures(),
		DropsBystanders: true,
		Resolve:         Resolve,
		Analyse:         analyse,
	}
}

// Resolve settles the classes, the ratios and the folds.
func Resolve(outline experiment.Outline, params analysis.Params) error {
	if err := probewise.Resolve(outline, params, centroids.MinClassSize); err != nil {
		return err
	}
	cohort := analysis.ComparedCohort(outline.Samples, params)
	params.SetDefault(FoldsParam, min(len(cohort.Baseline), len(cohort.Cases), centroids.MaxDefaultFolds))
	if folds := params.Int(FoldsParam); folds > len(cohort.Samples) {
		return fmt.Errorf("folds is %d, and there are only %d samples to deal into them", folds, len(cohort.Samples))
	}
	return nil
}

// Options reads the parameters of the classifier.
func Options(params analysis.Params) centroids.Options {
	return centroids.Options{Folds: params.Int(FoldsParam), Seed: params.Seed()}
}

// Loci returns the probes that survive the chosen threshold, best first.
func Loci(fit centroids.Result, names []string) []int {
	return probewise.ByStrength(fit.Loci, names, func(probe int) float64 { return fit.D[probe] })
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	_, data, err := probewise.Ratios(ctx, study, centroids.MinClassSize, progress.Part(0, 0.1))
	if err != nil {
		return analysis.Result{}, err
	}
	opts := Options(study.Params)
	fit, err := centroids.Run(ctx, data, opts, progress.Part(0.1, 0.2).Ticker(opts.Folds))
	if err != nil {
		return analysis.Result{}, err
	}
	folds := opts.Folds * centroids.Dealings(len(data.Labels))
	nested, err := fit.NestedErrors(ctx, data, opts, progress.Part(0.2, 0.95).Ticker(folds))
	if err != nil {
		return analysis.Result{}, err
	}

	misclassified := misclassification(nested)
	outcome := probewise.Outcome{
		Summaries: fit.Summaries,
		Scores:    scoreColumns(fit),
		Cutoffs:   cutoffColumns(fit),
		Loci:      Loci(fit, study.Data.Probes.Names),
	}
	result := outcome.Result(study)
	result.Summary["s0"] = fit.S0
	result.Summary["threshold"] = fit.Path[fit.Chosen].Threshold
	result.Summary["cv_errors"] = misclassified.usual()
	result.Findings = findings(study, outcome, misclassified, len(data.Labels))
	result.Warnings = append(study.OffsetWarnings(data.Columns), warnings(misclassified.usual(), len(data.Labels))...)
	result.Methods = analysis.Paragraph(study.RatiosProse(), Prose(study.Params), nestedProse)
	return result, nil
}
