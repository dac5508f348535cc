package quantile

import (
	"slices"

	"dmh/internal/analysis"
)

// The tables that only this method has.
const (
	effectsTable      = "effects"
	differentialTable = "differential"
)

var aboutProbeCount = analysis.Explain("probes", "The number of the island's probes that have values.")

var aboutScores = analysis.AboutIslands(
	aboutProbeCount,
	analysis.Explain("samples", "The number of samples that have values there."),
	analysis.ColumnInfo{Name: "status", Description: "ok, or why the island could not be fitted.", Technical: true},
	analysis.ColumnInfo{Name: "objective", Description: "The loss that the fit minimises.", Technical: true},
	analysis.Explain("score", "The paper's score: the number of samples with a significant effect."),
	analysis.Explain("level", "The island's mean log2 ratio, once each sample is centred."),
	analysis.Explain("z", "How far that level stands out among islands of like size."),
	analysis.AboutQValue,
)

var tableInfo = []analysis.TableInfo{{
	Name: analysis.ScoresTable, Description: "Every island, with the paper's score and the calibrated z and q-value, or the reason why it has none.",
	Columns: aboutScores,
}, {
	Name: effectsTable, Description: "The effect of each sample on each fitted island, with its standard error and p-value.",
	Columns: analysis.AboutIslands(
		analysis.Explain("sample", "The sample."),
		analysis.Explain("effect", "The quantile of the sample's log2 ratios, once each probe's own effect is taken out."),
		analysis.Explain("std_error", "The effect's standard error."),
		analysis.Explain("p_value", "The p-value of the test that the effect is 0."),
	),
}, {
	Name: analysis.LociTable, Description: "The called islands over all samples, best first.", Main: true,
	Columns: slices.Concat(aboutScores, []analysis.ColumnInfo{
		analysis.Explain("direction", "hyper if the island is more methylated than others, and hypo if it is less."),
		analysis.AboutRank,
	}),
}, {
	Name: differentialTable, Description: "The fitted islands compared between the two classes, best first.", Main: true,
	Columns: slices.Concat(analysis.AboutIslands(aboutProbeCount), analysis.AboutClasses, []analysis.ColumnInfo{
		analysis.Explain("t", "The moderated t statistic of the difference."),
		analysis.Explain("p_value", "Its two-sided p-value."),
		analysis.AboutQValue,
	}),
}}
