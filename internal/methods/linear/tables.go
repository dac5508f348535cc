package linear

import (
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

const weightsTable = "weights"

var aboutScores = analysis.AboutProbes(
	analysis.Explain("baseline_mean", "The plain mean of the log2 ratios in the baseline class."),
	analysis.Explain("case_mean", "The plain mean of the log2 ratios in the case class."),
	analysis.Explain(analysis.MeansGroup, "The plain mean of the log2 ratios, for each value of the factor."),
	analysis.Explain("difference", "Case less baseline in log2, or for a trend the change for each unit of its column, "+
		"once blocks, covariates and weights are allowed for."),
	analysis.Explain("direction", "hyper if the case class is the more methylated or methylation rises with the trend, and else hypo."),
	analysis.Explain("t", "The difference over its standard error, which is steadied by those of all probes."),
	analysis.Explain("f", "The variance between the factor's values over that within them, which is steadied by those of all probes."),
	analysis.Explain("p_value", "The chance of so strong a statistic if there were no effect. It is missing if too few samples have a value."),
	analysis.AboutQValue,
)

var tableInfo = []analysis.TableInfo{{
	Name: analysis.ScoresTable, Description: "Every probe, with its effect, its moderated statistic and its q-value.",
	Columns: aboutScores,
}, {
	Name: analysis.LociTable, Description: "The probes with a q-value up to fdr, best first.", Main: true,
	Columns: append(slices.Clone(aboutScores), analysis.AboutRank),
}, {
	Name: weightsTable, Description: "How much each sample counted.",
	Columns: []analysis.ColumnInfo{
		analysis.Explain("sample", "The sample's name. Samples that count as one are joined by +."),
		analysis.Explain("weight", "Its precision, relative to a typical sample's: at 0.25 it is twice as noisy. Without sample_weights it is 1."),
	},
}}

func (o outcome) tables(probes experiment.Probes) []table.Table {
	effects := analysis.Effects{Means: o.means, Coefficients: o.Coefficients, Statistics: o.Statistics}
	scores := table.Table{Name: analysis.ScoresTable, Columns: slices.Concat(probes.Columns(), effects.Columns(o.design), []table.Column{
		{Name: "p_value", Values: table.Numbers(o.PValues)},
		{Name: "q_value", Values: table.Numbers(o.qValues)},
	})}
	loci := table.Table{Name: analysis.LociTable, Columns: append(scores.Pick(o.loci).Columns, analysis.Ranks(len(o.loci)))}

	weights := o.weights
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(o.design.Units))
	}
	return []table.Table{scores, loci, {Name: weightsTable, Columns: []table.Column{
		table.Of("sample", o.design.Units, func(unit design.Unit) string { return unit.Name }),
		{Name: "weight", Values: table.Numbers(weights)},
	}}}
}

func (o outcome) tested() int {
	return analysis.Count(o.PValues, func(p float64) bool { return !math.IsNaN(p) })
}

// hyper counts the loci whose difference or slope is positive.
func (o outcome) hyper() int {
	return analysis.Count(o.loci, func(probe int) bool { return o.Coefficients[0][probe] > 0 })
}

func (o outcome) summary() map[string]any {
	summary := map[string]any{
		"probes":        len(o.PValues),
		"tested_probes": o.tested(),
		"samples":       len(o.design.Samples),
		"loci":          len(o.loci),
		"residual_df":   o.design.DF(),
		"prior_df":      analysis.OrNull(o.PriorDF),
	}
	if o.design.Kind != design.Factor {
		summary["hyper"] = o.hyper()
		summary["hypo"] = len(o.loci) - o.hyper()
	}
	return summary
}
