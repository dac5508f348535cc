package mlda

import (
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/methods/mlda/discriminant"
)

func scoredFindings(study *analysis.Study) []string {
	return []string{fmt.Sprintf("%d probes were scored in %d samples. No loci were sought.", len(study.Data.Probes.Names), len(study.Samples))}
}

func comparedFindings(study *analysis.Study, c discriminant.Comparison) []string {
	return []string{probewise.Finding(study.Cohort, len(c.Probes), len(c.Loci), countHyper(c))}
}

// Prose describes the paper's steps for a methods paragraph.
func Prose(params analysis.Params) string {
	return fmt.Sprintf("Arrays were analysed by Methylation Linear Discriminant Analysis (Dai et al., BMC Bioinformatics 2008). "+
		"Cut-offs aimed at an inconsistency rate of %g and a consistency rate of %g, and loci were called at p ≤ %g.",
		params.Number(inconsistencyParam), params.Number(consistencyParam), params.Number(pValueParam))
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
