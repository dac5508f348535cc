package sweep

import (
	"fmt"

	"dmh/internal/analysis"
)

func findings(bestTau, bestAUC float64) []string {
	return []string{fmt.Sprintf("τ = %g best tells the known methylated genes from the unmethylated ones, with a mean AUC of %.3g.", bestTau, bestAUC)}
}

func prose(study *analysis.Study) string {
	return analysis.Paragraph(
		study.RatiosProse(),
		fmt.Sprintf("The islands of the known genes were fitted by quantile regression (Sun et al., BMC Bioinformatics 2011) at τ = %s, "+
			"and scored at p < %s.", analysis.Series(study.Params.Numbers(tausParam)), analysis.Series(study.Params.Numbers(pCutoffsParam))),
	)
}
