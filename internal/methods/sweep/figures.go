package sweep

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/analysis"
	"dmh/internal/figure"
	"dmh/internal/stats"
)

func figures() []analysis.Figure {
	return []analysis.Figure{{
		Name: "sweep", Title: "Separation by quantile", Draw: drawSweep,
		Caption: "How well the score tells the known methylated genes from the unmethylated ones, with a line for each p-value cut-off. Higher is better in all three.",
	}, {
		Name: "roc", Title: "ROC curves", Draw: drawROC,
		Caption: "A curve for each quantile, at the first p-value cut-off. The nearer the top left corner, the better; the diagonal is chance.",
	}}
}

// only returns values where keys equals key, and NaN elsewhere.
func only(values, keys []float64, key float64) []float64 {
	kept := slices.Clone(values)
	for i := range kept {
		if keys[i] != key {
			kept[i] = math.NaN()
		}
	}
	return kept
}

func distinct(values []float64) []float64 {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func drawSweep(s *analysis.Source, _ string) []figure.Panel {
	evaluation, rule := s.Read("evaluation"), s.Read("rule")
	if s.Failed() {
		return nil
	}
	evaluation.Table = evaluation.Pick(ascending(evaluation.Numbers("tau")))
	var panels []figure.Panel
	for i, measure := range [][2]string{{"auc", "area under the ROC curve"}, {"mean_diff", "difference of the mean scores"}, {"t_stat", "t statistic"}} {
		p, cutoffs := figure.NewPanel("", "quantile τ", measure[1]), evaluation.Numbers("p_cutoff")
		legend := func(name string) string { return map[bool]string{true: name}[i == 2] }
		for k, cutoff := range distinct(cutoffs) {
			y := only(evaluation.Numbers(measure[0]), cutoffs, cutoff)
			p.Line(legend(fmt.Sprintf("p < %g", cutoff)), evaluation.Numbers("tau"), y, figure.Series[k%len(figure.Series)], nil)
			p.Marks("", evaluation.Numbers("tau"), y, figure.Series[k%len(figure.Series)], draw.CircleGlyph{})
		}
		if best := stats.AppendPresent(nil, rule.Numbers(measure[0])); len(best) > 0 {
			p.Horizontal(legend("best 1.5 rule"), slices.Max(best), figure.Grey)
		}
		panels = append(panels, p)
	}
	return panels
}

func ascending(values []float64) (rows []int) {
	for _, v := range new(stats.Sorter).Sort(values) {
		rows = append(rows, int(v.Row))
	}
	return rows
}

func drawROC(s *analysis.Source, _ string) []figure.Panel {
	roc := s.Read("roc")
	s.Need(roc.Len() > 0, "the job has no curves")
	if s.Failed() {
		return nil
	}
	cutoff := roc.Numbers("p_cutoff")[0]
	p := figure.NewPanel(fmt.Sprintf("ROC curves at p < %g", cutoff), "share of the unmethylated genes called", "share of the methylated genes called")
	p.Line("", []float64{0, 1}, []float64{0, 1}, figure.Grey, figure.Dashed)
	for k, tau := range distinct(roc.Numbers("tau")) {
		y := only(only(roc.Numbers("tpr"), roc.Numbers("p_cutoff"), cutoff), roc.Numbers("tau"), tau)
		p.Line(fmt.Sprintf("τ = %g", tau), roc.Numbers("fpr"), y, figure.Series[k%len(figure.Series)], nil)
	}
	return []figure.Panel{p}
}
