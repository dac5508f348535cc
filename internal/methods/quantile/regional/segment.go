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

	minBins = 2 // in a segment

	// MinIslands is the fewest that a chromosome must have to show its copy number.
	MinIslands = minBins * binWidth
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

// segments returns those that choose keeps of each chromosome's runs.
func (s *segmenter) segments(choose func([]run) []run) Segments {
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
			segments = append(segments, s.refine(t, partition(t.bins, penalty), choose)...)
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
