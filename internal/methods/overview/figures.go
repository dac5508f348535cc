package overview

import (
	"fmt"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/figure"
	"dmh/internal/table"
)

// namedSamples is the most whose names fit beside their points.
const namedSamples = 24

func figures() []analysis.Figure {
	hasComponents := func(job *analysis.Finished) bool { return job.Number("components") > 0 }
	return []analysis.Figure{{
		Name: "components", Title: "Principal components", Subject: analysis.OfColumn, Draw: drawComponents, Applies: hasComponents,
		Caption: "Each point is a sample, and samples that lie close are alike. Colours show one column of the sample sheet. " +
			"If samples gather by batch and not by class, the batch matters more.",
	}, {
		Name: "correlations", Title: "Correlations between samples", Draw: drawCorrelations, Applies: hasComponents,
		Caption: "Darker is more alike. Samples are clustered by average linkage. A pale cross is a sample unlike the rest, " +
			"and a lone dark cell may be one sample under two names.",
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
	for _, group := range colourGroups(samplesNamed(s, names), column) {
		p.Marks(group.label, table.Pick(x, group.samples), table.Pick(y, group.samples), group.colour, group.shape)
	}
	width := slices.Max(x) - slices.Min(x)
	if len(names) <= namedSamples {
		for i, name := range names {
			p.Note(x[i]+width/70, y[i], figure.Plain(name))
		}
	}
	p.X.Min -= width / 25
	p.X.Max += width / 25
	return []figure.Panel{p}
}

// defaultColumn is the class, or else the column that best explains a component, if there is one.
func defaultColumn(s *analysis.Source, columns []string) string {
	if slices.Contains(columns, "class") {
		return "class"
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
