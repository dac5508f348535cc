package sweep

import (
	"slices"

	"dmh/internal/analysis"
)

// The method's tables.
const (
	evaluationTable = "evaluation"
	rocTable        = "roc"
	ruleTable       = "rule"
	genesTable      = "genes"
)

var aboutTrial = []analysis.ColumnInfo{
	analysis.Explain("tau", "The quantile that was fitted."),
	analysis.Explain("p_cutoff", "The p-value under which a sample counts towards an island's score."),
}

var aboutMeasures = []analysis.ColumnInfo{
	analysis.Explain("auc", "The chance that a methylated gene outscores an unmethylated one. Guessing gives 0.5."),
	analysis.Explain("mean_diff", "The mean score of the methylated genes less that of the unmethylated ones."),
	analysis.Explain("t_stat", "Welch's t statistic of that difference."),
}

var tableInfo = []analysis.TableInfo{{
	Name: evaluationTable, Description: "AUC, mean difference and t statistic of the score, for each quantile and cut-off.", Main: true,
	Columns: slices.Concat(aboutTrial, aboutMeasures),
}, {
	Name: rocTable, Description: "The ROC curve of each quantile and cut-off.",
	Columns: slices.Concat(aboutTrial, []analysis.ColumnInfo{
		analysis.Explain("threshold", "The score from which a gene is called."),
		analysis.Explain("tpr", "The share of the methylated genes that is called."),
		analysis.Explain("fpr", "The share of the unmethylated genes that is called."),
	}),
}, {
	Name: ruleTable, Main: true,
	Description: "The same measures for the fixed rule: the samples in which a share of the probes have a log ratio above 1.5.",
	Columns: append([]analysis.ColumnInfo{
		analysis.Explain("probe_share", "The share of an island's probes that must be above 1.5 for a sample to count."),
	}, aboutMeasures...),
}, {
	Name: genesTable, Description: "Each name that was given, with the number of islands that it matched.",
	Columns: []analysis.ColumnInfo{
		analysis.Explain("name", "The gene or island, as it was given."),
		analysis.Explain("list", "The list that it was given in."),
		analysis.Explain("islands", "The number of islands that it matched."),
	},
}}
