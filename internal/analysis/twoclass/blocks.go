package twoclass

import (
	"slices"

	"dmh/internal/table"
)

// minPairs is the fewest whose differences have a spread.
const minPairs = 2

// Block says how one sample is tied to others.
type Block struct {
	// Unit is shared by samples that count as one, such as the biopsies of one patient.
	// They are in the same class.
	Unit int

	// Stratum is shared by the units among which labels may be exchanged, such as a batch.
	Stratum int

	// Family is shared by all the samples of one individual, in either class.
	Family int
}

// Blocks has an entry for each sample. If it is nil, the samples are independent.
type Blocks []Block

func (b Blocks) of(sample int) Block {
	if b == nil {
		return Block{Unit: sample, Family: sample}
	}
	return b[sample]
}

// unit lists its samples.
type unit = []int

// units lists them in the order of their first samples.
func (b Blocks) units(samples int) []unit {
	return group(samples, func(sample int) int { return b.of(sample).Unit })
}

// strata lists the units of each, likewise.
func (b Blocks) strata(samples int) [][]unit {
	units := b.units(samples)
	var strata [][]unit
	for _, members := range group(len(units), func(i int) int { return b.of(units[i][0]).Stratum }) {
		var stratum []unit
		for _, i := range members {
			stratum = append(stratum, units[i])
		}
		strata = append(strata, stratum)
	}
	return strata
}

// group gathers the numbers below n that have the same key.
func group(n int, key func(int) int) [][]int {
	var groups [][]int
	indexOf := map[int]int{}
	for i := range n {
		index, seen := indexOf[key(i)]
		if !seen {
			index = len(groups)
			indexOf[key(i)] = index
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], i)
	}
	return groups
}

// Pair holds two samples that belong together.
type Pair struct {
	Baseline, Case int
}

// Pairs returns nil unless every stratum that has both classes is one sample of each, and there
// are two such. A stratum of one class says nothing of the difference, and is passed over.
func (d Data) Pairs() []Pair {
	var pairs []Pair
	for _, stratum := range d.Blocks.strata(len(d.Labels)) {
		samples := slices.Concat(stratum...)
		baseline, cases := table.Pick(d.Labels, samples).Split()
		if len(baseline) == 0 || len(cases) == 0 {
			continue
		}
		if len(samples) > 2 {
			return nil
		}
		pairs = append(pairs, Pair{Baseline: samples[baseline[0]], Case: samples[cases[0]]})
	}
	if len(pairs) < minPairs {
		return nil
	}
	return pairs
}

// Inseparable lists the smallest sets of samples that can be left out without leaving a close
// relative in: the families, in the order of their first samples.
func (d Data) Inseparable() [][]int {
	return group(len(d.Labels), func(sample int) int { return d.Blocks.of(sample).Family })
}
