package design

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/stats/linmod"
)

// source is a column of the sheet, with the terms that it adds to the model.
type source struct {
	name    string
	isBlock bool
	terms   [][]float64 // with a value for each unit
}

// repeatError reports a column that adds nothing to the others.
type repeatError struct {
	source

	repeats []string // the columns that account for it; none if it is constant
}

func (e repeatError) Error() string {
	if len(e.repeats) == 0 {
		return fmt.Sprintf("the column %q does not vary among the samples, so it cannot be allowed for; leave it out", e.name)
	}
	const message = "the column %q repeats %s, so their effects cannot be told apart; leave one out of blocks or covariates"
	return fmt.Sprintf(message, e.name, quoted(e.repeats))
}

// model builds the terms for some units, and refuses a design that cannot be fitted.
func (s study) model(units []Unit) (linmod.Model, error) {
	sources := s.sources(units)
	var model linmod.Model
	for i, added := range sources {
		// A block may repeat some of another's levels. Only its new terms are kept.
		terms := newTerms(model.Adjusted, added.terms)
		if len(terms) == 0 && len(added.terms) > 0 && !added.isAveragedOut() {
			if 1+len(model.Adjusted) >= len(units) {
				return model, s.noFreedomError(len(units))
			}
			return model, repeatError{source: added, repeats: culprits(sources[:i], added, 0)}
		}
		model.Adjusted = append(model.Adjusted, terms...)
	}

	tested := source{name: s.test.column, terms: perUnit(s.test.terms, units)}
	model.Tested = newTerms(model.Adjusted, tested.terms)
	if 1+len(model.Adjusted)+len(model.Tested) >= len(units) && s.needsFreedom() {
		return model, s.noFreedomError(len(units))
	}
	if len(model.Tested) < len(tested.terms) {
		return model, repeatError{source: tested, repeats: culprits(sources, tested, len(tested.terms)-1)}
	}
	return model, nil
}

// isAveragedOut reports whether every unit has the same mix of a block's levels, as when each
// patient's replicates were spread evenly over the batches. Their mean has then allowed for it.
func (s source) isAveragedOut() bool {
	return s.isBlock && len(newTerms(nil, s.terms)) == 0
}

// needsFreedom is false for a design with nothing in it, which suits even a single sample.
func (s study) needsFreedom() bool {
	return s.test.kind != NoTest || len(s.blocks)+len(s.covariates) > 0
}

// sources lists the crossing blocks, the finest first, and then the covariates.
func (s study) sources(units []Unit) []source {
	var sources []source
	for _, block := range s.blocks {
		if block.role == crossing {
			sources = append(sources, source{name: block.name, isBlock: true, terms: perUnit(block.indicators(), units)})
		}
	}
	slices.SortFunc(sources, func(a, b source) int {
		return cmp.Or(cmp.Compare(len(b.terms), len(a.terms)), cmp.Compare(a.name, b.name))
	})
	for _, covariate := range s.covariates {
		sources = append(sources, source{name: covariate.name, terms: perUnit([][]float64{covariate.term()}, units)})
	}
	return sources
}

// perUnit averages each term over each unit's samples, as [Design.Pool] does their measurements.
func perUnit(terms [][]float64, units []Unit) [][]float64 {
	averaged := make([][]float64, len(terms))
	for i, term := range terms {
		for _, unit := range units {
			sum := 0.0
			for _, sample := range unit.Samples {
				sum += term[sample]
			}
			averaged[i] = append(averaged[i], sum/float64(len(unit.Samples)))
		}
	}
	return averaged
}

// newTerms returns those of the added terms that do not repeat the terms before them.
func newTerms(existing, added [][]float64) [][]float64 {
	var terms [][]float64
	for _, i := range linmod.Independent(slices.Concat(existing, added)) {
		if i >= len(existing) {
			terms = append(terms, added[i-len(existing)])
		}
	}
	return terms
}

// culprits names the earlier columns that leave a column with no more than tooFew new terms: none
// if it has that few on its own, the first that does it alone, or else all of them.
func culprits(earlier []source, added source, tooFew int) []string {
	if len(newTerms(nil, added.terms)) <= tooFew {
		return nil
	}
	var names []string
	for _, other := range earlier {
		if len(newTerms(other.terms, added.terms)) <= tooFew {
			return []string{other.name}
		}
		names = append(names, other.name)
	}
	return names
}

func (s study) noFreedomError(units int) error {
	var columns []string
	if s.test.kind != NoTest {
		columns = append(columns, s.test.column)
	}
	for _, block := range s.blocks {
		columns = append(columns, block.name)
	}
	for _, covariate := range s.covariates {
		columns = append(columns, covariate.name)
	}
	const message = "the design has no degrees of freedom: with %s, its %d independent samples leave nothing to measure the noise by; " +
		"use fewer blocks, covariates or groups, or more samples"
	return fmt.Errorf(message, quoted(columns), units)
}

// quoted joins the names of columns, each in quotes.
func quoted(columns []string) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = strconv.Quote(column)
	}
	return strings.Join(names, " and ")
}
