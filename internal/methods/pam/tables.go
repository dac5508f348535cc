package pam

import (
	"math"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/methods/pam/centroids"
	"dmh/internal/table"
)

var aboutScores = []analysis.ColumnInfo{
	analysis.Explain("d", "How far the case class's mean lies from the mean of all samples, in standard errors."),
	analysis.Explain("shrunken_d", "What the chosen threshold leaves of d. A probe with 0 takes no part in the classifier."),
}

var tableInfo = []analysis.TableInfo{{
	Name: analysis.ScoresTable, Description: "Every probe, with its class means, the case class's d, and what shrinkage leaves of that.",
	Columns: probewise.AboutScores(aboutScores...),
}, {
	Name: analysis.CutoffsTable, Description: "For each threshold, the probes that survive and the samples misclassified.",
	Columns: []analysis.ColumnInfo{
		analysis.Explain("threshold", "How far each d is shrunk towards 0."),
		analysis.Explain("surviving", "The number of probes that this leaves."),
		analysis.Explain("training_errors", "The samples that are misclassified by a classifier that was made from all of them."),
		analysis.Explain("cv_errors", "The samples that are misclassified by a classifier that was made without them. "+
			"The fewest of these flatter the chosen threshold; the summary has the honest count."),
		analysis.Explain("chosen", "Whether this is the threshold of the loci."),
	},
}, {
	Name: analysis.LociTable, Description: "The probes that survive the chosen threshold, best first.", Main: true,
	Columns: probewise.AboutLoci(aboutScores...),
}}

func scoreColumns(fit centroids.Result) []table.Column {
	threshold := fit.Path[fit.Chosen].Threshold
	shrink := func(d float64) float64 {
		if math.Abs(d) <= threshold {
			return 0
		}
		return d - math.Copysign(threshold, d)
	}
	return []table.Column{
		{Name: "d", Values: table.Numbers(fit.D)},
		table.Of("shrunken_d", fit.D, shrink),
	}
}

func cutoffColumns(fit centroids.Result) []table.Column {
	isChosen := make(table.Bools, len(fit.Path))
	isChosen[fit.Chosen] = true
	return []table.Column{
		table.Of("threshold", fit.Path, func(s centroids.Step) float64 { return s.Threshold }),
		table.Of("surviving", fit.Path, func(s centroids.Step) float64 { return float64(s.Surviving) }),
		table.Of("training_errors", fit.Path, func(s centroids.Step) float64 { return float64(s.TrainingErrors) }),
		table.Of("cv_errors", fit.Path, func(s centroids.Step) float64 { return float64(s.CVErrors) }),
		{Name: "chosen", Values: isChosen},
	}
}
