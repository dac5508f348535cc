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

// doubtfulShare of a list is too much to be false by the mean, when its q-values say otherwise.
const doubtfulShare = 0.15

func findings(study *analysis.Study, outcome probewise.Outcome, test significance.Result) []string {
	loci := len(outcome.Loci)
	findings := []string{probewise.Finding(study.Cohort, outcome.Tested(), loci, outcome.Hyper())}
	if loci == 0 {
		return findings
	}
	byMedian := slices.Max(table.Pick(test.QValues, outcome.Loci))
	share := max(byMedian, meanFalseShare(test, loci))
	findings = append(findings, analysis.ExpectedFalse(slices.Repeat([]float64{share}, loci)))
	if share > doubtfulShare && share > 2*byMedian {
		const finding = "Chance could give much of this list: the %d labellings of the samples give on average %s as many probes as strong. " +
			"SAM's q-values are lower, because they go by the median."
		findings = append(findings, fmt.Sprintf(finding, test.Permutations, analysis.Percent(share)))
	}
	return findings
}

// meanFalseShare returns the share of a list of loci that the mean over the permutations takes
// for false. Every list is the calls of some Δ.
func meanFalseShare(test significance.Result, loci int) float64 {
	for _, c := range test.Cutoffs {
		if c.Called <= loci {
			return min(c.MeanFalse/float64(loci), 1)
		}
	}
	return 0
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
		pooling = fmt.Sprintf("It worked on %d observations: samples that count as one were averaged, and a paired test left out any without a partner.", len(units.Labels))
	}
	permutations := units.Labels.Labellings(units.Blocks, params.Int(PermutationsParam), params.Seed()).Count
	return analysis.Paragraph(
		fmt.Sprintf("Significance Analysis of Microarrays (Tusher, Tibshirani and Chu, 2001; two classes, %s) was run with %s, "+
			"and called loci at a false discovery rate of %g.", test, analysis.Counted(permutations, "permutation", "permutations"), params.Number(analysis.FDRParam)),
		pooling,
	)
}
