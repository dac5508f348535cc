package quantile

import (
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
)

// The tables that only this method has.
const (
	effectsTable      = "effects"
	callsTable        = "calls"
	differentialTable = "differential"
	copyNumberTable   = "copy_number"
)

var aboutProbeCount = analysis.Explain("probes", "The number of the island's probes that have values.")

var aboutScores = analysis.AboutIslands(
	aboutProbeCount,
	analysis.ColumnInfo{Name: "samples", Description: "The number of samples that have values there.", Technical: true},
	analysis.ColumnInfo{Name: "status", Description: "ok, or why the island could not be fitted.", Technical: true},
	analysis.ColumnInfo{Name: "objective", Description: "The loss that the fit minimises.", Technical: true},
	analysis.Explain("score", "The paper's score: the number of samples with a significant effect. It grows with the island's size."),
	analysis.Explain("level", "The island's mean log2 ratio, once each sample is centred."),
	analysis.ColumnInfo{
		Name: "spread", Technical: true,
		Description: "How far the same samples stand out on the island's probes, in standard deviations of unmethylated islands of its size.",
	},
	analysis.Explain("z", "How far the island stands out among those of its size, by all the evidence together. Larger is stronger."),
	analysis.AboutQValue,
)

var aboutLoci = slices.Concat(aboutScores, []analysis.ColumnInfo{
	analysis.Explain("direction", "hyper if the island is more methylated than others, and hypo if it is less."),
	analysis.AboutRank,
	analysis.Explain("methylated_samples", "The number of samples that more likely than not have the change. The table calls names them."),
	analysis.Explain("change", "How far those samples lie from the others on the probes that respond, in log2."),
	analysis.Explain("responding", "The number of probes that respond."),
	{Name: "responding_probes", Description: "Their names, in their order along the island.", Technical: true},
})

var aboutDifferential = analysis.AboutIslands(
	aboutProbeCount,
	analysis.Explain("baseline_mean", "The island's mean centred log2 ratio in the baseline class."),
	analysis.Explain("case_mean", "The same in the case class."),
	analysis.Explain(analysis.MeansGroup, "The island's mean centred log2 ratio, for each value of the factor."),
	analysis.Explain("difference", "Case less baseline in the island's mean, or for a trend its change for each unit of the column, "+
		"once blocks, covariates and weights are allowed for."),
	analysis.Explain("direction", "hyper if the case class is the more methylated or methylation rises with the trend, and else hypo."),
	analysis.Explain("t", "The moderated t statistic of that difference."),
	analysis.Explain("f", "The moderated F statistic of the island's mean among the factor's values."),
	analysis.Explain("p_value", "The p-value of a difference in the whole island or in a part of it."),
	analysis.AboutQValue,
	analysis.ColumnInfo{
		Name: "peak_probe", Technical: true,
		Description: "The middle one of the three adjacent probes that differ the most surely, in an island of four or more.",
	},
	analysis.ColumnInfo{Name: analysis.SamplesGroup, Description: "The island's mean centred log2 ratio in each sample.", Technical: true},
)

var tableInfo = []analysis.TableInfo{{
	Name:        analysis.ScoresTable,
	Description: "Every island, with the paper's score and the calibrated z and q-value, or the reason why it has none.",
	Columns:     aboutScores,
}, {
	Name:        effectsTable,
	Description: "The effect of each sample on each fitted island, with its standard error and p-value.",
	Columns: analysis.AboutIslands(
		analysis.Explain("sample", "The sample."),
		analysis.Explain("effect", "The quantile of the sample's log2 ratios, once each probe's own effect is taken out."),
		analysis.Explain("std_error", "The effect's standard error."),
		analysis.Explain("p_value", "The p-value of the test that the effect is 0."),
	),
}, {
	Name:        analysis.LociTable,
	Description: "The islands that are methylated in some or all of the samples, best first.",
	Columns:     aboutLoci,
	Main:        true,
}, {
	Name:        callsTable,
	Description: "In which samples each of the loci is methylated.",
	Columns: analysis.AboutIslands(
		analysis.Explain(analysis.SamplesGroup, "The chance that each sample has the locus's change. It is missing where a sample has no value."),
	),
}, {
	Name:        differentialTable,
	Description: "The fitted islands, tested between two classes, among several groups or along a trend, best first.",
	Columns:     aboutDifferential,
	Main:        true,
	Leads:       true,
	Significant: true,
}, {
	Name:        copyNumberTable,
	Description: "The segments of each sample's genome, with what was subtracted from each as copy number.",
	Columns: []analysis.ColumnInfo{
		analysis.Explain("sample", "The sample."),
		analysis.Explain(experiment.ColumnChrom, "The segment's chromosome."),
		analysis.Explain(experiment.ColumnStart, "The first base of its first island."),
		analysis.Explain(experiment.ColumnEnd, "The last base of its last island."),
		analysis.Explain("islands", "The number of its islands."),
		analysis.Explain("shift", "Its level above the array's median, in log2."),
	},
}}
