package quantile

import (
	"math"

	"dmh/internal/analysis"
	"dmh/internal/figure"
)

func drawMA(s *analysis.Source, array string) []figure.Panel {
	id, sample := s.ChooseArray(array)
	s.Need(usedLoess(s.Finished), "the job did not normalise by loess")
	study := s.Sample(sample)
	if s.Failed() {
		return nil
	}
	spots := study.Spots(id)
	brightness := spots.Brightness()
	before := study.MeasuredRatios(spots)
	after, err := study.ArrayRatios(id)
	s.Need(err == nil && analysis.Count(before, math.IsNaN) < len(before), "the array has no usable spot")
	if s.Failed() {
		return nil
	}

	const intensityLabel = "mean log2 intensity"
	title := "Array " + figure.Plain(id.String())
	left := figure.NewPanel(title+"\nas measured", intensityLabel, ratioLabel)
	left.Cloud(brightness, before)
	x, y := removedTrend(brightness, before, after, left.X.Min, left.X.Max)
	left.Line("", x, y, figure.Orange, nil)

	right := figure.NewPanel(title+"\nafter loess", intensityLabel, ratioLabel)
	right.Cloud(brightness, after)
	right.Horizontal("", 0, figure.Orange)
	figure.ShareY(left, right)
	return []figure.Panel{left, right}
}

// removedTrend returns the mean of what normalisation subtracted, in bins of brightness. With a
// curve for each print tip, that is their mean. An empty bin is NaN.
func removedTrend(brightness, before, after []float64, low, high float64) (x, y []float64) {
	const bins = 100
	x = make([]float64, bins)
	y = make([]float64, bins)
	counts := make([]float64, bins)
	for row, own := range brightness {
		removed := before[row] - after[row]
		if math.IsNaN(removed) || low == high {
			continue
		}
		bin := min(int((own-low)/(high-low)*bins), bins-1)
		x[bin] += own
		y[bin] += removed
		counts[bin]++
	}
	for bin, count := range counts {
		x[bin] /= count
		y[bin] /= count
	}
	return x, y
}
