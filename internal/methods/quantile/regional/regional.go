// Package regional finds the part of each sample's ratios that long runs of
// neighbouring islands share. That is copy number, since methylation changes from
// one island to the next.
package regional

import (
	"context"
	"sort"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/parallel"
	"dmh/internal/stats"
)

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
// sample has fewer than [MinIslands] values gets no segment.
func Find(ctx context.Context, means [][]float64, chromosomes []Span) ([]Segments, error) {
	own := ownLevels(means, chromosomes)
	segments := make([]Segments, len(means))
	err := parallel.EachWith(ctx, len(means), func(s *segmenter, sample int) {
		s.load(means[sample], own, chromosomes)
		segments[sample] = s.segments(copyNumberRuns)
	})
	return segments, err
}

// ownLevels returns what each island has in all samples and its neighbours lack, which would
// only hide the samples' steps: its mean, less the level of that mean's own segment.
//
// Every run counts as a segment here. Otherwise one that some samples gain could count as the
// islands' own, and be taken for a loss in the other samples.
func ownLevels(means [][]float64, chromosomes []Span) []float64 {
	own := stats.RowMeans(means)
	var s segmenter
	s.load(own, make([]float64, len(own)), chromosomes)
	for _, segment := range s.segments(everyRun) {
		floats.AddConst(-segment.Shift, own[segment.From:segment.To])
	}
	return own
}
