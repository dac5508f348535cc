package linear

import (
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/analysis/probewise"
	"dmh/internal/table"
)

// lowWeight is that of a sample which is twice as noisy as a typical one.
const lowWeight = 0.25

func (o outcome) findings(study *analysis.Study) []string {
	findings := []string{o.listFinding(study.Cohort)}
	if len(o.loci) > 0 {
		findings = append(findings, analysis.ExpectedFalse(table.Pick(o.qValues, o.loci)))
	}
	var noisy []string
	for i, weight := range o.weights {
		if weight < lowWeight {
			noisy = append(noisy, o.design.Units[i].Name)
		}
	}
	if noisy != nil {
		const finding = "The weights make %s count for under a quarter of a typical sample, for straying so far from the model."
		findings = append(findings, fmt.Sprintf(finding, analysis.Series(noisy)))
	}
	return findings
}

func (o outcome) listFinding(cohort analysis.Cohort) string {
	d := o.design
	loci := len(o.loci)
	switch {
	case d.Kind == design.Factor && loci == 0:
		return fmt.Sprintf("None of the %d tested probes was found to differ among the %d values of %s.", o.tested(), len(d.Groups), d.Factor)
	case d.Kind == design.Factor:
		return fmt.Sprintf("The %d values of %s differ at %d of the %d tested probes.", len(d.Groups), d.Factor, loci, o.tested())
	case d.Kind == design.Trend && loci == 0:
		return fmt.Sprintf("None of the %d tested probes was found to change with %s.", o.tested(), d.Trend)
	case d.Kind == design.Trend:
		const finding = "Methylation changes with %s at %d of the %d tested probes: it rises at %d, and falls at %d."
		return fmt.Sprintf(finding, d.Trend, loci, o.tested(), o.hyper(), loci-o.hyper())
	}
	return probewise.Finding(cohort, o.tested(), loci, o.hyper())
}

func (o outcome) prose(study *analysis.Study) string {
	const (
		model = "A linear model was fitted to each probe, over the samples in which it had a value, and %s, " +
			"with variances moderated by empirical Bayes as in limma (Smyth, 2004)."
		calls = "Loci were called at a false discovery rate of %g (Benjamini and Hochberg, 1995)."
	)
	weights := ""
	if o.weights != nil {
		weights = "Each sample was weighted by its precision, estimated by REML (Ritchie et al., 2006)."
	}
	if o.linked != nil {
		weights += " Since samples of low weight had correlated residuals, each probe's p-value was replaced by that of the " +
			"unweighted model, where that was larger, before the adjustment for multiple testing."
	}
	return analysis.Paragraph(
		study.RatiosProse(),
		fmt.Sprintf(model, testProse(o.design)),
		analysis.ModelProse(o.design),
		weights,
		fmt.Sprintf(calls, study.Params.Number(analysis.FDRParam)),
	)
}

func testProse(d design.Design) string {
	switch d.Kind {
	case design.Factor:
		return fmt.Sprintf("any difference among the %d values of %s was tested by F", len(d.Groups), d.Factor)
	case design.Trend:
		return fmt.Sprintf("the slope on %s was tested by t", d.Trend)
	}
	return fmt.Sprintf("the difference of %s from %s was tested by t", d.Case, d.Baseline)
}
