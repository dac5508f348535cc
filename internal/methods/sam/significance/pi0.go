package significance

import (
	"math"
	"sort"
	"sync/atomic"

	"dmh/internal/stats"
)

// nullShare estimates π₀: twice the share of the observed d that lie between the
// quartiles of all the permuted ones, up to 1. The permuted d are not kept, so the first
// pass over them places each quartile in a block of the observed d, and the second
// within its block.
type nullShare struct {
	observed  []stats.Ranked
	quartiles [2]float64 // as ranks among the permuted d
	blockSize int
	coarse    ranks
	starts    [2]int
	fine      [2]ranks
}

func newNullShare(observed []stats.Ranked, permutations int) *nullShare {
	last := float64(permutations*len(observed) - 1)
	size := int(math.Sqrt(float64(len(observed))))
	return &nullShare{
		observed: observed, quartiles: [2]float64{last / 4, 3 * last / 4},
		blockSize: size, coarse: newRanks(observed, size),
	}
}

// narrow comes between the passes.
func (s *nullShare) narrow() {
	for i, quartile := range s.quartiles {
		s.starts[i] = max(s.coarse.upTo(quartile)-1, 0) * s.blockSize
		s.fine[i] = newRanks(s.observed[s.starts[i]:min(s.starts[i]+s.blockSize, len(s.observed))], 1)
	}
}

func (s *nullShare) estimate() float64 {
	upTo := func(i int) int { return s.starts[i] + s.fine[i].upTo(s.quartiles[i]) }
	return min(2*float64(upTo(1)-upTo(0))/float64(len(s.observed)), 1)
}

// ranks counts, for every step-th of some sorted values, the permuted d below it.
type ranks struct {
	of     []stats.Ranked
	step   int
	totals []atomic.Int64
}

func newRanks(of []stats.Ranked, step int) ranks {
	return ranks{of: of, step: step, totals: make([]atomic.Int64, (len(of)+step-1)/step)}
}

func (r ranks) add(permuted []stats.Ranked) {
	for i := range r.totals {
		r.totals[i].Add(int64(countBelow(permuted, r.of[i*r.step].Value)))
	}
}

// upTo returns how many of the values have at most that rank.
func (r ranks) upTo(rank float64) int {
	return sort.Search(len(r.totals), func(i int) bool { return float64(r.totals[i].Load()) > rank })
}
