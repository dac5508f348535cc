package compare

import (
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/methods/mlda"
	"dmh/internal/methods/pam"
	"dmh/internal/methods/ratio"
	"dmh/internal/methods/sam"
)

func findings(study *analysis.Study, contenders []*contender) []string {
	var counts []string
	for _, c := range contenders {
		if c.failure == nil {
			counts = append(counts, fmt.Sprintf("%d by %s", len(c.loci), titles[c.name]))
		}
	}
	return []string{fmt.Sprintf("Between %s and %s, the numbers of loci are %s.", study.BaselineClass, study.CaseClass, analysis.Series(counts))}
}

func prose(study *analysis.Study, contenders []*contender) string {
	params := study.Params
	var ofMLDA string
	if contenders[0].name == mldaName && contenders[0].failure == nil {
		ofMLDA = mlda.Prose(params)
	}
	return analysis.Paragraph(
		ofMLDA,
		study.RatiosProse(),
		sam.Prose(params, params.Int(sam.PermutationsParam)),
		pam.Prose(params),
		ratio.Prose(params),
		fmt.Sprintf("Misclassification was estimated from %d resamples, as in Dai et al., BMC Bioinformatics 2008.", params.Int(bootstrapsParam)),
	)
}
