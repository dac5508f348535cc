package quantile

import (
	"fmt"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/methods/quantile/differential"
)

// prose is the methods paragraph.
func (o *outcome) prose() string {
	const fit = "Each CpG island was fitted by quantile regression at τ = %g with sample and probe effects " +
		"(Sun et al., BMC Bioinformatics 2011), with kernel standard errors. The score counts samples with p < %g."
	return analysis.Paragraph(
		o.study.RatiosProse(),
		fmt.Sprintf(fit, o.tau.Float(), o.study.Params.Number(pCutoffParam)),
		o.centringProse(),
		o.lociProse(),
		o.differentialProse(),
	)
}

func (o *outcome) centringProse() string {
	if !o.isCorrected() {
		return "For the tests on islands, each sample was centred on its median, with no correction for copy number."
	}
	return "For the tests on islands, each sample was centred on its median and corrected for copy number: its island means were " +
		"segmented along each chromosome by optimal partitioning, and each segment's level was subtracted."
}

func (o *outcome) lociProse() string {
	if o.calls.Uncalibrated != nil {
		return fmt.Sprintf("No island was called methylated, since %v.", o.calls.Uncalibrated)
	}
	evidence := "their mean level"
	if slices.ContainsFunc(o.calls.Spreads, func(spread float64) bool { return !math.IsNaN(spread) }) {
		evidence += " and the variation between samples that their probes share"
		terms := slices.Clone(o.lociModel.adjusted)
		if o.calls.Patterns > 0 {
			terms = append(terms, fmt.Sprintf("the leading principal components that most islands shared (%d)", o.calls.Patterns))
		}
		if len(terms) > 0 {
			evidence += ", after allowing for " + analysis.Series(terms)
		}
	}
	if pooled := o.lociModel.pooled; len(pooled) > 0 {
		evidence += fmt.Sprintf(", with samples of the same %s counted as one", analysis.Series(pooled))
	}
	const call = "Islands were called %smethylated from %s. The null was estimated from islands of like size, " +
		"and an empirical Bayes mixture set the false discovery rate at %g."
	return fmt.Sprintf(call, analysis.Direction(o.tau.Sign()), evidence, o.fdr())
}

func (o *outcome) differentialProse() string {
	if o.design.Kind == design.NoTest {
		return ""
	}
	const (
		test = "Differences %s were tested by a moderated linear model (Smyth, 2004) on each island's mean, on a mean that " +
			"favours its varying probes, and on each window of %d adjacent probes, with the bulk of the islands taken not to differ. " +
			"An island's p-values were joined by Cauchy's combination (Liu and Xie, 2020)."
		calls = "Differing islands were called at a false discovery rate of %g (Benjamini and Hochberg, 1995)."
	)
	favour := ""
	if o.comparison.FavoursVarying {
		favour = "Islands that varied between samples, whatever their classes, were given more weight (Genovese et al., 2006)."
	}
	weights := ""
	if o.comparison.Weights != nil {
		weights = "Each sample was weighted by its precision, estimated by REML (Ritchie et al., 2006)."
		if o.isCautious() {
			weights += " Since samples differed in ways that the model lacked, the weaker of each test with and without weights was used."
		}
	}
	return analysis.Paragraph(
		fmt.Sprintf(test, testPhrase(o.design), differential.Window),
		favour,
		analysis.ModelProse(o.design),
		weights,
		fmt.Sprintf(calls, o.fdr()),
	)
}
