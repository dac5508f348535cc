package mlda

import (
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/methods/mlda/discriminant"
)

func scoredFindings(study *analysis.Study) []string {
	probes := analysis.Counted(len(study.Data.Probes.Names), "probe was", "probes were")
	samples := analysis.Counted(len(study.Samples), "sample", "samples")
	return []string{fmt.Sprintf("%s scored in %s. No loci were sought.", probes, samples)}
}

func comparedFindings(study *analysis.Study, l listing) []string {
	findings := probewise.Findings(study.Cohort, len(l.Probes), l.hyper(), l.qValues)
	if dropped := l.paperLoci - len(l.Loci); dropped > 0 {
		findings = append(findings, fmt.Sprintf("The paper's steps alone would list %d more, which wrong labellings of the samples explain too well "+
			"(q-values above %g).", dropped, study.Params.Number(fdrParam)))
	}
	return findings
}

// ScoringProse describes the paper's steps for each sample, for a methods paragraph.
func ScoringProse(params analysis.Params) string {
	var screening, weak string
	if params.Bool(screenControlsParam) {
		screening = "Controls that digestion darkened far more than the others were not used."
	}
	if params.Bool(analysis.ScoreFlaggedParam) {
		weak = "Weak spots were scored like good ones."
	}
	return analysis.Paragraph(
		fmt.Sprintf("Probes were scored by Methylation Linear Discriminant Analysis (Dai et al., BMC Bioinformatics 2008), with cut-offs that "+
			"aimed at an inconsistency rate of %g and a consistency rate of %g.", params.Number(inconsistencyParam), params.Number(consistencyParam)),
		screening,
		weak,
	)
}

// OutliersProse describes the paper's comparison of the classes, likewise.
func OutliersProse(params analysis.Params) string {
	return fmt.Sprintf("Probes whose mean scores differed between the classes were picked by its outlier rule, at a level of %g.",
		params.Number(pValueParam))
}

func qValuesProse(params analysis.Params, l listing) string {
	return fmt.Sprintf("Each was given a q-value from %s of the samples, and those with q ≤ %g are the loci.",
		analysis.Counted(l.labellings, "wrong labelling", "wrong labellings"), params.Number(fdrParam))
}

func tooFewWarning(c analysis.Cohort) string {
	return fmt.Sprintf("no loci were sought: that takes two classes of at least %d samples each, and the baseline class has %d and the case class %d",
		discriminant.MinClassSize, len(c.Baseline), len(c.Cases))
}

func criteriaWarning(sample string, c discriminant.Cutoffs, opts discriminant.Options) string {
	return fmt.Sprintf("sample %s misses the criteria: its two arrays agree poorly, with inconsistency rates of %g and %g (target %g) "+
		"and consistency rates of %.2f and %.2f (target %g); consider leaving it out with exclude",
		sample, c.IRMethylated, c.IRUnmethylated, opts.InconsistencyRate, c.CRMethylated, c.CRUnmethylated, opts.ConsistencyRate)
}
