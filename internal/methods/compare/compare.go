// Package compare is the method "compare": the published methods side by side, with the
// evidence for each one's list.
package compare

import (
	"context"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/experiment"
	"dmh/internal/methods/mlda"
	"dmh/internal/methods/pam"
	"dmh/internal/methods/pam/centroids"
	"dmh/internal/methods/ratio"
	"dmh/internal/methods/sam"
)

var bootstrapsParam = analysis.Param{
	Name: "bootstraps", Type: analysis.Integer, Default: 500.0, Min: new(10.0), Max: new(100_000.0), Advanced: true,
	Description: "The resamples behind the misclassification and the stability.",
}

// Method returns the descriptor.
func Method() analysis.Method {
	own := []analysis.Param{
		analysis.BlocksParam, bootstrapsParam, analysis.SeedParam, analysis.FDRParam, sam.PermutationsParam, pam.FoldsParam, ratio.ThresholdParam,
	}
	return analysis.Method{
		Name:  "compare",
		Title: "Comparison of methods",
		Description: "MLDA, SAM, PAM and the fixed rule side by side, with the evidence for each list. " +
			"MLDA takes part where the experiment is of digested and undigested intensities.",
		Params:          probewise.Params(slices.Concat(own, mlda.PaperParams)...),
		Tables:          tableInfo,
		Figures:         figures(),
		DropsBystanders: true,
		Resolve:         resolve,
		Analyse:         analyse,
	}
}

func resolve(outline experiment.Outline, params analysis.Params) error {
	// PAM asks the most of the classes.
	if err := pam.Resolve(outline, params); err != nil {
		return err
	}
	return probewise.ResolveBlocks(outline.Samples, params)
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	classes, ratios, err := probewise.Ratios(ctx, study, centroids.MinClassSize, progress.Part(0, 0.025))
	if err != nil {
		return analysis.Result{}, err
	}
	contenders, err := enterContenders(ctx, study, classes, ratios, progress.Part(0.025, 0.05))
	if err != nil {
		return analysis.Result{}, err
	}
	result := analysis.Result{Summary: map[string]any{"probes": len(study.Data.Probes.Names), "samples": len(classes.Samples)}}
	result.Warnings = study.OffsetWarnings(ratios.Columns)
	share := 0.45 / float64(len(contenders))
	for i, c := range contenders {
		from := 0.05 + float64(i)*share
		if err := c.measure(ctx, progress.Part(from, from+share)); err != nil {
			return analysis.Result{}, err
		}
		result.Summary[c.name+"_loci"] = analysis.OrNull(c.lociCount())
		result.Warnings = append(result.Warnings, c.warnings()...)
	}

	var checked scrutiny
	if first := contenders[0]; first.name == mldaName && first.failure == nil {
		checked, err = scrutinise(ctx, first, study.Params, progress.Part(0.5, 0.98))
		if err != nil {
			return analysis.Result{}, err
		}
		result.Summary["label_check"] = checked.summary()
		result.Warnings = append(result.Warnings, checked.warnings()...)
	}
	result.Tables = tables(study, classes, contenders, checked)
	result.Summary["loci"] = countCalled(contenders)
	result.Findings = findings(study, contenders, checked)
	result.Methods = prose(study, classes, contenders, checked)
	return result, nil
}
