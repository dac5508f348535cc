package twoclass

// Block says how one sample is tied to others.
type Block struct {
	// Unit is shared by samples that count as one, such as the biopsies of one patient.
	// They are in the same class.
	Unit int

	// Stratum is shared by the units among which labels may be exchanged, such as a batch.
	Stratum int
}

// Blocks has an entry for each sample. If it is nil, the samples are independent.
type Blocks []Block

func (b Blocks) of(sample int) Block {
	if b == nil {
		return Block{Unit: sample}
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

// Pairs returns nil unless every stratum is one sample of each class.
func (d Data) Pairs() []Pair {
	var pairs []Pair
	for _, stratum := range d.Blocks.strata(len(d.Labels)) {
		if len(stratum) != 2 || len(stratum[0]) != 1 || len(stratum[1]) != 1 {
			return nil
		}
		first, second := stratum[0][0], stratum[1][0]
		switch {
		case d.Labels[first] == d.Labels[second]:
			return nil
		case d.Labels[second]:
			pairs = append(pairs, Pair{Baseline: first, Case: second})
		default:
			pairs = append(pairs, Pair{Baseline: second, Case: first})
		}
	}
	return pairs
}

// Inseparable lists the smallest sets of samples that can be left out without leaving a
// close relative in: the pairs if there are pairs, and otherwise the units.
func (d Data) Inseparable() [][]int {
	pairs := d.Pairs()
	if pairs == nil {
		return d.Blocks.units(len(d.Labels))
	}
	sets := make([][]int, len(pairs))
	for i, pair := range pairs {
		sets[i] = []int{pair.Baseline, pair.Case}
	}
	return sets
}
