// Package quantile is the method "quantile": a quantile regression for each CpG island.
package quantile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

var (
	tauParam = analysis.Param{
		Name: "tau", Type: analysis.Number, Default: 0.85, Above: new(0.0), Below: new(1.0),
		Description: "The quantile to fit, to four decimals: above 0.5 for hypermethylation, below it for hypomethylation.",
	}
	pCutoffParam = analysis.Param{
		Name: "p_cutoff", Type: analysis.Number, Default: 0.01, Above: new(0.0), Below: new(1.0),
		Description: "The p-value under which a sample counts towards an island's score.",
	}

	// MinProbesParam is a parameter of [FitIslands].
	MinProbesParam = analysis.Param{
		Name: "min_probes", Type: analysis.Integer, Default: 2.0, Min: new(1.0), Max: new(float64(regression.MaxProbes)),
		Description: "The fewest probes with values that an island is fitted with.",
	}
)

// Method returns the descriptor.
func Method() analysis.Method {
	baseline := analysis.BaselineParam
	baseline.Description = "The class to compare against in the table differential. Without it, no classes are compared."
	return analysis.Method{
		Name:        "quantile",
		Title:       "Quantile regression",
		Description: "A quantile regression per CpG island (Sun et al. 2011), with calls that are calibrated for island size.",
		Params: []analysis.Param{
			tauParam, pCutoffParam, analysis.FDRParam, MinProbesParam, analysis.NormalizationParam, analysis.BackgroundParam, analysis.OffsetParam, baseline, analysis.CaseParam, analysis.ExcludeParam,
		},
		Tables:  tableInfo,
		Figures: figures(),
		Needs:   []analysis.Need{analysis.NeedsIslands},
		Resolve: resolve,
		Analyse: analyse,
	}
}

func resolve(outline experiment.Outline, params analysis.Params) error {
	tau := regression.NewTau(params.Number(tauParam)).Float()
	faults := []error{ResolveIslands(outline, params)}
	if tau == 0 || tau == 0.5 || tau == 1 {
		faults = append(faults, fmt.Errorf("tau is %g to four decimals; it must lie between 0.5 and 1 for hypermethylation, or between 0 and 0.5 for hypomethylation", tau))
	}
	params[tauParam.Name] = tau
	if params[analysis.BaselineParam.Name] != nil || params[analysis.CaseParam.Name] != nil {
		faults = append(faults, analysis.ResolveComparison(outline.Samples, params, 2))
	}
	return errors.Join(faults...)
}

// ResolveIslands settles what the methods on islands share.
func ResolveIslands(outline experiment.Outline, params analysis.Params) error {
	switch {
	case outline.Islands == 0:
		return errors.New("this method needs CpG islands, and the experiment has none; upload it with an island column, a probes file that has one, or coordinates and an islands file")
	case len(outline.Samples) < 2:
		return errors.New("this method needs at least two samples, to tell the probes' effects from the samples'")
	}
	return analysis.ResolveRatios(outline, params)
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	e := study.Data
	params := study.Params
	normalising := 0.05
	if params.Text(analysis.NormalizationParam) == analysis.ByLoess {
		normalising = 0.5
	}
	ratios, err := study.Ratios(ctx, progress.Part(0, normalising))
	if err != nil {
		return analysis.Result{}, err
	}
	centres, err := medians(ctx, ratios)
	if err != nil {
		return analysis.Result{}, err
	}
	r := quantileResults{
		samples: e.Samples, islands: e.Probes.Islands(), centres: centres,
		tau: regression.NewTau(params.Number(tauParam)), pCutoff: params.Number(pCutoffParam),
	}
	r.fits, err = FitIslands(ctx, ratios, r.islands, r.tau, params, progress.Part(normalising, 0.9).Counter(len(r.islands.Rows)))
	if err != nil {
		return analysis.Result{}, err
	}

	result := analysis.Result{Warnings: append(emptySamples(e.Samples, centres), unfitted(r.fits.Islands)...)}
	if r.calls, err = regression.Call(r.fits.Islands, centres, r.tau); err != nil {
		result.Warnings = append(result.Warnings, fmt.Sprintf("z and q_value are missing, and no loci are called: %v", err))
	}
	loci := r.loci(params.Number(analysis.FDRParam))
	result.Summary = map[string]any{
		"islands": len(r.islands.Rows), "fitted_islands": len(r.fitted()), "samples": len(e.Samples),
		"direction": analysis.Direction(r.tau.Sign()), "calibrated": err == nil, "loci": len(loci),
	}
	comparison := r.compare(study.Cohort)
	if params[analysis.BaselineParam.Name] != nil {
		result.Summary["differential_loci"] = len(analysis.AtMost(comparison.q, params.Number(analysis.FDRParam)))
	}
	result.Findings = findings(study, result.Summary)
	result.Methods = prose(study)
	result.Tables = r.tables(loci, comparison)
	return result, nil
}

// FitIslands leaves out the islands whose name stands for several places.
func FitIslands(ctx context.Context, ratios [][]float64, islands experiment.Islands, tau regression.Tau, params analysis.Params, progress func(int)) (regression.Fits, error) {
	rows := slices.Clone(islands.Rows)
	for i, scattered := range islands.Scattered {
		if scattered {
			rows[i] = nil
		}
	}
	fits, err := regression.FitIslands(ctx, ratios, rows, regression.Options{Tau: tau, MinProbes: int(params.Number(MinProbesParam))}, progress)
	for i, scattered := range islands.Scattered {
		if scattered {
			fits.Islands[i].Status, fits.Islands[i].Probes = regression.SeveralLocations, len(islands.Rows[i])
		}
	}
	return fits, err
}

func emptySamples(samples []experiment.Sample, centres []float64) (warnings []string) {
	for i, centre := range centres {
		if math.IsNaN(centre) {
			warnings = append(warnings, fmt.Sprintf("sample %s has no usable spot, and takes no part", samples[i].Name))
		}
	}
	return warnings
}

func unfitted(fits []regression.Fit) []string {
	counts := map[regression.Status]int{}
	for _, fit := range fits {
		counts[fit.Status]++
	}
	failed := len(fits) - counts[regression.OK]
	if failed == 0 {
		return nil
	}
	delete(counts, regression.OK)
	var reasons []string
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		reasons = append(reasons, fmt.Sprintf("%d %s", counts[status], status))
	}
	return []string{fmt.Sprintf("%d of the %d islands could not be fitted (%s); see status in the table scores", failed, len(fits), strings.Join(reasons, ", "))}
}

// islandComparison holds the moderated t-tests of some islands, in parallel slices.
type islandComparison struct {
	islands []int
	classes []stats.TwoSample
	t, p, q []float64
}

// compare tests the centred sample effects of two classes, if they were named.
func (r quantileResults) compare(cohort analysis.Cohort) (c islandComparison) {
	if !cohort.Compares() {
		return c
	}
	var values [2][]float64
	c.islands = r.fitted()
	for _, i := range c.islands {
		for k, members := range [][]int{cohort.Baseline, cohort.Cases} {
			values[k] = values[k][:0]
			for _, s := range members {
				if effect := r.fits.Islands[i].Effects[s]; !math.IsNaN(effect) {
					values[k] = append(values[k], effect-r.centres[s])
				}
			}
		}
		c.classes = append(c.classes, stats.NewTwoSample(values[0], values[1]))
	}
	c.t, c.p = stats.ModeratedT(c.classes)
	c.q = stats.QValues(c.p)
	return c
}

// medians returns the median of each column's values, or NaN if it has none.
func medians(ctx context.Context, columns [][]float64) ([]float64, error) {
	centres := make([]float64, len(columns))
	err := parallel.EachWith(ctx, len(columns), func(scratch *[]float64, i int) {
		*scratch = stats.AppendPresent((*scratch)[:0], columns[i])
		centres[i] = stats.Median(*scratch)
	})
	return centres, err
}
