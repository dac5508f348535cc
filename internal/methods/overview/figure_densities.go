package overview

import (
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/stats"
	"dmh/internal/table"
)

const (
	// densityProbes is enough to draw a smooth curve from.
	densityProbes = 30_000

	densityBins = 120

	// tailShare of each sample's ratios, at either end, may lie outside the drawing.
	tailShare = 0.005
)

// smoothing spreads a bin's count over its neighbours, nearly as a normal kernel would.
var smoothing = []float64{1.0 / 64, 6.0 / 64, 15.0 / 64, 20.0 / 64, 15.0 / 64, 6.0 / 64, 1.0 / 64}

func drawDensities(s *analysis.Source, _ string) []figure.Panel {
	rows := stats.Subset(s.ProbeNames(), densityProbes)
	before := make([][]float64, len(s.Samples))
	s.EachSample(func(sample int, study *analysis.Study) error {
		before[sample] = present(measuredRatios(study, study.Samples[0], rows))
		return nil
	})
	stored := s.RowsAt(ratiosName, rows)
	var after [][]float64
	for _, sample := range s.Samples {
		after = append(after, present(table.Floats(stored.Values(analysis.SamplesGroup, sample.Name))))
	}
	low, high := commonRange(slices.Concat(before, after))
	s.Need(low < high, "the ratios do not vary")
	if s.Failed() {
		return nil
	}

	title := "After normalisation (" + s.Params.Text(analysis.NormalizationParam) + ")"
	left := figure.NewPanel("As measured", "log2 ratio", "density")
	right := figure.NewPanel(title, "log2 ratio", "density")
	classes := s.Classes()
	for sample, own := range classes.Colors() {
		x, y := density(before[sample], low, high)
		left.Hairline(x, y, own)
		x, y = density(after[sample], low, high)
		right.Hairline(x, y, own)
	}
	classes.Legend(right)
	figure.ShareY(left, right)
	return []figure.Panel{left, right}
}

// measuredRatios returns some rows of a sample's ratios before normalisation, averaged over its arrays.
func measuredRatios(study *analysis.Study, sample experiment.Sample, rows []int) []float64 {
	var arrays [][]float64
	for _, array := range sample.Arrays {
		spots := study.Spots(experiment.ArrayID{Sample: sample.Name, Array: array})
		arrays = append(arrays, table.Pick(study.MeasuredRatios(spots), rows))
	}
	return stats.RowMeans(arrays)
}

func present(values []float64) []float64 {
	return slices.DeleteFunc(values, math.IsNaN)
}

// commonRange holds all but the tails of every column. It reorders their values.
func commonRange(columns [][]float64) (low, high float64) {
	low = math.Inf(1)
	high = math.Inf(-1)
	for _, values := range columns {
		if len(values) > 0 {
			low = min(low, stats.Quantile(values, tailShare))
			high = max(high, stats.Quantile(values, 1-tailShare))
		}
	}
	return low, high
}

// density returns a smoothed histogram whose whole area is 1. Without values it is NaN.
func density(values []float64, low, high float64) (x, y []float64) {
	width := (high - low) / densityBins
	reach := len(smoothing) / 2
	counts := make([]float64, densityBins+2*reach)
	for _, value := range values {
		bin := math.Floor((value-low)/width) + float64(reach)
		if bin >= 0 && bin < float64(len(counts)) {
			counts[int(bin)]++
		}
	}
	for bin := range densityBins {
		count := 0.0
		for i, share := range smoothing {
			count += share * counts[bin+i]
		}
		x = append(x, low+(float64(bin)+0.5)*width)
		y = append(y, count/(width*float64(len(values))))
	}
	return x, y
}
