package significance

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// lanes is how many separate totals the permutations are dealt into. It is fixed, so
// that sums have the same bits on any number of cores.
const lanes = 16

// keptValues is how many sorted d the first pass may keep for the second: 8 MB.
const keptValues = 1 << 19

// permutations streams the d of each labelling, twice.
type permutations struct {
	*matrix
	twoclass.Labellings

	s0       float64
	share    *nullShare
	progress func(float64)
	done     atomic.Int64
	kept     [][]stats.Ranked // those of the first few labellings
}

func newPermutations(m *matrix, labellings twoclass.Labellings, s0 float64, observed []stats.Ranked, progress func(float64)) *permutations {
	p := &permutations{matrix: m, Labellings: labellings, s0: s0, share: newNullShare(observed, labellings.Count), progress: progress}
	p.kept = make([][]stats.Ranked, min(p.computed(), keptValues/len(m.rows)))
	return p
}

// computed is the number of labellings whose d is worked out, rather than mirrored.
func (p *permutations) computed() int {
	if p.Mirrored {
		return p.Count / 2
	}
	return p.Count
}

// each calls visit for every permutation, never twice at once with one lane.
func (p *permutations) each(ctx context.Context, visit func(lane int, sorted []stats.Ranked)) error {
	const passes = 2
	computed := p.computed()
	return parallel.EachWith(ctx, lanes, func(work *workspace, lane int) {
		for i := lane; i < computed && ctx.Err() == nil; i += lanes {
			sorted := p.sortedAt(i, work)
			visit(lane, sorted)
			if p.Mirrored {
				visit(lane, negate(sorted))
			}
			done := p.done.Add(1)
			p.progress(float64(done) / float64(passes*computed))
		}
	})
}

// sortedAt returns the d of the i-th labelling, or of its mirror if that was visited last.
func (p *permutations) sortedAt(i int, work *workspace) []stats.Ranked {
	if i >= len(p.kept) {
		return p.sortedD(p.At(i), p.s0, work)
	}
	if p.kept[i] == nil {
		p.kept[i] = slices.Clone(p.sortedD(p.At(i), p.s0, work))
	}
	return p.kept[i]
}

// negate changes the values' signs in place, and keeps them sorted.
func negate(sorted []stats.Ranked) []stats.Ranked {
	slices.Reverse(sorted)
	for i := range sorted {
		sorted[i].Value = -sorted[i].Value
	}
	return sorted
}

// expectedOrder returns the mean d of each rank.
func (p *permutations) expectedOrder(ctx context.Context) ([]float64, error) {
	n := len(p.rows)
	sums := make([]float64, lanes*n)
	err := p.each(ctx, func(lane int, sorted []stats.Ranked) {
		p.share.coarse.add(sorted)
		for rank, d := range sorted {
			sums[lane*n+rank] += d.Value
		}
	})
	means := make([]float64, n)
	for lane := range slices.Chunk(sums, n) {
		floats.AddScaled(means, 1/float64(p.Count), lane)
	}
	return means, err
}

// tally says, for each Δ, how many of a lane's permutations had each count beyond the cut points.
type tally [deltas]map[int]int

// countFalse fills in the cut-offs' false calls, and returns π₀.
func (p *permutations) countFalse(ctx context.Context, table []Cutoff) (float64, error) {
	tallies := make([]tally, lanes)
	for lane := range tallies {
		for i := range table {
			tallies[lane][i] = map[int]int{}
		}
	}
	p.share.narrow()
	err := p.each(ctx, func(lane int, sorted []stats.Ranked) {
		for i, c := range table {
			beyond := countBelow(sorted, c.Low) + countAbove(sorted, c.High)
			tallies[lane][i][beyond]++
		}
		for _, block := range p.share.fine {
			block.add(sorted)
		}
	})
	pi0 := p.share.estimate()
	for i := range table {
		table[i].False = pi0 * p.medianCount(tallies, i)
		table[i].MeanFalse = pi0 * float64(totalCount(tallies, i)+1) / float64(p.Count)
	}
	return pi0, err
}

func totalCount(tallies []tally, delta int) int {
	total := 0
	for _, t := range tallies {
		for count, times := range t[delta] {
			total += count * times
		}
	}
	return total
}

func (p *permutations) medianCount(tallies []tally, delta int) float64 {
	frequencies := map[int]int{}
	for _, t := range tallies {
		for count, times := range t[delta] {
			frequencies[count] += times
		}
	}
	median, seen := 0.0, 0
	for _, count := range slices.Sorted(maps.Keys(frequencies)) {
		for _, middle := range []int{(p.Count - 1) / 2, p.Count / 2} {
			if middle >= seen && middle < seen+frequencies[count] {
				median += float64(count) / 2
			}
		}
		seen += frequencies[count]
	}
	return median
}
