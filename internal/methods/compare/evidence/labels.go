package evidence

import (
	"context"
	"math"
	"slices"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// Relabelling is one wrong way to label the samples. Its figures are NaN if the
// method fails.
type Relabelling struct {
	Labels   twoclass.Labels
	Loci     float64
	Strength float64 // the sum of the squares of theirs
}

// LabelCheck sets the true list beside those of wrong labellings.
type LabelCheck struct {
	Relabellings []Relabelling
	Median       float64 // of their numbers of loci
	FDR          float64 // Median over the true number, up to 1; NaN without loci

	// PValue is the share of the labellings, the true one included, whose loci are as
	// strong. Their number would not do: with one pair of samples exchanged, a clear
	// difference still gives the same loci, only weaker.
	PValue float64
}

func strength(loci []Locus) (sum float64) {
	for _, locus := range loci {
		sum += locus.Strength * locus.Strength
	}
	return sum
}

// CheckLabels tries every other labelling, or most random ones. Exchanging the two
// classes whole is not a wrong labelling.
func (s Study) CheckLabels(ctx context.Context, loci []Locus, most int, progress func(total int) (labellingDone func())) (LabelCheck, error) {
	labellings := s.Labels.Labellings(most, s.Seed)
	tried, done := make([]Relabelling, labellings.Count), progress(labellings.Count)
	err := parallel.Each(ctx, labellings.Count, func(i int) {
		defer done()
		labels := labellings.At(i)
		if slices.Equal(labels, s.Labels) || slices.EqualFunc(labels, s.Labels, func(a, b bool) bool { return a != b }) {
			return
		}
		found, failure := s.Select(ctx, s.All(), labels)
		if tried[i] = (Relabelling{Labels: labels, Loci: float64(len(found)), Strength: strength(found)}); failure != nil {
			tried[i].Loci, tried[i].Strength = math.NaN(), math.NaN()
		}
	})

	check := LabelCheck{Relabellings: slices.DeleteFunc(tried, func(r Relabelling) bool { return r.Labels == nil })}
	var counts []float64
	asStrong := 1
	for _, r := range check.Relabellings {
		if !math.IsNaN(r.Loci) {
			counts, asStrong = append(counts, r.Loci), asStrong+stats.Indicator(r.Strength >= strength(loci))
		}
	}
	check.Median, check.PValue = stats.Median(counts), float64(asStrong)/float64(len(counts)+1)
	if check.FDR = min(check.Median/float64(len(loci)), 1); len(loci) == 0 {
		check.FDR = math.NaN()
	}
	return check, err
}
