package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"dmh/internal/analysis"
	"dmh/internal/figure"
	"dmh/internal/stats"
	"dmh/internal/table"
)

func figures() []analysis.Figure {
	return []analysis.Figure{{
		Name: "sweep", Title: "Separation of known genes by quantile", Draw: drawSweep,
		Caption: "How well the island score separates genes known to be methylated from genes known to be unmethylated, " +
			"against the quantile τ that was fitted. Each line is one p-value cut-off, and higher is better in every panel. " +
			"Squares mark the quantile with the highest mean AUC, or all that tie for it. " +
			"The dashed line is the best that a fixed rule (log ratio above 1.5) achieves.",
	}, {
		Name: "roc", Title: "ROC curves of known genes", Draw: drawROC,
		Caption: "The share of known methylated genes against the share of known unmethylated genes that are called as the threshold " +
			"on the island score falls, for each quantile τ. Quantiles whose curves are identical share a line. The diagonal is chance.",
	}}
}

// rowsBy returns a column's distinct values in rising order, and the rows that have each.
func rowsBy(column []float64) (values []float64, rows map[float64][]int) {
	rows = map[float64][]int{}
	for row, value := range column {
		rows[value] = append(rows[value], row)
	}
	return slices.Sorted(maps.Keys(rows)), rows
}

func drawSweep(s *analysis.Source, _ string) []figure.Panel {
	evaluation := s.Read(evaluationTable)
	rule := s.Read(ruleTable)
	if s.Failed() {
		return nil
	}
	auc := measurePanel(evaluation, rule, "auc", "area under the ROC curve (AUC)")
	difference := measurePanel(evaluation, rule, "mean_diff", "difference of the mean scores")
	t := measurePanel(evaluation, rule, "t_stat", "t statistic")

	taus, means := bestQuantiles(evaluation)
	best := "best mean AUC"
	if len(taus) > 1 {
		best = fmt.Sprintf("%d tie for the best mean AUC", len(taus))
	}
	auc.Marks(best, taus, means, figure.Vermilion, figure.OpenSquare)
	auc.Y.Min = min(auc.Y.Min, 0.5) // from chance to perfect, so that a near tie looks like one
	auc.Y.Max = 1
	return figure.ShareLegend(auc, difference, t)
}

// measurePanel draws one column of the evaluation against the quantile.
func measurePanel(evaluation, rule analysis.Rows, column, label string) figure.Panel {
	p := figure.NewPanel("", "quantile τ", label)
	p.X.Tick.Marker = figure.RoundTicks{Most: 5}
	taus := evaluation.Numbers("tau")
	cutoffs, rowsOf := rowsBy(evaluation.Numbers("p_cutoff"))
	for i, cutoff := range cutoffs {
		rows := rowsOf[cutoff]
		slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(taus[a], taus[b]) })
		x := table.Pick(taus, rows)
		y := table.Pick(evaluation.Numbers(column), rows)
		p.Series(i, len(cutoffs), fmt.Sprintf("p < %g", cutoff), x, y)
		if len(rows) == 1 {
			p.Marks("", x, y, figure.Black, figure.Circle)
		}
	}
	ofRule := stats.AppendPresent(nil, rule.Numbers(column))
	if len(ofRule) > 0 {
		p.Horizontal("best fixed rule", slices.Max(ofRule), figure.Grey)
	}
	return p
}

// bestQuantiles returns those whose mean AUC over the cut-offs is the highest, with that mean.
func bestQuantiles(evaluation analysis.Rows) (taus, means []float64) {
	all, rowsOf := rowsBy(evaluation.Numbers("tau"))
	highest := math.Inf(-1)
	for _, tau := range all {
		mean := stat.Mean(table.Pick(evaluation.Numbers("auc"), rowsOf[tau]), nil)
		means = append(means, mean)
		if mean > highest {
			highest = mean
		}
	}
	best := analysis.Where(means, func(mean float64) bool { return mean >= highest-aucTolerance })
	return table.Pick(all, best), table.Pick(means, best)
}

// curve is the ROC curve of one quantile, or of several that tie at every point.
type curve struct {
	taus     []float64
	fpr, tpr []float64
}

func drawROC(s *analysis.Source, _ string) []figure.Panel {
	roc := s.Read(rocTable)
	s.Need(roc.Len() > 0, "the job has no curves")
	if s.Failed() {
		return nil
	}
	cutoff := roc.Numbers("p_cutoff")[0]
	_, rowsOf := rowsBy(roc.Numbers("p_cutoff"))
	roc.Table = roc.Pick(rowsOf[cutoff])

	title := fmt.Sprintf("ROC curves at p < %g", cutoff)
	p := figure.NewPanel(title, "share of the unmethylated genes called", "share of the methylated genes called")
	p.Line("", []float64{0, 1}, []float64{0, 1}, figure.Grey, figure.Dashed)
	curves := distinctCurves(roc)
	for i, c := range curves {
		name := "τ = " + analysis.Series(c.taus)
		if len(c.taus) > 1 {
			name += " (tied)"
		}
		p.Series(i, len(curves), name, c.fpr, c.tpr)
	}
	return []figure.Panel{p}
}

func distinctCurves(roc analysis.Rows) []curve {
	var curves []curve
	taus, rowsOf := rowsBy(roc.Numbers("tau"))
	for _, tau := range taus {
		fpr, tpr := corners(table.Pick(roc.Numbers("fpr"), rowsOf[tau]), table.Pick(roc.Numbers("tpr"), rowsOf[tau]))
		same := slices.IndexFunc(curves, func(c curve) bool { return slices.Equal(c.fpr, fpr) && slices.Equal(c.tpr, tpr) })
		if same < 0 {
			curves = append(curves, curve{taus: []float64{tau}, fpr: fpr, tpr: tpr})
		} else {
			curves[same].taus = append(curves[same].taus, tau)
		}
	}
	return curves
}

// corners drops the points within a level or an upright stretch, so that curves that look alike are equal.
func corners(x, y []float64) (keptX, keptY []float64) {
	for i := range x {
		isInner := i > 0 && i < len(x)-1
		if isInner && (x[i-1] == x[i+1] || y[i-1] == y[i+1]) {
			continue
		}
		keptX = append(keptX, x[i])
		keptY = append(keptY, y[i])
	}
	return keptX, keptY
}
