package analysis

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/stats"
)

var (
	tauParam = Param{
		Name: "tau", Type: Number, Default: 0.85, Above: new(0.0), Below: new(1.0),
		Description: "The quantile to fit, to four decimals: above 0.5 for hypermethylation, below it for hypomethylation.",
	}
	pCutoffParam = Param{
		Name: "p_cutoff", Type: Number, Default: 0.01, Above: new(0.0), Below: new(1.0),
		Description: "The p-value under which a sample counts towards an island's score.",
	}
	fdrParam = Param{
		Name: "fdr", Type: Number, Default: 0.05, Above: new(0.0), Max: new(1.0),
		Description: "The largest q-value of a locus.",
	}
	minProbesParam = Param{
		Name: "min_probes", Type: Integer, Default: 2.0, Min: new(1.0), Max: new(float64(regression.MaxProbes)),
		Description: "The fewest probes with values that an island is fitted with.",
	}
)

func quantileMethod() Method {
	baseline := baselineParam
	baseline.Description = "The class to compare against in the table differential. Without it, no classes are compared."
	return Method{
		Name:        "quantile",
		Description: "A quantile regression per CpG island (Sun et al. 2011), with calls that are calibrated for island size.",
		Params: []Param{
			tauParam, pCutoffParam, fdrParam, minProbesParam, normalizationParam, backgroundParam, baseline, caseParam, excludeParam,
		},
		Tables: []TableInfo{
			{scoresTable, "Every island, with the paper's score and the calibrated z and q-value, or the reason why it has none."},
			{effectsTable, "The effect of each sample on each fitted island, with its standard error and p-value."},
			{lociTable, "The called islands over all samples, best first."},
			{differentialTable, "The fitted islands compared between the two classes, best first."},
		},
		resolve: resolveQuantile,
		run:     runQuantile,
	}
}

func resolveQuantile(outline experiment.Outline, params Params) error {
	tau := regression.NewTau(params.number(tauParam)).Float()
	faults := []error{resolveIslands(outline, params)}
	if tau == 0 || tau == 0.5 || tau == 1 {
		faults = append(faults, fmt.Errorf("tau is %g to four decimals; it must lie between 0.5 and 1 for hypermethylation, or between 0 and 0.5 for hypomethylation", tau))
	}
	params[tauParam.Name] = tau
	if params[baselineParam.Name] != nil || params[caseParam.Name] != nil {
		faults = append(faults, resolveComparison(outline.Samples, params, 2))
	}
	return errors.Join(faults...)
}

// resolveIslands settles what the methods on islands share.
func resolveIslands(outline experiment.Outline, params Params) error {
	switch {
	case outline.Islands == 0:
		return errors.New("this method needs CpG islands, and the experiment has none; upload it with an island column, a probes file that has one, or coordinates and an islands file")
	case len(outline.Samples) < 2:
		return errors.New("this method needs at least two samples, to tell the probes' effects from the samples'")
	case outline.Kind == experiment.Reference:
		return resolveRatios(outline, params, byLoess)
	case outline.Kind == experiment.Digestion && outline.Controls > 0:
		return resolveRatios(outline, params, byControls)
	}
	return resolveRatios(outline, params, noNormalization)
}

func runQuantile(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) (Result, error) {
	normalising := 0.05
	if params.text(normalizationParam) == byLoess {
		normalising = 0.5
	}
	ratios, err := sampleRatios(ctx, e, params, progress.part(0, normalising).ticker(len(e.Samples)))
	if err != nil {
		return Result{}, err
	}
	centres, err := medians(ctx, ratios)
	if err != nil {
		return Result{}, err
	}
	r := quantileResults{
		samples: e.Samples, islands: e.Probes.Islands(), centres: centres,
		tau: regression.NewTau(params.number(tauParam)), pCutoff: params.number(pCutoffParam),
	}
	r.fits, err = fitIslands(ctx, ratios, r.islands, r.tau, params, progress.part(normalising, 0.9).counter(len(r.islands.Rows)))
	if err != nil {
		return Result{}, err
	}

	result := Result{Warnings: append(emptySamples(e.Samples, centres), unfitted(r.fits.Islands)...)}
	if r.calls, err = regression.Call(r.fits.Islands, centres, r.tau); err != nil {
		result.Warnings = append(result.Warnings, fmt.Sprintf("z and q_value are missing, and no loci are called: %v", err))
	}
	loci := r.loci(params.number(fdrParam))
	result.Summary = map[string]any{
		"islands": len(r.islands.Rows), "fitted_islands": len(r.fitted()), "samples": len(e.Samples),
		"direction": direction(r.tau.Sign()), "calibrated": err == nil, "loci": len(loci),
	}
	comparison := r.compare(params)
	if params[baselineParam.Name] != nil {
		result.Summary["differential_loci"] = len(atMost(comparison.q, params.number(fdrParam)))
	}
	result.Tables = r.tables(loci, comparison)
	return result, nil
}

// fitIslands leaves out the islands whose name stands for several places.
func fitIslands(ctx context.Context, ratios [][]float64, islands experiment.Islands, tau regression.Tau, params Params, progress func(int)) (regression.Fits, error) {
	rows := slices.Clone(islands.Rows)
	for i, scattered := range islands.Scattered {
		if scattered {
			rows[i] = nil
		}
	}
	fits, err := regression.FitIslands(ctx, ratios, rows, regression.Options{Tau: tau, MinProbes: int(params.number(minProbesParam))}, progress)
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
func (r quantileResults) compare(params Params) (c islandComparison) {
	if params[baselineParam.Name] == nil {
		return c
	}
	baseline, cases := membersOf(params.text(baselineParam), r.samples), membersOf(params.text(caseParam), r.samples)
	var values [2][]float64
	c.islands = r.fitted()
	for _, i := range c.islands {
		for k, members := range [][]int{baseline, cases} {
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
