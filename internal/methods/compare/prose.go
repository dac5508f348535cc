package compare

import (
	"fmt"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/methods/mlda"
	"dmh/internal/methods/pam"
	"dmh/internal/methods/ratio"
	"dmh/internal/methods/sam"
)

func findings(study *analysis.Study, contenders []*contender, checked scrutiny) []string {
	var counts []string
	for _, c := range contenders {
		if c.failure == nil {
			counts = append(counts, fmt.Sprintf("%d by %s", len(c.loci), titles[c.name]))
		}
	}
	if counts == nil {
		return []string{"No method could compare the classes."}
	}
	findings := []string{
		fmt.Sprintf("Between %s and %s, the numbers of loci are %s.", study.BaselineClass, study.CaseClass, analysis.Series(counts)),
	}
	if slices.ContainsFunc(contenders, func(c *contender) bool { return c.name == samName && len(c.loci) > 0 }) {
		const finding = "By its own estimate, up to %g%% of SAM's are false; the method sam checks that figure, which is too low for a short list. " +
			"PAM and the fixed rule give none."
		findings = append(findings, fmt.Sprintf(finding, math.Round(1e6*study.Params.Number(analysis.FDRParam))/1e4))
	}
	if checked.wasMade() && !math.IsNaN(checked.labels.FDR) {
		findings = append(findings, labelCheckFinding(checked))
	}
	return findings
}

func labelCheckFinding(checked scrutiny) string {
	verdict := "supports"
	if !checked.isSupported() {
		verdict = "does not support"
	}
	labels := checked.labels
	return fmt.Sprintf("As a label check, MLDA was run again with the samples put in the wrong classes, in %s. "+
		"The median number of loci was then %g, so %s of its list may be false, and %s of all labellings gave a list as strong. "+
		"That %s a real difference.",
		analysis.Counted(len(labels.Relabellings), "way", "ways"), labels.Median, analysis.Percent(labels.FDR), analysis.Percent(labels.PValue), verdict)
}

func prose(study *analysis.Study, classes probewise.Classes, contenders []*contender, checked scrutiny) string {
	params := study.Params
	var ofMLDA string
	if checked.wasMade() {
		ofMLDA = analysis.Paragraph(mlda.ScoringProse(params), mlda.OutliersProse(params))
	}
	last := contenders[len(contenders)-1]
	return analysis.Paragraph(
		ofMLDA,
		study.RatiosProse(),
		sam.Prose(params, last.Data),
		pam.Prose(params),
		ratio.Prose(params),
		classes.BlocksProse(),
		fmt.Sprintf("Misclassification was estimated from %d resamples, as in Dai et al., BMC Bioinformatics 2008.", params.Int(bootstrapsParam)),
		fmt.Sprintf("For the leave-one-out error, the loci were chosen again in %s, which left out each sample once.",
			analysis.Counted(len(last.Rounds()), "round", "rounds")),
	)
}
