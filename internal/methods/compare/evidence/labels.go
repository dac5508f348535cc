package evidence

import (
	"context"
	"math"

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

// CheckLabels runs the method under every wrong labelling within the blocks, or under up to
// most random ones.
func (s Study) CheckLabels(ctx context.Context, loci []Locus, most int, progress func(total int) (labellingDone func())) (LabelCheck, error) {
	wrong := s.Labels.Labellings(s.Blocks, most, s.Seed).Wrong()
	check := LabelCheck{Relabellings: make([]Relabelling, len(wrong)), FDR: math.NaN()}
	labellingDone := progress(len(wrong))
	err := parallel.Each(ctx, len(wrong), func(i int) {
		check.Relabellings[i] = s.relabel(ctx, wrong[i])
		labellingDone()
	})

	var counts []float64
	asStrong := 1 // the true labelling
	for _, r := range check.Relabellings {
		if !math.IsNaN(r.Loci) {
			counts = append(counts, r.Loci)
			asStrong += stats.Indicator(r.Strength >= strength(loci))
		}
	}
	check.Median = stats.Median(counts)
	check.PValue = float64(asStrong) / float64(len(counts)+1)
	if len(loci) > 0 {
		check.FDR = min(check.Median/float64(len(loci)), 1)
	}
	return check, err
}

func (s Study) relabel(ctx context.Context, labels twoclass.Labels) Relabelling {
	found, err := s.Select(ctx, s.All(), labels)
	if err != nil {
		return Relabelling{Labels: labels, Loci: math.NaN(), Strength: math.NaN()}
	}
	return Relabelling{Labels: labels, Loci: float64(len(found)), Strength: strength(found)}
}
