package probewise

import (
	"fmt"

	"dmh/internal/analysis"
)

// Findings say how many of the tested probes differ, which way, and how many of them are
// expected to be false. qValues has an entry for each locus.
func Findings(c analysis.Cohort, tested, hyper int, qValues []float64) []string {
	loci := len(qValues)
	if loci == 0 {
		return []string{fmt.Sprintf("None of the %d tested probes was found to differ between %s and %s.", tested, c.BaselineClass, c.CaseClass)}
	}
	return []string{
		fmt.Sprintf("The classes differ at %d of the %d tested probes: %s is more methylated than %s at %d, and less at %d.",
			loci, tested, c.CaseClass, c.BaselineClass, hyper, loci-hyper),
		analysis.ExpectedFalse(qValues),
	}
}
