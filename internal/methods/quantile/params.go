package quantile

import (
	"errors"
	"fmt"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/regression"
)

var (
	tauParam = analysis.Param{
		Name: "tau", Type: analysis.Number, Default: 0.85, Above: new(0.0), Below: new(1.0),
		Description: "The quantile to fit, to four decimals: above 0.5 for hypermethylation, below it for hypomethylation.",
	}
	pCutoffParam = analysis.Param{
		Name: "p_cutoff", Type: analysis.Number, Default: 0.01, Above: new(0.0), Below: new(1.0), Advanced: true,
		Description: "The p-value under which a sample counts towards an island's score.",
	}
	copyNumberParam = analysis.Param{
		Name: "copy_number", Type: analysis.Boolean,
		Description: "Subtract what long runs of neighbouring islands share in each sample, which is copy number and not methylation. " +
			"It needs coordinates. Defaults to true, but to false for digested/undigested intensities, in which copy number cancels.",
	}

	// MinProbesParam is a parameter of [FitIslands].
	MinProbesParam = analysis.Param{
		Name: "min_probes", Type: analysis.Integer, Default: 2.0, Min: new(1.0), Max: new(float64(regression.MaxProbes)), Advanced: true,
		Description: "The fewest probes with values that an island is fitted with.",
	}
)

func params() []analysis.Param {
	baseline := analysis.BaselineParam
	baseline.Description = "The class to compare against in the table differential. Without this, factor or trend, that table is empty."
	return []analysis.Param{
		tauParam, pCutoffParam, analysis.FDRParam, MinProbesParam, copyNumberParam,
		baseline, analysis.CaseParam, analysis.FactorParam, analysis.TrendParam,
		analysis.BlocksParam, analysis.CovariatesParam, analysis.SampleWeightsParam,
		analysis.NormalizationParam, analysis.BackgroundParam, analysis.OffsetParam, analysis.ExcludeParam,
	}
}

func resolve(outline experiment.Outline, params analysis.Params) error {
	params.SetDefault(copyNumberParam, outline.Kind != experiment.Digestion)
	faults := []error{ResolveIslands(outline, params), resolveTau(params)}
	if len(outline.Samples) >= minSamples {
		faults = append(faults, resolveDesign(outline.Samples, params))
	}
	return errors.Join(faults...)
}

func resolveTau(params analysis.Params) error {
	tau := regression.NewTau(params.Number(tauParam)).Float()
	params.Set(tauParam, tau)
	if tau == 0 || tau == 0.5 || tau == 1 {
		return fmt.Errorf("tau is %g to four decimals; it must lie between 0.5 and 1 for hypermethylation, "+
			"or between 0 and 0.5 for hypomethylation", tau)
	}
	return nil
}

func resolveDesign(samples []experiment.Sample, params analysis.Params) error {
	namesClass := params.Has(analysis.BaselineParam) || params.Has(analysis.CaseParam)
	namesColumn := params.Text(analysis.FactorParam) != "" || params.Text(analysis.TrendParam) != ""
	switch {
	case namesColumn: // The design refuses a class beside it.
	case namesClass:
		if err := analysis.ResolveComparison(samples, params, 2); err != nil {
			return err
		}
	default:
		// Loci need no design, so gaps in a column that nobody asked for must not refuse them.
		incomplete := incompleteBlocks(samples)
		if len(incomplete) > 0 {
			complete := slices.DeleteFunc(design.UsualBlocks(samples), func(block string) bool { return slices.Contains(incomplete, block) })
			params.SetDefault(analysis.BlocksParam, complete)
		}
	}
	_, err := analysis.ResolveDesign(samples, params)
	return err
}

const minSamples = 2

// ResolveIslands settles what the methods on islands share.
func ResolveIslands(outline experiment.Outline, params analysis.Params) error {
	switch {
	case outline.Islands == 0:
		return errors.New("this method needs CpG islands, and the experiment has none; " +
			"upload it with an island column, a probes file that has one, or coordinates and an islands file")
	case len(outline.Samples) < minSamples:
		return errors.New("this method needs at least two samples, to tell the probes' effects from the samples'")
	}
	return analysis.ResolveRatios(outline, params)
}
