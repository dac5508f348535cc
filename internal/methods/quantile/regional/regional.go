// Package regional finds the part of each sample's ratios that long runs of
// neighbouring islands share. That is copy number, since methylation changes from
// one island to the next.
package regional

import (
	"context"
	"math"
	"slices"
	"sort"

	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// baselineReach is how many islands on each side say what an island's region is like.
const baselineReach = 50

// Span is a run of islands, from the index From up to but not including To.
type Span struct {
	From, To int
}

// Contains reports whether an island lies in the span.
func (s Span) Contains(island int) bool {
	return island >= s.From && island < s.To
}

// Segment is a run of islands that have one copy number in one sample.
type Segment struct {
	Span

	Shift float64 // its level
}

// Segments are those of one sample, in their order.
type Segments []Segment

// Shift returns the level at an island, or 0 if it lies in no segment. The search starts from
// the index at hint and leaves its result there, so that the next island takes no search.
func (s Segments) Shift(island int, hint *int) float64 {
	if *hint < len(s) && s[*hint].Contains(island) {
		return s[*hint].Shift
	}
	*hint = sort.Search(len(s), func(i int) bool { return s[i].To > island })
	if *hint < len(s) && s[*hint].Contains(island) {
		return s[*hint].Shift
	}
	return 0
}

// Find returns each sample's segments.
//
// means has a column for each sample, with its mean ratio in each island or NaN. The
// islands of each chromosome are in their order along it. A chromosome on which a
// sample has fewer than [MinSegment] values gets no segment.
func Find(ctx context.Context, means [][]float64, chromosomes []Span) ([]Segments, error) {
	own := stats.RowMeans(means)
	err := parallel.Each(ctx, len(chromosomes), func(c int) {
		subtractRunningMedian(own[chromosomes[c].From:chromosomes[c].To])
	})
	if err != nil {
		return nil, err
	}

	// What an island has in all samples and its neighbours lack would only hide the steps.
	segments := make([]Segments, len(means))
	err = parallel.EachWith(ctx, len(means), func(s *segmenter, sample int) {
		s.load(means[sample], own, chromosomes)
		segments[sample] = s.segments()
	})
	return segments, err
}

// subtractRunningMedian measures each value from the median of those within
// baselineReach of it. NaN stays NaN, and takes no part.
func subtractRunningMedian(values []float64) {
	original := slices.Clone(values)
	var window []float64 // sorted
	for i := -baselineReach; i < len(values); i++ {
		if entering := i + baselineReach; entering < len(values) && !math.IsNaN(original[entering]) {
			at, _ := slices.BinarySearch(window, original[entering])
			window = slices.Insert(window, at, original[entering])
		}
		if leaving := i - baselineReach - 1; leaving >= 0 && !math.IsNaN(original[leaving]) {
			at, _ := slices.BinarySearch(window, original[leaving])
			window = slices.Delete(window, at, at+1)
		}
		if i >= 0 && len(window) > 0 {
			values[i] -= (window[(len(window)-1)/2] + window[len(window)/2]) / 2
		}
	}
}
