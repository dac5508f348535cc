package pam

import (
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
)

// poorErrorRate is half of what guessing would give.
const poorErrorRate = 0.25

func findings(study *analysis.Study, outcome probewise.Outcome, misclassified int) []string {
	return []string{
		fmt.Sprintf("%d of %d tested probes are kept to tell %s from %s.", len(outcome.Loci), outcome.Tested(), study.CaseClass, study.BaselineClass),
		fmt.Sprintf("They misclassify %d of %d samples in cross-validation.", misclassified, len(study.Samples)),
	}
}

func warnings(misclassified, samples int) []string {
	if float64(misclassified) < poorErrorRate*float64(samples) {
		return nil
	}
	return []string{fmt.Sprintf(
		"even the best threshold misclassifies %d of the %d samples in cross-validation, so these loci tell the classes apart poorly",
		misclassified, samples)}
}

// Prose describes the classifier for a methods paragraph.
func Prose(params analysis.Params) string {
	return fmt.Sprintf("Prediction Analysis of Microarrays (Tibshirani, Hastie, Narasimhan and Chu, 2002) "+
		"chose its shrinkage by %d-fold cross-validation.", params.Int(FoldsParam))
}
