package analysis

import (
	"cmp"
	"math"
	"slices"

	"dmh/internal/table"
)

// The names of the result tables.
const (
	controlsTable         = "controls"
	cutoffsTable          = "cutoffs"
	differentialTable     = "differential"
	effectsTable          = "effects"
	evaluationTable       = "evaluation"
	genesTable            = "genes"
	likelihoodRatiosTable = "likelihood_ratios"
	labellingsTable       = "labellings"
	lociTable             = "loci"
	methodsTable          = "methods"
	modelsTable           = "models"
	ratesTable            = "rates"
	residualsTable        = "residuals"
	rocTable              = "roc"
	ruleTable             = "rule"
	scoresTable           = "scores"
)

// where returns the indices of the values that pass a test.
func where[T any](values []T, passes func(T) bool) []int {
	var indices []int
	for i, v := range values {
		if passes(v) {
			indices = append(indices, i)
		}
	}
	return indices
}

// atMost returns the indices of the values up to a limit, and never of a NaN.
func atMost(values []float64, limit float64) []int {
	return where(values, func(v float64) bool { return v <= limit })
}

// bestFirst sorts rows by falling merit, with NaN last and ties by name.
func bestFirst(rows []int, key func(row int) (merit float64, name string)) []int {
	slices.SortFunc(rows, func(a, b int) int {
		meritA, nameA := key(a)
		meritB, nameB := key(b)
		if order := cmp.Compare(meritB, meritA); order != 0 {
			return order
		}
		return cmp.Compare(nameA, nameB)
	})
	return rows
}

// direction names the sign of case − baseline, if it has one.
func direction(difference float64) string {
	switch {
	case difference > 0:
		return "hyper"
	case difference < 0:
		return "hypo"
	}
	return ""
}

// ranks numbers the rows of a table that is ordered best first.
func ranks(rows int) table.Column {
	values := make(table.Numbers, rows)
	for i := range values {
		values[i] = float64(i + 1)
	}
	return table.Column{Name: "rank", Values: values}
}

// orNull makes a number fit for a summary, since JSON has no NaN.
func orNull(v float64) any {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return v
}
