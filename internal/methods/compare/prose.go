package compare

import (
	"fmt"
	"math"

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
		fmt.Sprintf("Up to %g%% of SAM's are expected to be false. PAM and the fixed rule give no such figure.",
			math.Round(1e6*study.Params.Number(analysis.FDRParam))/1e4),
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
	return fmt.Sprintf("As a label check, MLDA was run again with the samples put in the wrong classes, in %d ways. "+
		"Those gave a median of %g loci, so %s of its list may be false, and %s of all labellings gave a list as strong. "+
		"That %s a real difference.", len(labels.Relabellings), labels.Median, analysis.Percent(labels.FDR), analysis.Percent(labels.PValue), verdict)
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
		fmt.Sprintf("For the leave-one-out error, the loci were chosen again in %d rounds, which left out each sample once.", len(last.Rounds())),
	)
}
