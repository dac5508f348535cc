package sam

import (
	"fmt"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/analysis/twoclass"
	"dmh/internal/methods/sam/significance"
	"dmh/internal/table"
)

// A list is in doubt, whatever its q-values say, if the mean over the permutations takes
// doubtfulShare of it for false, or doubtfulCount of a probe in a list of up to shortList.
const (
	doubtfulShare = 0.15
	doubtfulCount = 0.05
	shortList     = 5
)

func findings(study *analysis.Study, outcome probewise.Outcome, test significance.Result) []string {
	loci := len(outcome.Loci)
	findings := []string{probewise.Finding(study.Cohort, outcome.Tested(), loci, outcome.Hyper())}
	if loci == 0 {
		return findings
	}
	byMedian := slices.Max(table.Pick(test.QValues, outcome.Loci))
	count := meanFalse(test, loci)
	byMean := min(count/float64(loci), 1)
	findings = append(findings, analysis.ExpectedFalse(slices.Repeat([]float64{max(byMedian, byMean)}, loci)))

	isDoubtful := byMean > doubtfulShare || loci <= shortList && count > doubtfulCount
	if isDoubtful && byMean > 2*byMedian {
		const finding = "Chance alone could give this list. Its q-values flatter it: they go by the median over the %d labellings " +
			"of the samples, which is 0 for any list that under half of them match."
		findings = append(findings, fmt.Sprintf(finding, test.Permutations))
	}
	return findings
}

// meanFalse returns how many of a list of loci the mean over the permutations takes for false.
// Every list is the calls of some Δ. No list is rarer than two labellings in all, since the real
// one gives it, and the same list in the other direction would have been reported as readily.
func meanFalse(test significance.Result, loci int) float64 {
	least := 2 / float64(test.Permutations)
	for _, c := range test.Cutoffs {
		if c.Called <= loci {
			return max(c.MeanFalse, least)
		}
	}
	return least
}

// Prose describes the test of some data, for a methods paragraph.
func Prose(params analysis.Params, data twoclass.Data) string {
	units := twoclass.Data{Labels: data.Labels, Blocks: data.Blocks}.Tested()
	test := "unpaired"
	if units.Pairs() != nil {
		test = "paired"
	}
	var pooling string
	if len(units.Labels) < len(data.Labels) {
		const sentence = "It worked on %d observations: samples that count as one were averaged, and a paired test left out any without a partner."
		pooling = fmt.Sprintf(sentence, len(units.Labels))
	}
	count := units.Labels.Labellings(units.Blocks, params.Int(PermutationsParam), params.Seed()).Count
	permutations := analysis.Counted(count, "permutation", "permutations")
	return analysis.Paragraph(
		fmt.Sprintf("Significance Analysis of Microarrays (Tusher, Tibshirani and Chu, 2001; two classes, %s) was run with %s, "+
			"and called loci at a false discovery rate of %g.", test, permutations, params.Number(analysis.FDRParam)),
		pooling,
	)
}
