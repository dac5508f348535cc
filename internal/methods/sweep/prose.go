package sweep

import (
	"fmt"

	"dmh/internal/analysis"
)

func findings(best winners) []string {
	if len(best.taus) > 1 {
		const finding = "τ = %s tie in telling the known methylated genes from the unmethylated ones, with a mean AUC of %.3g. " +
			"These genes cannot choose among them."
		return []string{fmt.Sprintf(finding, analysis.Series(best.taus), best.auc)}
	}
	const finding = "τ = %g best tells the known methylated genes from the unmethylated ones, with a mean AUC of %.3g."
	return []string{fmt.Sprintf(finding, best.taus[0], best.auc)}
}

func prose(study *analysis.Study) string {
	return analysis.Paragraph(
		study.RatiosProse(),
		fmt.Sprintf("The islands of the known genes were fitted by quantile regression (Sun et al., BMC Bioinformatics 2011) at τ = %s, "+
			"and scored at p < %s.", analysis.Series(study.Params.Numbers(tausParam)), analysis.Series(study.Params.Numbers(pCutoffsParam))),
	)
}
