package sam

import (
	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/methods/sam/significance"
	"dmh/internal/table"
)

var aboutScores = []analysis.ColumnInfo{
	analysis.Explain("d", "The difference over its standard error, to which a constant is added to steady it."),
	analysis.Explain("expected", "The d to expect at this probe's rank if the classes did not differ."),
	analysis.AboutQValue,
}

var tableInfo = []analysis.TableInfo{{
	Name: analysis.ScoresTable, Description: "Every probe, with its class means, its d, the d expected at its rank, and its q-value.",
	Columns: probewise.AboutScores(aboutScores...),
}, {
	Name: analysis.CutoffsTable, Description: "For each Δ, its cut points, the probes called and the median false discovery rate.",
	Columns: []analysis.ColumnInfo{
		analysis.Explain("delta", "How far d must lie from the d that is expected."),
		analysis.Explain("cut_low", "The d at and below which probes are called."),
		analysis.Explain("cut_high", "The d at and above which probes are called."),
		analysis.Explain("called", "The number of probes that are called."),
		analysis.Explain("false_calls", "The number of them that is expected to be false."),
		analysis.Explain("fdr", "The false calls as a share of the calls."),
	},
}, {
	Name: analysis.LociTable, Description: "The probes with a q-value up to fdr, best first.", Main: true,
	Columns: probewise.AboutLoci(aboutScores...),
}}

func scoreColumns(test significance.Result) []table.Column {
	return []table.Column{
		{Name: "d", Values: table.Numbers(test.D)},
		{Name: "expected", Values: table.Numbers(test.Expected)},
		{Name: "q_value", Values: table.Numbers(test.QValues)},
	}
}

func cutoffColumns(cutoffs []significance.Cutoff) []table.Column {
	return []table.Column{
		table.Of("delta", cutoffs, func(c significance.Cutoff) float64 { return c.Delta }),
		table.Of("cut_low", cutoffs, func(c significance.Cutoff) float64 { return c.Low }),
		table.Of("cut_high", cutoffs, func(c significance.Cutoff) float64 { return c.High }),
		table.Of("called", cutoffs, func(c significance.Cutoff) float64 { return float64(c.Called) }),
		table.Of("false_calls", cutoffs, func(c significance.Cutoff) float64 { return c.False }),
		table.Of("fdr", cutoffs, significance.Cutoff.FDR),
	}
}
