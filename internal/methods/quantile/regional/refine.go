package regional

import (
	"math"

	"dmh/internal/stats"
)

const (
	// A run of fewer than binWidth islands is taken for methylation. So is one of fewer than
	// longRun, if it steps further than one more copy does, which is log2 1.5, plus a margin.
	longRun   = 3 * binWidth
	largeStep = 0.7

	// In a segment of fewer bins than this, the two that straddle its ends can sway their median.
	fewBins = 5

	// refinements is how often the steps are moved. The second time has better levels to go by.
	refinements = 2

	// levelWindow is how many of the noise's σ a value may lie from its segment's first
	// level, and still count towards the final one.
	levelWindow = 2.5
)

// run is a segment among a track's values.
type run struct {
	from, to int
	level    float64
}

func everyRun(runs []run) []run {
	return runs
}

// copyNumberRuns leaves out the runs that look more like methylation.
func copyNumberRuns(runs []run) []run {
	var kept []run
	for k, r := range runs {
		step := math.Inf(1) // to the nearer of its neighbours' levels
		if k > 0 {
			step = math.Abs(r.level - runs[k-1].level)
		}
		if k+1 < len(runs) {
			step = min(step, math.Abs(r.level-runs[k+1].level))
		}
		if length := r.to - r.from; length >= longRun || length >= binWidth && step <= largeStep {
			kept = append(kept, r)
		}
	}
	return kept
}

// refine places each step to the island, given the bins at which segments start and end. A
// run that is not chosen is left in place, as a part of its neighbour.
func (s *segmenter) refine(t *track, bounds []int, choose func([]run) []run) Segments {
	runs := make([]run, len(bounds)-1)
	for k := range runs {
		runs[k] = run{from: t.binStart(bounds[k]), to: t.binStart(bounds[k+1]), level: s.median(t.bins[bounds[k]:bounds[k+1]])}
	}
	for range refinements {
		s.moveSteps(t, runs)
	}
	runs = choose(runs)
	if len(runs) == 0 {
		runs = []run{{to: len(t.values), level: s.median(t.bins)}}
	}

	// The median of n normal values has a variance of about πσ²/2n.
	width := float64(len(t.values)) / float64(len(t.bins))
	window := levelWindow * s.binSD * math.Sqrt(2*width/math.Pi)
	segments := make(Segments, len(runs))
	for k, r := range runs {
		segments[k] = Segment{Span: t.span, Shift: meanNear(t.values[r.from:r.to], r.level, window)}
		if k > 0 {
			segments[k].From = t.islands[r.from]
			segments[k-1].To = segments[k].From
		}
	}
	return segments
}

// moveSteps moves each step by up to a bin, and then finds the levels of short runs again. No
// run becomes empty.
func (s *segmenter) moveSteps(t *track, runs []run) {
	reach := t.binStart(1) + 1
	for k := 1; k < len(runs); k++ {
		before := &runs[k-1]
		after := &runs[k]
		earliest := max(after.from-reach, before.from+1)
		latest := min(after.from+reach, after.to)
		after.from = earliest + bestStep(t.values[earliest:latest], before.level, after.level)
		before.to = after.from
	}
	for k, r := range runs {
		if r.to-r.from < fewBins*binWidth {
			runs[k].level = s.median(t.values[r.from:r.to])
		}
	}
}

// bestStep returns how many values to give the level before a step, so that their
// absolute distances from the two levels are least. The last is left to the later level.
func bestStep(values []float64, before, after float64) int {
	best := 0
	var cost, least float64
	for i, v := range values[:len(values)-1] {
		cost += math.Abs(v-before) - math.Abs(v-after)
		if cost < least {
			least = cost
			best = i + 1
		}
	}
	return best
}

// meanNear returns the mean of the values within reach of a centre, or the centre
// if there are none. Methylated islands pull it less than they do a median.
func meanNear(values []float64, centre, reach float64) float64 {
	var sum, count float64
	for _, v := range values {
		isNear := float64(stats.Indicator(math.Abs(v-centre) < reach))
		sum += isNear * (v - centre)
		count += isNear
	}
	return centre + sum/max(count, 1)
}
