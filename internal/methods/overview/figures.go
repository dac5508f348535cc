package overview

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/figure"
	"dmh/internal/table"
)

func figures() []analysis.Figure {
	hasComponents := func(job *analysis.Finished) bool { return job.Number("components") > 0 }
	return []analysis.Figure{{
		Name: "components", Title: "Principal components", Subject: analysis.OfColumn, Draw: drawComponents, Applies: hasComponents,
		Caption: "The samples on the first two principal components of their normalised log2 ratios, coloured by one column of the " +
			"sample sheet. Samples that lie close together are alike. Those farthest from the centre are named.",
	}, {
		Name: "correlations", Title: "Correlations between samples", Draw: drawCorrelations, Applies: hasComponents,
		Caption: "Pearson's correlation between the normalised log2 ratios of each two samples, clustered by average linkage. " +
			"The top bar shows each sample's class, and the diagonal is left blank. A pale cross is a sample unlike the rest, " +
			"and a lone dark cell may be one sample under two names.",
	}, {
		Name: "densities", Title: "Ratios before and after normalisation", Draw: drawDensities,
		Caption: "The density of each sample's log2 ratios. After normalisation the peaks should coincide. " +
			"A curve that stays wider than the rest is a noisy sample.",
	}}
}

// classesOf keeps some named samples, in that order. A table lacks those with no usable spot.
func classesOf(classes figure.Classes, names []string) figure.Classes {
	return classes.Pick(analysis.RowsOf(names, classes.Samples))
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
	y := components.Numbers(componentName(1))
	s.Need(x != nil, "there are no two samples that differ")
	if s.Failed() {
		return nil
	}
	if y == nil {
		y = make([]float64, len(x))
	}

	title := "Samples"
	if column != "" {
		title += " by " + figure.Plain(column)
	}
	p := figure.NewPanel(title, axisLabel(s, 0), axisLabel(s, 1))
	classes := classesOf(s.ClassesBy(column), components.Texts("sample"))
	classes.Scatter(p, x, y)
	outwards := farthestFirst(x, y)
	p.Callouts(table.Pick(x, outwards), table.Pick(y, outwards), table.Pick(classes.Samples, outwards))
	return []figure.Panel{p}
}

// farthestFirst orders points by their distance from the origin, so that outliers are named before the rest.
func farthestFirst(x, y []float64) []int {
	order := table.Indices(len(x))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Hypot(x[b], y[b]), math.Hypot(x[a], y[a])) })
	return order
}

// defaultColumn is the class, or else the column that best explains a component, if there is one.
func defaultColumn(s *analysis.Source, columns []string) string {
	if slices.Contains(columns, design.ClassColumn) {
		return design.ClassColumn
	}
	return s.Top(associationsName, 1).Text("column", 0)
}

func axisLabel(s *analysis.Source, component int) string {
	shares, _ := s.Summary[sharesKey].([]any)
	share := 0.0
	if component < len(shares) {
		share, _ = shares[component].(float64)
	}
	return fmt.Sprintf("component %d (%.0f%% of the variance)", component+1, 100*share)
}

func drawCorrelations(s *analysis.Source, _ string) []figure.Panel {
	stored := s.Read(correlationsName)
	if s.Failed() {
		return nil
	}
	// Clustering the samples in the order of their names gives the tree that the table is ordered by.
	names := slices.Sorted(slices.Values(stored.Texts("sample")))
	classes := classesOf(s.Classes(), names)

	rows := analysis.RowsOf(names, stored.Texts("sample"))
	matrix := figure.Correlations{Title: "Correlations between samples", Classes: classes}
	for _, name := range names {
		matrix.Values = append(matrix.Values, table.Pick(table.Floats(stored.Values(analysis.SamplesGroup, name)), rows))
	}
	return []figure.Panel{matrix.Panel()}
}
