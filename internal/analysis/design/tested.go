package design

import (
	"fmt"
	"slices"

	"dmh/internal/experiment"
)

// test is the column that a design tests. It is the zero value if there is none.
type test struct {
	kind   Kind
	column string
	groups []string    // nil for a trend
	values []float64   // for each sample: the index of its group, or its number in the trend
	terms  [][]float64 // of the model, with a value for each sample
}

func readTest(samples []experiment.Sample, kind Kind, request Request) (test, error) {
	switch kind {
	case TwoClasses:
		return readClasses(samples, request.Baseline, request.Case)
	case Factor:
		factor, err := readCategories(samples, request.Factor)
		if err != nil {
			return test{}, err
		}
		if len(factor.levels) < 2 {
			return test{}, fmt.Errorf("the column %q has the same value in every sample, so factor has nothing to compare", factor.name)
		}
		return groupTest(Factor, factor), nil
	case Trend:
		trend, err := readNumbers(samples, request.Trend)
		if err != nil {
			return test{}, err
		}
		if slices.Min(trend.values) == slices.Max(trend.values) {
			return test{}, fmt.Errorf("the column %q has the same value in every sample, so it has no trend", trend.name)
		}
		return test{kind: Trend, column: trend.name, values: trend.values, terms: [][]float64{trend.term()}}, nil
	}
	return test{}, nil
}

func readClasses(samples []experiment.Sample, baseline, cases string) (test, error) {
	classes := categories{name: ClassColumn, levels: []string{baseline, cases}}
	for _, sample := range samples {
		classes.indices = append(classes.indices, slices.Index(classes.levels, sample.Class))
	}
	if !slices.Contains(classes.indices, 0) || !slices.Contains(classes.indices, 1) {
		return test{}, fmt.Errorf("the comparison needs samples of two classes, and has not got both %q and %q", baseline, cases)
	}
	return groupTest(TwoClasses, classes), nil
}

func groupTest(kind Kind, groups categories) test {
	t := test{kind: kind, column: groups.name, groups: groups.levels, terms: groups.indicators()}
	for _, index := range groups.indices {
		t.values = append(t.values, float64(index))
	}
	return t
}

// subject names what is tested, in a message.
func (t test) subject() string {
	if t.kind == TwoClasses {
		return "the classes"
	}
	return fmt.Sprintf("the values of %q", t.column)
}

// contains reports whether a block lies within what is tested: the samples of each of its
// levels all have the same class, or the same value.
func (t test) contains(block categories) bool {
	if t.kind == NoTest {
		return false
	}
	return len(t.unmatched(block)) == len(t.values)
}

// coincidesWith reports whether a block lies within what is tested, and has so few levels that
// the test accounts for every difference between them.
func (t test) coincidesWith(block categories) bool {
	return t.contains(block) && len(block.levels) <= 1+len(t.terms)
}
