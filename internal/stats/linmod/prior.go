package linmod

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/stats"
)

// varianceFloor, as a share of the median variance, gives a variance of zero a logarithm.
const varianceFloor = 1e-5

// prior is the scaled inverse χ² distribution from which the features' true variances come.
type prior struct {
	df    float64
	scale float64
	curve []float64 // a factor of the scale for each feature; nil without a variance covariate
}

func (p prior) variance(feature int) float64 {
	if p.curve == nil {
		return p.scale
	}
	return p.scale * p.curve[feature]
}

// fitPrior matches the mean and variance of the variances' logarithms (Smyth 2004, section
// 6.2). With e = log s² − ψ(d/2) + log(d/2), d₀ solves ψ′(d₀/2) = var e − mean ψ′(d/2), and
// log s₀² = mean e + ψ(d₀/2) − log(d₀/2). If the variances differ no more than chance makes
// them, d₀ is infinite. Features without degrees of freedom take no part.
func fitPrior(variances, dfs, covariate []float64) prior {
	used := make([]int, 0, len(dfs))
	for feature, df := range dfs {
		if df > 0 {
			used = append(used, feature)
		}
	}
	if len(used) < 2 {
		return prior{}
	}
	floored := flooredVariances(variances, used)
	meanVariance := stat.Mean(floored, nil)
	logs, chance := unbiasedLogs(floored, dfs, used)

	meanLog, spread := stat.MeanVariance(logs, nil)
	p := prior{df: math.Inf(1), scale: meanVariance}
	if covariate != nil {
		p.curve, spread = fitCurve(covariate, used, logs)
		for feature, height := range p.curve {
			p.curve[feature] = math.Exp(height - meanLog)
		}
		p.scale = math.Exp(meanLog)
	}
	if spread > chance {
		half := inverseTrigamma(spread - chance)
		p.df = 2 * half
		p.scale = math.Exp(meanLog + mathext.Digamma(half) - math.Log(half))
	}
	return p
}

func flooredVariances(variances []float64, used []int) []float64 {
	floored := make([]float64, len(used))
	for i, feature := range used {
		floored[i] = variances[feature]
	}
	median := stats.Median(floored)
	if median == 0 {
		median = 1
	}
	for i, feature := range used {
		floored[i] = max(variances[feature], varianceFloor*median)
	}
	return floored
}

// unbiasedLogs overwrites each variance with its e, and also returns the mean of ψ′(d/2):
// the variance that e would have by chance alone.
func unbiasedLogs(variances, dfs []float64, used []int) (logs []float64, chance float64) {
	biases := make([]float64, int(floats.Max(dfs))+1)
	chances := slices.Clone(biases)
	for df := 1; df < len(biases); df++ {
		half := float64(df) / 2
		biases[df] = mathext.Digamma(half) - math.Log(half)
		chances[df] = trigamma(half)
	}
	for i, feature := range used {
		df := int(dfs[feature])
		variances[i] = math.Log(variances[i]) - biases[df]
		chance += chances[df]
	}
	return variances, chance / float64(len(used))
}

func trigamma(x float64) float64 {
	return mathext.Zeta(2, x)
}

// inverseTrigamma bisects between the bounds 1/x < ψ′(x) < 1/x + 1/x².
func inverseTrigamma(y float64) float64 {
	low := 1 / y
	high := (1 + math.Sqrt(1+4*y)) / (2 * y)
	for range 60 {
		middle := (low + high) / 2
		if trigamma(middle) > y {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
