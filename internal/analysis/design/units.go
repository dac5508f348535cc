package design

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// Unit is one independent observation: a sample, or the samples that a block joins.
type Unit struct {
	Name    string // its samples' names, joined by +
	Samples []int  // indices into [Design.Samples], in the order of their names

	Group int     // an index into [Design.Groups]; 0 if there are none
	Value float64 // its samples' mean in the column of a trend; 0 for other tests

	// Stratum numbers, from 0, the sets of units that are alike in every crossing block. A wrong
	// labelling may exchange groups only between whole units of one stratum.
	Stratum int

	// Family numbers, from 0, the sets of units that are close relatives: they are of one
	// individual, or are the two of a stratum that is a pair.
	Family int
}

// units joins the samples that any block makes count as one.
func (s study) units() []Unit {
	byName := experiment.ByName(s.samples, table.Indices(len(s.samples)))
	joined := connect(byName, func(first, second int) bool {
		return slices.ContainsFunc(s.blocks, func(b block) bool { return s.test.joins(b, first, second) })
	})

	units := make([]Unit, len(joined))
	strata := map[string]int{}
	for i, samples := range joined {
		key := s.stratumKey(samples)
		if _, seen := strata[key]; !seen {
			strata[key] = len(strata)
		}
		units[i] = Unit{Name: strings.Join(experiment.Names(table.Pick(s.samples, samples)), "+"), Samples: samples, Stratum: strata[key]}
		switch s.test.kind {
		case TwoClasses, Factor:
			units[i].Group = int(s.test.values[samples[0]])
		case Trend:
			units[i].Value = stat.Mean(table.Pick(s.test.values, samples), nil)
		}
	}
	s.findFamilies(units)
	return units
}

// stratumKey spells out the levels that some samples have in the crossing blocks.
func (s study) stratumKey(samples []int) string {
	var key [][]int
	for _, b := range s.blocks {
		if b.role == crossing {
			levels := table.Pick(b.indices, samples)
			slices.Sort(levels)
			key = append(key, slices.Compact(levels))
		}
	}
	return fmt.Sprint(key)
}

func (s study) findFamilies(units []Unit) {
	stratumSizes := make([]int, len(units))
	for _, unit := range units {
		stratumSizes[unit.Stratum]++
	}
	families := connect(table.Indices(len(units)), func(i, j int) bool {
		first := units[i]
		second := units[j]
		isPair := first.Stratum == second.Stratum && stratumSizes[first.Stratum] == 2 && first.Group != second.Group
		return isPair || slices.ContainsFunc(s.blocks, func(b block) bool {
			return b.isIndividual && b.indices[first.Samples[0]] == b.indices[second.Samples[0]]
		})
	})
	for family, members := range families {
		for _, i := range members {
			units[i].Family = family
		}
	}
}

// connect gathers the items that are tied to each other, directly or through others. The sets,
// and the items in each, keep the order given.
func connect(items []int, areTied func(first, second int) bool) [][]int {
	var sets [][]int
	isPlaced := make([]bool, len(items))
	for start := range items {
		if isPlaced[start] {
			continue
		}
		isPlaced[start] = true
		places := []int{start}
		for next := 0; next < len(places); next++ {
			for place, item := range items {
				if !isPlaced[place] && areTied(items[places[next]], item) {
					isPlaced[place] = true
					places = append(places, place)
				}
			}
		}
		slices.Sort(places)
		sets = append(sets, table.Pick(items, places))
	}
	return sets
}
