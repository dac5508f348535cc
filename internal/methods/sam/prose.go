package sam

import (
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
)

func findings(study *analysis.Study, outcome probewise.Outcome) []string {
	return []string{probewise.Finding(study.Cohort, outcome.Tested(), len(outcome.Loci), outcome.Hyper())}
}

// Prose describes the test for a methods paragraph.
func Prose(params analysis.Params, permutations int) string {
	return fmt.Sprintf("Significance Analysis of Microarrays (Tusher, Tibshirani and Chu, 2001) was run with %d permutations, "+
		"and loci were called at a false discovery rate of %g.", permutations, params.Number(analysis.FDRParam))
}
