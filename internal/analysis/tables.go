package analysis

import (
	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// The names of tables that several methods have.
const (
	ScoresTable  = "scores"
	CutoffsTable = "cutoffs"
	LociTable    = "loci"
)

// SamplesGroup is the group of a table's columns that has one for each sample.
const SamplesGroup = "samples"

// The directions of a change in methylation.
const (
	Hyper = "hyper"
	Hypo  = "hypo"
)

// TableInfo describes one of a method's result tables.
type TableInfo struct {
	Name        string
	Description string
	Columns     []ColumnInfo

	// Main marks a table that answers the job's question. The report shows its first rows.
	Main bool

	// Leads puts a main table before the others, in a job that has it: it is there only if
	// the job asked for it.
	Leads bool

	// Significant, if set, says that only some rows of a main table are findings: those whose
	// q_value is at most [Finished.FDR]. The report lists no others.
	Significant bool
}

// ColumnInfo explains a column, or a group of columns.
type ColumnInfo struct {
	Name        string
	Description string

	// Technical marks a column that the report leaves out.
	Technical bool
}

// Explain describes a column.
func Explain(name, description string) ColumnInfo {
	return ColumnInfo{Name: name, Description: description}
}

// AboutProbes puts the columns that every table of probes starts with before a table's own.
func AboutProbes(own ...ColumnInfo) []ColumnInfo {
	return append([]ColumnInfo{
		Explain(experiment.ColumnProbe, "The probe's name."),
		Explain(experiment.ColumnIsland, "The CpG island that the probe lies in."),
		Explain(experiment.ColumnGene, "The genes of the probe."),
		Explain(experiment.ColumnChrom, "The chromosome."),
		Explain(experiment.ColumnStart, "The probe's first base."),
		Explain(experiment.ColumnEnd, "The probe's last base."),
	}, own...)
}

// AboutIslands is [AboutProbes] for a table of islands.
func AboutIslands(own ...ColumnInfo) []ColumnInfo {
	return append([]ColumnInfo{
		Explain(experiment.ColumnIsland, "The CpG island's name."),
		Explain(experiment.ColumnGene, "The genes of the island's probes."),
		Explain(experiment.ColumnChrom, "The chromosome."),
		Explain(experiment.ColumnStart, "The first base that its probes cover."),
		Explain(experiment.ColumnEnd, "The last base that its probes cover."),
	}, own...)
}

// The explanations of columns that several methods have.
var (
	AboutRank      = Explain("rank", "The place in the list, where 1 is the best.")
	AboutDirection = Explain("direction", "hyper if the case class is the more methylated, and hypo if it is the less.")
	AboutQValue    = Explain("q_value", "The share of false loci to expect in a list that ends with this one.")

	// AboutClasses goes with [ClassColumns].
	AboutClasses = []ColumnInfo{
		Explain("baseline_mean", "The mean log2 ratio in the baseline class."),
		Explain("case_mean", "The mean log2 ratio in the case class."),
		Explain("difference", "The case mean less the baseline mean."),
		AboutDirection,
	}
)

// Direction names the sign of case − baseline, if it has one.
func Direction(difference float64) string {
	switch {
	case difference > 0:
		return Hyper
	case difference < 0:
		return Hypo
	}
	return ""
}

// Ranks numbers the rows of a table that is ordered best first.
func Ranks(rows int) table.Column {
	values := make(table.Numbers, rows)
	for i := range values {
		values[i] = float64(i + 1)
	}
	return table.Column{Name: AboutRank.Name, Values: values}
}

// ClassColumns describes two classes' values.
func ClassColumns(classes []stats.TwoSample) []table.Column {
	return []table.Column{
		table.Of("baseline_mean", classes, func(s stats.TwoSample) float64 { return s.BaselineMean }),
		table.Of("case_mean", classes, func(s stats.TwoSample) float64 { return s.CaseMean }),
		table.Of("difference", classes, stats.TwoSample.Difference),
		table.Of("direction", classes, func(s stats.TwoSample) string { return Direction(s.Difference()) }),
	}
}
