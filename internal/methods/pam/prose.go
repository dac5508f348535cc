package pam

import (
	"fmt"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
)

// poorErrorRate is half of what guessing would give.
const poorErrorRate = 0.25

const nestedProse = "Its error was estimated by nested cross-validation, in which each fold's shrinkage was chosen without that fold."

// misclassification has the errors of nested cross-validation, for each dealing into folds.
type misclassification []int

// usual is their mean, rounded up so that it is 0 only if there never was an error.
func (m misclassification) usual() int {
	total := 0
	for _, wrong := range m {
		total += wrong
	}
	return (total + len(m) - 1) / len(m)
}

func findings(study *analysis.Study, outcome probewise.Outcome, misclassified misclassification, samples int) []string {
	wrong := "none"
	if misclassified.usual() > 0 {
		wrong = fmt.Sprint("about ", misclassified.usual())
	}
	var spread string
	if slices.Min(misclassified) < slices.Max(misclassified) {
		spread = fmt.Sprintf(" (from %d to %d, over %d tries)", slices.Min(misclassified), slices.Max(misclassified), len(misclassified))
	}
	return []string{
		fmt.Sprintf("PAM keeps %d of the %d tested probes to tell %s from %s.", len(outcome.Loci), outcome.Tested(), study.CaseClass, study.BaselineClass),
		fmt.Sprintf("On samples that took no part in making it, such a classifier gets %s of the %d wrong%s.", wrong, samples, spread),
		"PAM looks for a classifier, and cannot say how many of its probes are false.",
	}
}

func warnings(misclassified, samples int) []string {
	if float64(misclassified) < poorErrorRate*float64(samples) {
		return nil
	}
	return []string{fmt.Sprintf(
		"PAM misclassifies %d of the %d samples in cross-validation, so these loci tell the classes apart poorly",
		misclassified, samples)}
}

// Prose describes the classifier for a methods paragraph.
func Prose(params analysis.Params) string {
	return fmt.Sprintf("Prediction Analysis of Microarrays (Tibshirani, Hastie, Narasimhan and Chu, 2002) "+
		"chose its shrinkage by %d-fold cross-validation.", params.Int(FoldsParam))
}
