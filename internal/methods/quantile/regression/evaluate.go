package regression

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/stats"
)

// Evaluation says how well scores set known methylated genes apart from known
// unmethylated ones, by the paper's three measures.
type Evaluation struct {
	AUC      float64 // ties count half
	MeanDiff float64
	TStat    float64 // Welch's; not finite if neither group's scores vary

	// The ROC curve, for calling the genes that score Thresholds[i] or more. It runs
	// from (0, 0) to (1, 1).
	Thresholds, TruePositives, FalsePositives []float64
}

// Evaluate compares the scores of two groups. With under two scores in either, its
// measures are NaN.
func Evaluate(methylated, unmethylated []float64) Evaluation {
	if min(len(methylated), len(unmethylated)) < 2 {
		return Evaluation{AUC: math.NaN(), MeanDiff: math.NaN(), TStat: math.NaN()}
	}
	high, highVariance := stat.MeanVariance(methylated, nil)
	low, lowVariance := stat.MeanVariance(unmethylated, nil)
	e := Evaluation{MeanDiff: high - low}
	e.TStat = e.MeanDiff / math.Sqrt(highVariance/float64(len(methylated))+lowVariance/float64(len(unmethylated)))

	scores := slices.Concat(methylated, unmethylated)
	isMethylated := slices.Concat(slices.Repeat([]bool{true}, len(methylated)), make([]bool, len(unmethylated)))
	stat.SortWeightedLabeled(scores, isMethylated, nil)
	e.TruePositives, e.FalsePositives, e.Thresholds = stat.ROC(nil, scores, isMethylated, nil)
	e.AUC = integrate.Trapezoidal(e.FalsePositives, e.TruePositives)
	e.Thresholds[0] = e.Thresholds[1] + 1 // In place of infinity: scores are counts.
	return e
}

// RuleScore is the fixed rule that the paper compares with: the number of samples
// in which at least percent of an island's observed probes exceed threshold.
func RuleScore(ratios [][]float64, rows []int, threshold float64, percent int) float64 {
	score := 0
	for _, column := range ratios {
		observed, above := 0, 0
		for _, row := range rows {
			observed += stats.Indicator(!math.IsNaN(column[row]))
			above += stats.Indicator(column[row] > threshold)
		}
		score += stats.Indicator(observed > 0 && 100*above >= percent*observed)
	}
	return float64(score)
}
