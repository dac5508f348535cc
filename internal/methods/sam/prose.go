package sam

import (
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/analysis/twoclass"
	"dmh/internal/methods/sam/significance"
	"dmh/internal/table"
)

func findings(study *analysis.Study, outcome probewise.Outcome, test significance.Result) []string {
	return probewise.Findings(study.Cohort, outcome.Tested(), outcome.Hyper(), table.Pick(test.QValues, outcome.Loci))
}

// Prose describes the test of some data, for a methods paragraph.
func Prose(params analysis.Params, data twoclass.Data) string {
	data.Columns = make([][]float64, len(data.Labels)) // Only the labels and the blocks matter here.
	units := data.Pooled()
	test := "unpaired"
	if units.Pairs() != nil {
		test = "paired"
	}
	var pooling string
	if len(units.Labels) < len(data.Labels) {
		pooling = fmt.Sprintf("For it, samples that count as one were averaged, which left %d.", len(units.Labels))
	}
	permutations := units.Labels.Labellings(units.Blocks, params.Int(PermutationsParam), params.Seed()).Count
	return analysis.Paragraph(
		fmt.Sprintf("Significance Analysis of Microarrays (Tusher, Tibshirani and Chu, 2001; two classes, %s) was run with %d permutations, "+
			"and called loci at a false discovery rate of %g.", test, permutations, params.Number(analysis.FDRParam)),
		pooling,
	)
}
