// Package ratio is the method "ratio": the fixed rule that the MLDA paper compares with.
package ratio

import (
	"context"
	"errors"
	"fmt"
	"math"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

const minClassSize = 2

// ThresholdParam is the rule's one parameter.
var ThresholdParam = analysis.Param{
	Name: "threshold", Type: analysis.Number, Default: math.Log2(1.5), Min: new(-32.0), Max: new(32.0),
	Description: "The log2 ratio above which the fixed rule takes a probe to be methylated. The default is log2 1.5.",
}

// Method returns the descriptor.
func Method() analysis.Method {
	return analysis.Method{
		Name:            "ratio",
		Title:           "Fixed rule",
		Description:     "The fixed rule: a locus has its two class means on opposite sides of a threshold. It knows nothing of noise.",
		Params:          probewise.Params(ThresholdParam),
		Tables:          tableInfo,
		Figures:         probewise.LogRatios.Figures(),
		DropsBystanders: true,
		Resolve:         resolve,
		Analyse:         analyse,
	}
}

var tableInfo = []analysis.TableInfo{{
	Name: analysis.ScoresTable, Description: "Every probe, with its class means.",
	Columns: probewise.AboutScores(),
}, {
	Name: analysis.CutoffsTable, Description: "The threshold, with the probes above it in each class.",
	Columns: []analysis.ColumnInfo{
		analysis.Explain("threshold", "The log2 ratio above which a probe counts as methylated."),
		analysis.Explain("methylated_in_baseline", "The probes whose mean in the baseline class is above it."),
		analysis.Explain("methylated_in_case", "The probes whose mean in the case class is above it."),
	},
}, {
	Name: analysis.LociTable, Description: "The probes that cross it, with the largest difference first.", Main: true,
	Columns: probewise.AboutLoci(),
}}

func resolve(outline experiment.Outline, params analysis.Params) error {
	return probewise.Resolve(outline, params, minClassSize)
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	_, data, err := probewise.Ratios(ctx, study, minClassSize, progress.Part(0, 0.5))
	if err != nil {
		return analysis.Result{}, err
	}
	summaries := data.Summaries()
	threshold := study.Params.Number(ThresholdParam)
	outcome := probewise.Outcome{
		Summaries: summaries,
		Cutoffs:   cutoffColumns(summaries, threshold),
		Loci:      Loci(summaries, study.Data.Probes.Names, threshold),
	}
	if outcome.Tested() == 0 {
		return analysis.Result{}, errors.New("no probe has two values in each class")
	}

	result := outcome.Result(study)
	result.Warnings = study.OffsetWarnings(data.Columns)
	result.Findings = []string{
		fmt.Sprintf("%d of %d tested probes cross the threshold between %s and %s.",
			len(outcome.Loci), outcome.Tested(), study.BaselineClass, study.CaseClass),
		"This rule takes no account of noise, so it cannot say how many of them are false.",
	}
	result.Methods = analysis.Paragraph(study.RatiosProse(), Prose(study.Params))
	return result, nil
}

// Loci returns the testable probes that have one class's mean above the threshold and the
// other's not, with the largest difference first.
func Loci(summaries []stats.TwoSample, names []string, threshold float64) []int {
	crossing := analysis.Where(summaries, func(s stats.TwoSample) bool {
		return s.Testable() && (s.BaselineMean > threshold) != (s.CaseMean > threshold)
	})
	return probewise.ByStrength(crossing, names, func(probe int) float64 { return summaries[probe].Difference() })
}

func cutoffColumns(summaries []stats.TwoSample, threshold float64) []table.Column {
	inBaseline := analysis.Count(summaries, func(s stats.TwoSample) bool { return s.Testable() && s.BaselineMean > threshold })
	inCase := analysis.Count(summaries, func(s stats.TwoSample) bool { return s.Testable() && s.CaseMean > threshold })
	return []table.Column{
		{Name: "threshold", Values: table.Numbers{threshold}},
		{Name: "methylated_in_baseline", Values: table.Numbers{float64(inBaseline)}},
		{Name: "methylated_in_case", Values: table.Numbers{float64(inCase)}},
	}
}

// Prose describes the rule for a methods paragraph.
func Prose(params analysis.Params) string {
	return fmt.Sprintf("The fixed rule called the probes whose class means lie on opposite sides of a log2 ratio of %.6g.",
		params.Number(ThresholdParam))
}
