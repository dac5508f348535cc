// Package probewise holds what the methods that compare two classes probe by probe have
// in common: their parameters, the shape of their tables, and two figures.
package probewise

import (
	"errors"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// Params puts the parameters of every such method before a method's own.
func Params(own ...analysis.Param) []analysis.Param {
	return append([]analysis.Param{
		analysis.BaselineParam, analysis.CaseParam, analysis.ExcludeParam,
		analysis.BackgroundParam, analysis.OffsetParam, analysis.NormalizationParam, analysis.ScoreFlaggedParam,
	}, own...)
}

// Resolve settles those parameters, for a method that needs minSize samples in each class.
func Resolve(outline experiment.Outline, params analysis.Params, minSize int) error {
	return errors.Join(
		analysis.ResolveRatios(outline, params),
		analysis.ResolveComparison(outline.Samples, params, minSize),
	)
}

// ByStrength orders probes by the size of a statistic.
func ByStrength(probes []int, names []string, statistic func(probe int) float64) []int {
	return analysis.BestFirst(probes, func(probe int) (float64, string) {
		return math.Abs(statistic(probe)), names[probe]
	})
}

// Outcome is what such a method computes.
type Outcome struct {
	Summaries []stats.TwoSample // of each probe
	Scores    []table.Column    // the method's own statistics of each probe
	Cutoffs   []table.Column
	Loci      []int // best first
}

// Tested counts the probes with enough values to be compared.
func (o Outcome) Tested() int {
	return analysis.Count(o.Summaries, stats.TwoSample.Testable)
}

// Hyper counts the loci that are more methylated in the case class.
func (o Outcome) Hyper() int {
	return analysis.Count(o.Loci, func(probe int) bool { return o.Summaries[probe].Difference() > 0 })
}

// Result has the summary and the tables scores, cutoffs and loci.
func (o Outcome) Result(study *analysis.Study) analysis.Result {
	scores := table.Table{
		Name:    analysis.ScoresTable,
		Columns: slices.Concat(study.Data.Probes.Columns(), analysis.ClassColumns(o.Summaries), o.Scores),
	}
	return analysis.Result{
		Summary: map[string]any{
			"probes":        len(o.Summaries),
			"tested_probes": o.Tested(),
			"samples":       len(study.Samples),
			"loci":          len(o.Loci),
			"hyper":         o.Hyper(),
			"hypo":          len(o.Loci) - o.Hyper(),
		},
		Tables: []table.Table{
			scores,
			{Name: analysis.CutoffsTable, Columns: o.Cutoffs},
			{Name: analysis.LociTable, Columns: append(scores.Pick(o.Loci).Columns, analysis.Ranks(len(o.Loci)))},
		},
	}
}

// AboutScores explains the table scores, given the method's own columns.
func AboutScores(own ...analysis.ColumnInfo) []analysis.ColumnInfo {
	return analysis.AboutProbes(slices.Concat(analysis.AboutClasses, own)...)
}

// AboutLoci explains the table loci, likewise.
func AboutLoci(own ...analysis.ColumnInfo) []analysis.ColumnInfo {
	return append(AboutScores(own...), analysis.AboutRank)
}
