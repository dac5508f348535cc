package regional

import (
	"math"
	"slices"

	"dmh/internal/stats"
)

const (
	// Steps are sought among the medians of bins of islands, which a few methylated
	// islands cannot move. A long chromosome has wider bins, since the search takes
	// time in the square of their number.
	binWidth = 7
	maxBins  = 200

	minBins = 3 // in a segment

	// MinSegment is the fewest islands that a change of copy number must span.
	// A shorter run cannot be told from methylation.
	MinSegment = minBins * binWidth

	// levelWindow is how many of the noise's σ a value may lie from its segment's first
	// level, and still count towards the final one.
	levelWindow = 2.5
)

// segmenter splits one sample's chromosomes into segments. It reuses its memory
// from sample to sample.
type segmenter struct {
	tracks  []track
	binSD   float64 // the noise of a bin's median
	scratch []float64
}

// track holds one chromosome's values, without the missing ones.
type track struct {
	span    Span
	values  []float64
	islands []int     // each value's
	bins    []float64 // medians
}

// binStart returns the index of a bin's first value.
func (t *track) binStart(bin int) int {
	return bin * len(t.values) / len(t.bins)
}

// load takes in means − own, bins it, and estimates the noise from the differences
// of adjacent bins, few of which straddle a step.
func (s *segmenter) load(means, own []float64, chromosomes []Span) {
	if s.tracks == nil {
		s.tracks = make([]track, len(chromosomes))
	}
	var differences []float64
	for c, span := range chromosomes {
		t := &s.tracks[c]
		*t = track{span: span, values: t.values[:0], islands: t.islands[:0], bins: t.bins}
		for i := span.From; i < span.To; i++ {
			if !math.IsNaN(means[i]) {
				t.values = append(t.values, means[i]-own[i])
				t.islands = append(t.islands, i)
			}
		}
		bins := min(len(t.values)/binWidth, maxBins)
		t.bins = slices.Grow(t.bins[:0], bins)[:bins]
		for b := range t.bins {
			t.bins[b] = s.median(t.values[t.binStart(b):t.binStart(b+1)])
			if b > 0 {
				differences = append(differences, math.Abs(t.bins[b]-t.bins[b-1]))
			}
		}
	}
	s.binSD = stats.MADToSD * stats.Median(differences) / math.Sqrt2
}

func (s *segmenter) median(values []float64) float64 {
	s.scratch = append(s.scratch[:0], values...)
	return stats.Median(s.scratch)
}

// segments returns none that is shorter than the given number of islands.
func (s *segmenter) segments(shortest int) Segments {
	bins := 0
	for _, t := range s.tracks {
		bins += len(t.bins)
	}
	// Schwarz's criterion, for a step's place and height.
	penalty := 2 * math.Log(float64(bins)) * s.binSD * s.binSD
	var segments Segments
	for c := range s.tracks {
		t := &s.tracks[c]
		if len(t.bins) >= minBins {
			segments = append(segments, s.refine(t, partition(t.bins, penalty), shortest)...)
		}
	}
	return segments
}

// run is a segment among a track's values.
type run struct {
	from, to int
	level    float64
}

// refine places each step to the island, given the bins at which segments start and end. A
// segment that turns out too short is left in place, as a part of its neighbour.
func (s *segmenter) refine(t *track, bounds []int, shortest int) Segments {
	runs := make([]run, len(bounds)-1)
	for k := range runs {
		runs[k] = run{to: len(t.values), level: s.median(t.bins[bounds[k]:bounds[k+1]])}
		if k > 0 {
			earliest := t.binStart(bounds[k] - 1)
			latest := t.binStart(bounds[k] + 1)
			runs[k].from = earliest + bestStep(t.values[earliest:latest], runs[k-1].level, runs[k].level)
			runs[k-1].to = runs[k].from
		}
	}
	runs = slices.DeleteFunc(runs, func(r run) bool { return r.to-r.from < shortest })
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

// partition minimises the squared distances of values from their segments' means, plus
// a penalty for each segment, by optimal partitioning (Jackson et al., IEEE Signal
// Processing Letters 2005). It returns 0, the start of each later segment, and len(values).
func partition(values []float64, penalty float64) []int {
	var sums, costs, reciprocals [maxBins + 1]float64
	var starts [maxBins + 1]int
	for i, v := range values {
		sums[i+1] = sums[i] + v
		reciprocals[i+1] = 1 / float64(i+1)
	}
	// The sum of the squared values is the same for every partition, and is left out.
	for end := 1; end <= len(values); end++ {
		least := math.Inf(1)
		for start := 0; start <= end-minBins; start++ {
			sum := sums[end] - sums[start]
			if cost := costs[start] - sum*sum*reciprocals[end-start]; cost < least {
				least = cost
				starts[end] = start
			}
		}
		costs[end] = least + penalty
	}

	bounds := []int{len(values)}
	for end := len(values); end > 0; end = starts[end] {
		bounds = append(bounds, starts[end])
	}
	slices.Reverse(bounds)
	return bounds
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
