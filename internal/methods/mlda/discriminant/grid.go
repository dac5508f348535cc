package discriminant

import (
	"errors"
	"math"

	"dmh/internal/experiment"
	"dmh/internal/stats"
)

// spotPairs holds each probe's spot on the two arrays of a sample.
type spotPairs struct {
	ratios  [2][]float64
	quality [2][]experiment.Quality
}

// worse returns the lower quality of a probe's two spots.
func (s *spotPairs) worse(probe int) experiment.Quality {
	return max(s.quality[0][probe], s.quality[1][probe])
}

// candidateCutoffs runs steps 7 and 8: the rates of every pair of cut-offs.
func candidateCutoffs(spots spotPairs, steps int, work *workspace) ([]Cutoffs, error) {
	first, second := work.a[:0], work.b[:0]
	for probe := range spots.ratios[0] {
		if spots.worse(probe) == experiment.Good {
			first = append(first, spots.ratios[0][probe])
			second = append(second, spots.ratios[1][probe])
		}
	}
	reach := func(sign float64) float64 {
		return min(upperDecile(first, sign, work.c), upperDecile(second, sign, work.c))
	}
	methylated := newLadder(reach(+1), steps)
	unmethylated := newLadder(reach(-1), steps)
	if methylated.len() == 0 || unmethylated.len() == 0 {
		return nil, errors.New("step 7 (grid): the grid of cut-offs is empty, because the good spots do not separate into " +
			"methylated and unmethylated ones; check the controls and flags, or leave the sample out with exclude")
	}

	counts := countBins(first, second, unmethylated, methylated)
	candidates := make([]Cutoffs, 0, unmethylated.len()*methylated.len())
	for j := range unmethylated.len() {
		for i := range methylated.len() {
			isU := binRange{0, unmethylated.len() - j}
			isM := binRange{unmethylated.len() + 1 + i, counts.bins}
			if cutoffs, ok := counts.rates(isU, isM); ok {
				cutoffs.Unmethylated = -unmethylated.rung(j)
				cutoffs.Methylated = methylated.rung(i)
				candidates = append(candidates, cutoffs)
			}
		}
	}
	return candidates, nil
}

// upperDecile is the 0.9 quantile of the magnitudes of the ratios with the
// given sign, or NaN if there are none.
func upperDecile(ratios []float64, sign float64, scratch []float64) float64 {
	n := 0
	for _, ratio := range ratios {
		scratch[n] = sign * ratio
		n += stats.Indicator(sign*ratio > 0)
	}
	return stats.Quantile(scratch[:n], 0.9)
}

// ladder holds the magnitudes of one side's candidate cut-offs: 1 + i·step.
type ladder struct {
	bounds  []float64 // the rungs, between −Inf and +Inf
	perStep float64
}

func newLadder(top float64, steps int) ladder {
	step := top / float64(steps)
	bounds := []float64{math.Inf(-1)}
	for i := 0.0; 1+i*step <= top; i++ {
		bounds = append(bounds, 1+i*step)
	}
	return ladder{bounds: append(bounds, math.Inf(1)), perStep: 1 / step}
}

func (l *ladder) len() int           { return len(l.bounds) - 2 }
func (l *ladder) rung(i int) float64 { return l.bounds[i+1] }

// passed counts the rungs strictly below a magnitude.
func (l *ladder) passed(magnitude float64) int {
	// Arithmetic is right to within one rung; comparing settles it exactly.
	n := max(0, int(min((magnitude-1)*l.perStep+1, float64(l.len()))))
	return n + stats.Indicator(l.bounds[n+1] < magnitude) - stats.Indicator(l.bounds[n] >= magnitude)
}

// binCounts is a summed-area table of the probes by the bins of their two
// likelihood ratios, so that any cell of the paper's Table 3 is four look-ups.
// Bins run from the most unmethylated to the most methylated.
type binCounts struct {
	bins  int
	below []int // at i·(bins+1) + j, the probes with bins under i and j
}

// binRange is the half-open range of bins [from, to).
type binRange struct {
	from, to int
}

func countBins(first, second []float64, unmethylated, methylated ladder) binCounts {
	bins := unmethylated.len() + 1 + methylated.len()
	width := bins + 1
	below := make([]int, width*width)

	sides := [2]ladder{methylated, unmethylated}
	signs := [2]int{+1, -1}
	bin := func(ratio float64) int {
		side := stats.Indicator(ratio < 0)
		return unmethylated.len() + signs[side]*sides[side].passed(math.Abs(ratio))
	}
	for probe := range first {
		below[(bin(first[probe])+1)*width+bin(second[probe])+1]++
	}
	for i := 1; i < width; i++ {
		for j := 1; j < width; j++ {
			below[i*width+j] += below[(i-1)*width+j] + below[i*width+j-1] - below[(i-1)*width+j-1]
		}
	}
	return binCounts{bins: bins, below: below}
}

func (c binCounts) count(first, second binRange) float64 {
	at := func(i, j int) int { return c.below[i*(c.bins+1)+j] }
	return float64(at(first.to, second.to) - at(first.from, second.to) - at(first.to, second.from) + at(first.from, second.from))
}

// rates applies the paper's formulas 9 to 12. It reports false if either array
// has no spot in one of the two states.
func (c binCounts) rates(isU, isM binRange) (Cutoffs, bool) {
	all := binRange{0, c.bins}
	firstU := c.count(isU, all)
	secondU := c.count(all, isU)
	firstM := c.count(isM, all)
	secondM := c.count(all, isM)
	if firstU == 0 || secondU == 0 || firstM == 0 || secondM == 0 {
		return Cutoffs{}, false
	}
	uu := c.count(isU, isU)
	um := c.count(isU, isM)
	mu := c.count(isM, isU)
	mm := c.count(isM, isM)
	return Cutoffs{
		IRMethylated:   inUnits(um/secondM+mu/firstM) / unitsPerOne,
		IRUnmethylated: inUnits(mu/secondU+um/firstU) / unitsPerOne,
		CRMethylated:   mm/secondM + mm/firstM,
		CRUnmethylated: uu/firstU + uu/secondU,
	}, true
}
