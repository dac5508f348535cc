package analysis

import (
	"cmp"
	"fmt"
	"math"

	"dmh/internal/experiment"
	"dmh/internal/figure"
)

// HeatmapCaption ends the caption of a heatmap of findings.
const HeatmapCaption = "Vermilion is more methylated and blue less. Rows and columns are clustered by average linkage on Euclidean " +
	"distance, except that samples tested for a trend stand in its order. The top bar shows each sample's group. " +
	"The rows were chosen because they differ between the groups, so their separation here is not further evidence."

// HeatmapTitle says how many of some findings these rows are.
func (r Rows) HeatmapTitle(findings string) string {
	if r.Len() < r.Total {
		return fmt.Sprintf("The best %d of %d %s", r.Len(), r.Total, findings)
	}
	return fmt.Sprintf("All %s (%d)", findings, r.Total)
}

// NamesWithGenes returns a column of names, each with its row's genes.
func (r Rows) NamesWithGenes(column string) []string {
	names := make([]string, r.Len())
	for row := range names {
		names[row] = figure.WithGene(r.Text(column, row), r.Text(experiment.ColumnGene, row))
	}
	return names
}

// TestTable is a table with a test in each row: the columns p_value and q_value, and either
// difference or, for a factor, a group of means.
type TestTable struct {
	Name string

	// Unit is the column that names a row, which is also the word for one: "probe" or "island".
	Unit string

	// Means is the group of columns that a factor has.
	Means string

	// Applies reports whether a job has the table. If nil, every job has.
	Applies func(job *Finished) bool
}

// Figures returns a volcano plot, and a plot along the genome.
func (t TestTable) Figures() []Figure {
	marks := "Coloured points have a q-value within the chosen false discovery rate, and the best are named. " +
		"Darker grey means more overlapping points."
	return []Figure{{
		Name: "volcano", Title: "Volcano plot", Draw: t.drawVolcano, Applies: t.Applies,
		Caption: "The significance of each " + t.Unit + " against the size of its effect. " + marks,
	}, {
		Name: "genome", Title: "Significance along the genome", Draw: t.drawGenome,
		Applies: func(job *Finished) bool { return job.MayHaveCoordinates() && (t.Applies == nil || t.Applies(job)) },
		Caption: "The significance of each " + t.Unit + " against its place on the genome. " + marks,
	}}
}

// CoordinatesKey is where a summary keeps [Study.HasCoordinates], so that a figure along the
// genome is offered only if there is one to draw.
const CoordinatesKey = "has_coordinates"

// HasCoordinates reports whether any probe has a place on the genome.
func (s *Study) HasCoordinates() bool {
	probes := s.Data.Probes
	for row, start := range probes.Start {
		if probes.Chrom != nil && probes.Chrom[row] != "" && !math.IsNaN(start) {
			return true
		}
	}
	return false
}

// MayHaveCoordinates is false only if the summary says that no probe has any.
func (f *Finished) MayHaveCoordinates() bool {
	return f.Summary[CoordinatesKey] != false
}

func (t TestTable) drawVolcano(s *Source, _ string) []figure.Panel {
	tests := t.read(s)
	if s.Failed() {
		return nil
	}
	return []figure.Panel{tests.Volcano(testTitle(s))}
}

func (t TestTable) drawGenome(s *Source, _ string) []figure.Panel {
	places := s.Select(t.Name, experiment.ColumnChrom, experiment.ColumnStart)
	genome := figure.NewGenome(places.Texts(experiment.ColumnChrom), places.Numbers(experiment.ColumnStart))
	s.Need(!genome.Empty(), "no tested "+t.Unit+" has coordinates")
	tests := t.read(s)
	if s.Failed() {
		return nil
	}
	return []figure.Panel{tests.AlongGenome(testTitle(s), genome)}
}

func (t TestTable) read(s *Source) figure.Tests {
	rows := s.Select(t.Name, t.Unit, experiment.ColumnGene, "p_value", AboutQValue.Name, "difference", t.Means)
	s.Need(rows.Len() > 0, "the job tested no "+t.Unit)
	tests := figure.Tests{
		PValues: rows.Numbers("p_value"),
		Effects: rows.Numbers("difference"),
		Called:  AtMost(rows.Numbers(AboutQValue.Name), s.FDR()),
		Name: func(row int) string {
			return cmp.Or(figure.FirstGenes(rows.Text(experiment.ColumnGene, row), 1), rows.Text(t.Unit, row))
		},
	}
	trend := figure.Plain(s.Params.Text(TrendParam))
	switch {
	case s.Params.Text(FactorParam) != "":
		tests.Effects = spans(rows.Group(t.Means), rows.Len())
		tests.Effect = "highest less lowest group mean (log2)"
	case trend != "":
		tests.Effect = "change in log2 ratio for each unit of " + trend
		tests.Where = "as " + trend + " rises"
	default:
		tests.Effect = "difference in log2 ratio"
		tests.Where = "in " + figure.Plain(s.CaseClass)
	}
	return tests
}

func testTitle(s *Source) string {
	switch {
	case s.Params.Text(FactorParam) != "":
		return "Differences by " + figure.Plain(s.Params.Text(FactorParam))
	case s.Params.Text(TrendParam) != "":
		return "Trend with " + figure.Plain(s.Params.Text(TrendParam))
	}
	return figure.Plain(s.CaseClass) + " against " + figure.Plain(s.BaselineClass)
}

// spans returns each row's greatest value less its least, over the columns that have one.
func spans(columns [][]float64, rows int) []float64 {
	result := make([]float64, rows)
	for row := range result {
		low := math.Inf(1)
		high := math.Inf(-1)
		for _, column := range columns {
			if !math.IsNaN(column[row]) {
				low = min(low, column[row])
				high = max(high, column[row])
			}
		}
		result[row] = high - low
	}
	return result
}
