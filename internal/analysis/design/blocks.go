package design

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/stats"
)

// usualBlocks are the names, in lower case, of the columns that are blocks by default.
var usualBlocks = []string{"batch", "pair", "patient", "subject", "donor"}

// identifierName matches names such as external_id.
var identifierName = regexp.MustCompile(`(?i)(^|[ _.-])id$`)

// NamesCategories reports whether a column's name says that it holds categories, even if they look
// like numbers.
func NamesCategories(column string) bool {
	isUsual := column == ClassColumn || slices.Contains(usualBlocks, strings.ToLower(column))
	return isUsual || individualName.MatchString(column) || identifierName.MatchString(column)
}

// UsualBlocks lists the columns that look like blocks: they are named batch, pair, patient,
// subject or donor, in any letter case, and put two or more of the samples together, but not all.
func UsualBlocks(samples []experiment.Sample) []string {
	var blocks []string
	for _, column := range Columns(samples) {
		if !slices.Contains(usualBlocks, strings.ToLower(column)) {
			continue
		}
		levels, indices := Levels(samples, column)
		withValue := 0
		for _, index := range indices {
			withValue += stats.Indicator(index >= 0)
		}
		joinsSome := withValue > len(levels)
		joinsAll := len(levels) == 1 && withValue == len(samples)
		if joinsSome && !joinsAll {
			blocks = append(blocks, column)
		}
	}
	return blocks
}

// defaultBlocks chooses among the usual blocks. It leaves out one that coincides with what is
// tested, and one that finer blocks already account for, as patients do for their batches.
// A block with missing values stays, to be refused by name.
func (s study) defaultBlocks() []string {
	var chosen []string
	var candidates []categories
	for _, name := range UsualBlocks(s.samples) {
		isCovariate := slices.ContainsFunc(s.covariates, func(covariate numbers) bool { return covariate.name == name })
		if isCovariate || name == s.test.column {
			continue
		}
		block, err := readCategories(s.samples, name)
		if err != nil {
			chosen = append(chosen, name)
		} else if !s.test.coincidesWith(block) {
			candidates = append(candidates, block)
		}
	}

	slices.SortStableFunc(candidates, func(a, b categories) int { return cmp.Compare(len(b.levels), len(a.levels)) })
	var kept []block
	for _, candidate := range candidates {
		tried := append(slices.Clone(kept), s.test.newBlock(candidate))
		if !s.repeatsBlock(tried) {
			kept = tried
			chosen = append(chosen, candidate.name)
		}
	}
	slices.Sort(chosen)
	return chosen
}

// repeatsBlock reports whether, with these blocks, one of them would add nothing to the others.
func (s study) repeatsBlock(blocks []block) bool {
	trial := study{samples: s.samples, test: s.test, blocks: blocks, covariates: s.covariates}
	_, err := trial.model(trial.units())
	repeat, isRepeat := errors.AsType[repeatError](err)
	return isRepeat && repeat.isBlock
}

func (s *study) readBlocks(names []string) error {
	var faults []error
	for _, name := range names {
		block, err := readCategories(s.samples, name)
		switch {
		case err != nil:
			err = fmt.Errorf("%w, or give blocks without it (an empty list means none)", err)
		case s.test.coincidesWith(block):
			err = fmt.Errorf("the block %q coincides with %s, and no analysis can tell the two apart; take it out of blocks", name, s.test.subject())
		case len(block.levels) == len(s.samples):
			const message = "the block %q has a different value in every sample, which leaves no degrees of freedom within it; " +
				"give the samples that belong together the same value, or take it out of blocks"
			err = fmt.Errorf(message, name)
		default:
			s.blocks = append(s.blocks, s.test.newBlock(block))
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// coincidingBlocks names the usual blocks that coincide with what is tested. It does not ask
// whether they were left out by default, so that a job's resolved parameters give the same warnings.
func (s study) coincidingBlocks() []string {
	var names []string
	for _, name := range UsualBlocks(s.samples) {
		block, err := readCategories(s.samples, name)
		if err == nil && name != s.test.column && s.test.coincidesWith(block) {
			names = append(names, name)
		}
	}
	return names
}

func (s study) coincidenceWarning(block string) string {
	const message = "the column %q coincides with %s, so it is not used as a block: no analysis can tell the two apart, " +
		"and any difference found may be due to %s"
	return fmt.Sprintf(message, block, s.test.subject(), block)
}
