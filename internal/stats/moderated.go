package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// ModeratedT tests each feature's difference with a variance that is shrunk
// towards those of the others (Smyth 2004, as limma's eBayes). Both results are
// NaN for a feature that is not testable.
func ModeratedT(features []TwoSample) (t, p []float64) {
	var variances, dfs []float64
	pooledDF := 0.0
	for _, f := range features {
		if f.Testable() {
			variances, dfs, pooledDF = append(variances, f.Variance), append(dfs, f.DF()), pooledDF+f.DF()
		}
	}
	prior, priorDF := variancePrior(variances, dfs)

	t, p = make([]float64, len(features)), make([]float64, len(features))
	for i, f := range features {
		if t[i], p[i] = math.NaN(), math.NaN(); !f.Testable() {
			continue
		}
		ownShare := f.DF() / (f.DF() + priorDF)
		t[i] = f.Difference() / math.Sqrt((ownShare*f.Variance+(1-ownShare)*prior)*f.Factor())
		if !math.IsNaN(t[i]) {
			p[i] = NewStudentT(min(f.DF()+priorDF, pooledDF)).PValue(t[i])
		}
	}
	return t, p
}

// variancePrior fits a scaled inverse χ² to variances, by the moments of their
// logarithms. Its df is infinite if they vary no more than chance makes them.
func variancePrior(variances, dfs []float64) (scale, df float64) {
	if len(variances) < 2 {
		return 0, 0
	}
	// A variance of zero has no logarithm.
	floor := 1e-5 * Median(append([]float64(nil), variances...))
	if floor == 0 {
		floor = 1e-5
	}
	var (
		logs          = make([]float64, len(variances))
		total, chance float64
		trigammas     = map[float64]float64{} // There are few distinct df.
	)
	for i, v := range variances {
		half := dfs[i] / 2
		if _, ok := trigammas[half]; !ok {
			trigammas[half] = trigamma(half)
		}
		logs[i] = math.Log(max(v, floor)) - mathext.Digamma(half) + math.Log(half)
		total, chance = total+max(v, floor), chance+trigammas[half]
	}
	mean, variance := stat.MeanVariance(logs, nil)
	excess := variance - chance/float64(len(logs))
	if excess <= 0 {
		return total / float64(len(logs)), math.Inf(1)
	}
	half := inverseTrigamma(excess)
	return math.Exp(mean + mathext.Digamma(half) - math.Log(half)), 2 * half
}

func trigamma(x float64) float64 {
	return mathext.Zeta(2, x)
}

// inverseTrigamma bisects between the bounds 1/x < trigamma(x) < 1/x + 1/x².
func inverseTrigamma(y float64) float64 {
	low, high := 1/y, (1+math.Sqrt(1+4*y))/(2*y)
	for range 60 {
		if middle := (low + high) / 2; trigamma(middle) > y {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
