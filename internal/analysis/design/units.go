package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Unit is one independent observation: a sample, or the samples that a block joins.
type Unit struct {
	Name    string // its samples' names, joined by +
	Samples []int  // indices into [Design.Samples], in the order of their names

	Group int     // an index into [Design.Groups]; 0 if there are none
	Value float64 // in the column of a trend; 0 for other tests

	// Stratum numbers, from 0, the sets of units that are alike in every crossing block. A wrong
	// labelling may exchange groups only between whole units of one stratum.
	Stratum int
}

// units joins the samples that share a level of any block that lies within what is tested.
func (s study) units() []Unit {
	byName := make([]int, len(s.samples))
	for sample := range byName {
		byName[sample] = sample
	}
	slices.SortFunc(byName, func(a, b int) int { return cmp.Compare(s.samples[a].Name, s.samples[b].Name) })

	var units []Unit
	labels := s.unitLabels()
	unitOfLabel := map[int]int{}
	for _, sample := range byName {
		if _, seen := unitOfLabel[labels[sample]]; !seen {
			unitOfLabel[labels[sample]] = len(units)
			units = append(units, Unit{})
		}
		unit := &units[unitOfLabel[labels[sample]]]
		unit.Samples = append(unit.Samples, sample)
	}

	strata := map[string]int{}
	for i := range units {
		unit := &units[i]
		var names []string
		for _, sample := range unit.Samples {
			names = append(names, s.samples[sample].Name)
		}
		unit.Name = strings.Join(names, "+")

		switch s.test.kind {
		case TwoClasses, Factor:
			unit.Group = int(s.test.values[unit.Samples[0]])
		case Trend:
			unit.Value = s.test.values[unit.Samples[0]]
		}

		key := s.stratumKey(unit.Samples)
		if _, seen := strata[key]; !seen {
			strata[key] = len(strata)
		}
		unit.Stratum = strata[key]
	}
	return units
}

// unitLabels returns a number for each sample, the same for those of one unit.
func (s study) unitLabels() []int {
	labels := make([]int, len(s.samples))
	for sample := range labels {
		labels[sample] = sample
	}
	for _, block := range s.blocks {
		if !s.test.contains(block) {
			continue
		}
		for sample, level := range block.indices {
			kept := labels[slices.Index(block.indices, level)]
			replaced := labels[sample]
			for other, label := range labels {
				if label == replaced {
					labels[other] = kept
				}
			}
		}
	}
	return labels
}

// stratumKey spells out the levels that some samples have in the crossing blocks.
func (s study) stratumKey(samples []int) string {
	var key [][]int
	for _, block := range s.blocks {
		if s.test.contains(block) {
			continue
		}
		var levels []int
		for _, sample := range samples {
			levels = append(levels, block.indices[sample])
		}
		slices.Sort(levels)
		key = append(key, slices.Compact(levels))
	}
	return fmt.Sprint(key)
}

// Strata returns the indices of the units in each stratum. Without a crossing block, one stratum
// holds them all.
func (d Design) Strata() [][]int {
	var strata [][]int
	for i, unit := range d.Units {
		if unit.Stratum == len(strata) {
			strata = append(strata, nil)
		}
		strata[unit.Stratum] = append(strata[unit.Stratum], i)
	}
	return strata
}

// Pair holds the indices of two units that belong together.
type Pair struct {
	Baseline, Case int
}

// Pairs returns the pairs of a two-class design in which every stratum is one unit of each class,
// and nil for any other design.
func (d Design) Pairs() []Pair {
	if d.Kind != TwoClasses {
		return nil
	}
	var pairs []Pair
	for _, units := range d.Strata() {
		if len(units) != 2 || d.Units[units[0]].Group == d.Units[units[1]].Group {
			return nil
		}
		if d.Units[units[0]].Group == 1 {
			slices.Reverse(units)
		}
		pairs = append(pairs, Pair{Baseline: units[0], Case: units[1]})
	}
	return pairs
}
