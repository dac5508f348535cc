// Package sweep is the method "quantile-sweep": which quantile best tells known genes apart.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/table"
)

const (
	// ruleThreshold is the log2 ratio of the fixed rule that the paper compares with.
	ruleThreshold = 1.5

	// maxSweepValues bounds each of the lists that a sweep crosses.
	maxSweepValues = 100
)

// rulePercents are the shares of an island's probes that the rule is tried with.
var rulePercents = []int{30, 50, 100}

var (
	methylatedParam = analysis.Param{
		Name: "methylated", Type: analysis.List, Default: []any{}, Picks: analysis.PicksNames,
		Description: "Genes or islands that are known to be methylated. At least two must match the experiment.",
	}
	unmethylatedParam = analysis.Param{
		Name: "unmethylated", Type: analysis.List, Default: []any{}, Picks: analysis.PicksNames,
		Description: "Genes or islands that are known to be unmethylated, such as housekeeping genes. At least two must match.",
	}
	tausParam = analysis.Param{
		Name: "taus", Type: analysis.Numbers, Default: []any{0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95}, Min: new(0.5001), Max: new(0.9999),
		Description: "The quantiles to try, to four decimals.",
	}
	pCutoffsParam = analysis.Param{
		Name: "p_cutoffs", Type: analysis.Numbers, Default: []any{0.01, 0.02, 0.03, 0.04, 0.05}, Above: new(0.0), Below: new(1.0),
		Description: "The p-value cut-offs to try.",
	}
)

// Method returns the descriptor.
func Method() analysis.Method {
	return analysis.Method{
		Name:        "quantile-sweep",
		Title:       "Quantile sweep",
		Description: "The study of Sun et al. (2011): which quantile and p-value cut-off best tell known methylated genes from known unmethylated ones.",
		Params: []analysis.Param{
			methylatedParam, unmethylatedParam, tausParam, pCutoffsParam, quantile.MinProbesParam,
			analysis.NormalizationParam, analysis.BackgroundParam, analysis.OffsetParam, analysis.ExcludeParam,
		},
		Tables:  tableInfo,
		Figures: figures(),
		Needs:   []analysis.Need{analysis.NeedsIslands},
		Resolve: resolve,
		Analyse: analyse,
	}
}

func resolve(outline experiment.Outline, params analysis.Params) error {
	faults := []error{quantile.ResolveIslands(outline, params), checkKnownGenes(params)}
	var taus []any
	for _, tau := range params.Numbers(tausParam) {
		taus = append(taus, regression.NewTau(tau).Float())
	}
	params[tausParam.Name] = taus
	for _, param := range []analysis.Param{tausParam, pCutoffsParam} {
		if n := len(params.Numbers(param)); n < 1 || n > maxSweepValues {
			faults = append(faults, fmt.Errorf("%s must have from 1 to %d values, not %d", param.Name, maxSweepValues, n))
		}
	}
	return errors.Join(faults...)
}

// trial is the evaluation of one quantile and cut-off.
type trial struct {
	regression.Evaluation

	tau, pCutoff float64
}

// aucTolerance keeps rounding error from breaking a tie.
const aucTolerance = 1e-12

// winners are the quantiles that share the best mean AUC, in the order given.
type winners struct {
	taus []float64
	auc  float64
}

// consider passes over an AUC of NaN.
func (w *winners) consider(tau, auc float64) {
	switch {
	case auc > w.auc+aucTolerance:
		*w = winners{taus: []float64{tau}, auc: auc}
	case auc >= w.auc-aucTolerance && !slices.Contains(w.taus, tau):
		w.taus = append(w.taus, tau)
	}
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	e := study.Data
	params := study.Params
	known, err := matchKnownGenes(e.Probes.Islands(), params)
	if err != nil {
		return analysis.Result{}, err
	}
	ratios, err := study.Ratios(ctx, progress.Part(0, 0.5))
	if err != nil {
		return analysis.Result{}, err
	}

	var trials []trial
	best := winners{auc: math.Inf(-1)}
	taus := params.Numbers(tausParam)
	count := progress.Part(0.5, 0.95).Counter(len(taus) * len(known.islands.Rows))
	for _, tau := range taus {
		fits, err := quantile.FitIslands(ctx, ratios, known.islands, regression.NewTau(tau), params, count)
		if err != nil {
			return analysis.Result{}, err
		}
		var aucs []float64
		for _, pCutoff := range params.Numbers(pCutoffsParam) {
			evaluation := known.evaluate(func(island int) float64 { return fits.Islands[island].Score(regression.NewTau(tau), pCutoff) })
			trials = append(trials, trial{evaluation, tau, pCutoff})
			aucs = append(aucs, evaluation.AUC)
		}
		best.consider(tau, stat.Mean(aucs, nil))
	}
	if best.taus == nil {
		return analysis.Result{}, errors.New("at no quantile do two genes of each list have an island that can be fitted; " +
			"name more genes, or lower min_probes")
	}

	result := analysis.Result{Warnings: known.warnings(), Summary: known.summary()}
	result.Summary["recommended_tau"] = best.taus[0]
	result.Summary["recommended_mean_auc"] = best.auc
	result.Summary["best_taus"] = best.taus
	result.Findings = findings(best)
	result.Methods = prose(study)
	result.Tables = []table.Table{evaluationsTable(trials), curvesTable(trials), rulesTable(ratios, known), known.table()}
	return result, nil
}

func trialColumns(trials []trial) []table.Column {
	return []table.Column{
		table.Of("tau", trials, func(t trial) float64 { return t.tau }),
		table.Of("p_cutoff", trials, func(t trial) float64 { return t.pCutoff }),
	}
}

func measureColumns(trials []trial) []table.Column {
	return []table.Column{
		table.Of("auc", trials, func(t trial) float64 { return t.AUC }),
		table.Of("mean_diff", trials, func(t trial) float64 { return t.MeanDiff }),
		table.Of("t_stat", trials, func(t trial) float64 { return t.TStat }),
	}
}

func evaluationsTable(trials []trial) table.Table {
	return table.Table{Name: evaluationTable, Columns: slices.Concat(trialColumns(trials), measureColumns(trials))}
}

func curvesTable(trials []trial) table.Table {
	var (
		points               []trial
		thresholds, tpr, fpr table.Numbers
	)
	for _, t := range trials {
		points = append(points, slices.Repeat([]trial{t}, len(t.Thresholds))...)
		thresholds = append(thresholds, t.Thresholds...)
		tpr = append(tpr, t.TruePositives...)
		fpr = append(fpr, t.FalsePositives...)
	}
	return table.Table{Name: rocTable, Columns: append(trialColumns(points),
		table.Column{Name: "threshold", Values: thresholds}, table.Column{Name: "tpr", Values: tpr}, table.Column{Name: "fpr", Values: fpr})}
}

func rulesTable(ratios [][]float64, known *knownGenes) table.Table {
	rules := make([]trial, len(rulePercents))
	for i, percent := range rulePercents {
		rules[i].Evaluation = known.evaluate(func(island int) float64 {
			return regression.RuleScore(ratios, known.islands.Rows[island], ruleThreshold, percent)
		})
	}
	shares := table.Of("probe_share", rulePercents, func(percent int) float64 { return float64(percent) / 100 })
	return table.Table{Name: ruleTable, Columns: append([]table.Column{shares}, measureColumns(rules)...)}
}
