package design

import (
	"regexp"
	"slices"

	"dmh/internal/table"
)

// minMatchedDF is the fewest degrees of freedom for which it pays to compare within a few
// individuals and leave the others out. Three pairs have as many.
const minMatchedDF = 2

// individualName matches the names of columns whose levels are individuals. The samples of one
// individual in one class share its own response, while those of one batch share only a shift.
var individualName = regexp.MustCompile(`(?i)^(pair|patient|subject|donor|individual|animal|mouse)([ _.-]?(id|no|number))?$`)

// role is what a block does in a design.
type role int

const (
	// crossing is a term of the model: what is tested is compared within its levels.
	crossing role = iota

	// nested lies within what is tested, and joins the samples of each level into a unit.
	nested

	// loose names individuals of whom too few have samples to compare. As a term it would throw
	// away all the others, so it only joins replicates into units.
	loose
)

// block is a column of categories that is allowed for.
type block struct {
	categories

	role         role
	isIndividual bool
}

func (t test) newBlock(column categories) block {
	b := block{categories: column, isIndividual: individualName.MatchString(column.name)}
	switch {
	case t.contains(column):
		b.role = nested
	case b.isIndividual && t.kind != NoTest && !t.isMatchedBy(column):
		b.role = loose
	}
	return b
}

// isMatchedBy reports whether to compare within a column's individuals. That must be able to
// estimate all that is tested, and must keep either every observation or most of them. Where half
// of the variance lies between individuals, half is the share at which the two tests are as precise.
func (t test) isMatchedBy(individuals categories) bool {
	if len(newTerms(individuals.indicators(), t.terms)) < len(t.terms) {
		return false
	}
	var all, matched, df int
	for _, values := range t.valuesByLevel(individuals) {
		all += len(values)
		if len(values) > 1 {
			matched += len(values)
			df += len(values) - 1
		}
	}
	return matched == all || 2*matched > all && df-len(t.terms) >= minMatchedDF
}

// valuesByLevel lists, for each level of a column, the distinct tested values of its samples.
func (t test) valuesByLevel(column categories) [][]float64 {
	values := make([][]float64, len(column.levels))
	for sample, level := range column.indices {
		if !slices.Contains(values[level], t.values[sample]) {
			values[level] = append(values[level], t.values[sample])
		}
	}
	return values
}

// unmatched returns the samples whose level of a column has only one tested value.
func (t test) unmatched(column categories) []int {
	values := t.valuesByLevel(column)
	return slices.DeleteFunc(table.Indices(len(t.values)), func(sample int) bool { return len(values[column.indices[sample]]) > 1 })
}

// joinsLevels reports whether a block makes one unit of each of its levels. A trend can average
// an individual's values too, where classes cannot.
func (t test) joinsLevels(b block) bool {
	return b.role == nested || b.role == loose && t.kind == Trend
}

// joins reports whether a block makes two samples count as one.
func (t test) joins(b block, first, second int) bool {
	if t.kind == NoTest || b.indices[first] != b.indices[second] {
		return false
	}
	return t.joinsLevels(b) || b.isIndividual && t.values[first] == t.values[second]
}

// joinsAny reports whether a block makes any two samples count as one.
func (t test) joinsAny(b block) bool {
	for first := range b.indices {
		for second := range first {
			if t.joins(b, first, second) {
				return true
			}
		}
	}
	return false
}
