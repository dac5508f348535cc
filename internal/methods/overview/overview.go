// Package overview is the method "overview": a look at the samples before any test.
package overview

import (
	"context"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

// Method returns the descriptor.
func Method() analysis.Method {
	return analysis.Method{
		Name:  "overview",
		Title: "Overview",
		Description: "A look at the samples before any test: principal components, correlations and clustering, " +
			"the sheet's columns that go with them, and the normalised ratios. It needs no classes.",
		Params: []analysis.Param{
			analysis.ExcludeParam, analysis.NormalizationParam, analysis.BackgroundParam, analysis.OffsetParam, analysis.ScoreFlaggedParam,
		},
		Tables:    tableInfo,
		Figures:   figures(),
		FirstLook: true,
		Resolve:   analysis.ResolveRatios,
		Analyse:   analyse,
	}
}

// outcome is what the method computes.
type outcome struct {
	// samples are those with a usable spot. They are in the order of their names, so that no result
	// depends on that of the upload.
	samples []experiment.Sample

	components   components
	correlations [][]float64
	clustered    []int // the samples, in the order of the tree's leaves
	associations []association
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	ratios, err := study.Ratios(ctx, progress.Part(0, 0.6))
	if err != nil {
		return analysis.Result{}, err
	}
	usable := analysis.Where(ratios, analysis.HasValues)
	if usable == nil {
		usable = table.Indices(len(ratios)) // The findings then say that there is nothing to compare.
	}
	byName := experiment.ByName(study.Samples, usable)
	columns := table.Pick(ratios, byName)

	o := outcome{samples: table.Pick(study.Samples, byName)}
	o.components, err = principalComponents(ctx, columns)
	if err != nil {
		return analysis.Result{}, err
	}
	progress(0.8)
	o.correlations, err = correlations(ctx, columns)
	if err != nil {
		return analysis.Result{}, err
	}
	o.clustered = cluster(o.correlations)
	o.associations = associate(o.samples, o.components.scores)

	return analysis.Result{
		Summary: map[string]any{
			"probes":           len(study.Data.Probes.Names),
			"samples":          len(o.samples),
			"component_probes": o.components.probes,
			"components":       len(o.components.shares),
			sharesKey:          o.components.shares,
		},
		Warnings: study.OffsetWarnings(ratios),
		Tables:   []table.Table{ratiosTable(study, ratios), o.componentsTable(), o.correlationsTable(), o.associationsTable()},
		Findings: o.findings(),
		Methods:  o.prose(study),
	}, nil
}
