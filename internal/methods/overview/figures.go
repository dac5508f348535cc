package overview

import (
	"fmt"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/table"
)

const (
	// namedSamples is the most whose names are written beside their points.
	namedSamples = 40

	// fewNumbers is the most distinct numbers that are coloured like categories, not by a scale.
	fewNumbers = 5
)

func figures() []analysis.Figure {
	hasComponents := func(job *analysis.Finished) bool { return job.Number("components") > 0 }
	return []analysis.Figure{{
		Name: "components", Title: "Principal components", Subject: analysis.OfColumn, Draw: drawComponents, Applies: hasComponents,
		Caption: "Each point is a sample, and samples that lie close are alike. Colours show one column of the sample sheet. " +
			"If samples gather by batch and not by class, the batch matters more.",
	}, {
		Name: "correlations", Title: "Correlations between samples", Draw: drawCorrelations, Applies: hasComponents,
		Caption: "Samples are clustered by average linkage. A row and a column of low correlations are a sample unlike the rest, " +
			"and a lone high one may be one sample under two names.",
	}, {
		Name: "densities", Title: "Ratios before and after normalisation", Draw: drawDensities,
		Caption: "Each curve is one sample's log2 ratios. After normalisation the peaks should coincide. " +
			"A curve that stays wider than the rest is a noisy sample.",
	}}
}

func drawComponents(s *analysis.Source, column string) []figure.Panel {
	columns := design.Columns(s.Samples)
	if column != "" {
		s.Choose(analysis.OfColumn, column, columns)
	} else {
		column = defaultColumn(s, columns)
	}
	components := s.Read(componentsName)
	x := components.Numbers(componentName(0))
	s.Need(x != nil, "there are no two samples that differ")
	if s.Failed() {
		return nil
	}
	y := components.Numbers(componentName(1))
	if y == nil {
		y = make([]float64, len(x))
	}

	title := "Samples"
	if column != "" {
		title += " by " + figure.Plain(column)
	}
	p := figure.NewPanel(title, axisLabel(s, 0), axisLabel(s, 1))
	names := components.Texts("sample")
	colouring(s, names, column).Scatter(p, x, y)
	if len(names) <= namedSamples {
		p.Callouts(x, y, names)
	}
	return []figure.Panel{p}
}

func drawCorrelations(s *analysis.Source, _ string) []figure.Panel {
	stored := s.Read(correlationsName)
	if s.Failed() {
		return nil
	}
	// Clustering the samples in the order of their names gives the tree that the table is ordered by.
	rows := stored.Texts("sample")
	names := slices.Sorted(slices.Values(rows))
	rowOfName := analysis.RowsOf(names, rows)
	matrix := figure.Correlations{Title: "Correlations between samples", Classes: colouring(s, names, design.ClassColumn)}
	for _, name := range names {
		matrix.Values = append(matrix.Values, table.Pick(table.Floats(stored.Values(analysis.SamplesGroup, name)), rowOfName))
	}
	return []figure.Panel{matrix.Panel()}
}

// colouring colours some samples by a column of the sheet, which may be none.
func colouring(s *analysis.Source, names []string, name string) figure.Classes {
	samples := table.Pick(s.Samples, analysis.RowsOf(names, experiment.Names(s.Samples)))
	column := readColumn(samples, name)
	classes := figure.Classes{Samples: names, Of: make([]string, len(names))}
	if name != design.ClassColumn {
		classes.Title = name
	}
	if column.numbers != nil && len(column.levels) > fewNumbers {
		classes.Trend = slices.Repeat([]float64{math.NaN()}, len(names))
	}
	for i, sample := range column.samples {
		classes.Of[sample] = column.levels[column.indices[i]]
		if classes.Trend != nil {
			classes.Trend[sample] = column.numbers[i]
		}
	}
	return classes
}

// defaultColumn is the class, or else the column that best explains a component, if there is one.
func defaultColumn(s *analysis.Source, columns []string) string {
	if slices.Contains(columns, design.ClassColumn) {
		return design.ClassColumn
	}
	ranked := s.Read(associationsName).Texts("column")
	if len(ranked) == 0 {
		return ""
	}
	return ranked[0]
}

func axisLabel(s *analysis.Source, component int) string {
	shares, _ := s.Summary[sharesKey].([]any)
	share := 0.0
	if component < len(shares) {
		share, _ = shares[component].(float64)
	}
	return fmt.Sprintf("component %d (%.0f%% of the variance)", component+1, 100*share)
}
