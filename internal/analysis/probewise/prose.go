package probewise

import (
	"fmt"

	"dmh/internal/analysis"
)

// Finding says how many of the tested probes differ, and which way.
func Finding(c analysis.Cohort, tested, loci, hyper int) string {
	if loci == 0 {
		return fmt.Sprintf("None of the %d tested probes was found to differ between %s and %s.", tested, c.BaselineClass, c.CaseClass)
	}
	return fmt.Sprintf("The classes differ at %d of the %d tested probes: %s is more methylated than %s at %d, and less at %d.",
		loci, tested, c.CaseClass, c.BaselineClass, hyper, loci-hyper)
}

// Findings adds how many of the loci are expected to be false, given the q-value of each.
func Findings(c analysis.Cohort, tested, hyper int, qValues []float64) []string {
	findings := []string{Finding(c, tested, len(qValues), hyper)}
	if len(qValues) > 0 {
		findings = append(findings, analysis.ExpectedFalse(qValues))
	}
	return findings
}
