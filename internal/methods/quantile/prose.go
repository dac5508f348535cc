package quantile

import (
	"fmt"

	"dmh/internal/analysis"
)

func findings(study *analysis.Study, summary map[string]any) []string {
	called := fmt.Sprintf("%d CpG islands were fitted. They could not be calibrated, so none is called.", summary["fitted_islands"])
	if summary["calibrated"] == true {
		called = fmt.Sprintf("%d of %d fitted CpG islands are %smethylated across the %d samples, compared with islands of their size, "+
			"at a false discovery rate of %g.",
			summary["loci"], summary["fitted_islands"], summary["direction"], len(study.Samples), study.Params.Number(analysis.FDRParam))
	}
	if !study.Compares() {
		return []string{called}
	}
	return []string{fmt.Sprintf("%d islands differ between %s and %s.", summary["differential_loci"], study.BaselineClass, study.CaseClass), called}
}

func prose(study *analysis.Study) string {
	params := study.Params
	return analysis.Paragraph(
		study.RatiosProse(),
		fmt.Sprintf("Each CpG island was fitted by quantile regression at τ = %g with sample and probe effects "+
			"(Sun et al., BMC Bioinformatics 2011), with kernel standard errors.", params.Number(tauParam)),
		fmt.Sprintf("The score counts samples with p < %g.", params.Number(pCutoffParam)),
		fmt.Sprintf("Islands were called by their mean level against islands of like size, at a Benjamini–Hochberg false discovery rate of %g.",
			params.Number(analysis.FDRParam)),
	)
}
