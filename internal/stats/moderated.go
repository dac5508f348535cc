package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// TwoSample compares the values of one feature in two classes.
type TwoSample struct {
	BaselineMean, CaseMean float64
	Variance               float64 // pooled within the classes
	DF                     float64 // of Variance
	Factor                 float64 // 1/n₁ + 1/n₂
}

// NewTwoSample summarises two classes. Unless both have two values or more, all
// but the means are NaN.
func NewTwoSample(baseline, cases []float64) TwoSample {
	n1, n2 := float64(len(baseline)), float64(len(cases))
	mean1, variance1 := stat.MeanVariance(baseline, nil)
	mean2, variance2 := stat.MeanVariance(cases, nil)
	s := TwoSample{BaselineMean: mean1, CaseMean: mean2, Variance: math.NaN(), DF: math.NaN(), Factor: math.NaN()}
	if min(n1, n2) >= 2 {
		s.DF, s.Factor = n1+n2-2, 1/n1+1/n2
		s.Variance = ((n1-1)*variance1 + (n2-1)*variance2) / s.DF
	}
	return s
}

// Difference returns the case mean minus the baseline mean.
func (s TwoSample) Difference() float64 {
	return s.CaseMean - s.BaselineMean
}

// ModeratedT tests each feature's difference with a variance that is shrunk
// towards those of the others (Smyth 2004, as limma's eBayes). Both results are
// NaN for a feature whose Variance is.
func ModeratedT(features []TwoSample) (t, p []float64) {
	var variances, dfs []float64
	pooledDF := 0.0
	for _, f := range features {
		if !math.IsNaN(f.Variance) {
			variances, dfs, pooledDF = append(variances, f.Variance), append(dfs, f.DF), pooledDF+f.DF
		}
	}
	prior, priorDF := variancePrior(variances, dfs)

	t, p = make([]float64, len(features)), make([]float64, len(features))
	for i, f := range features {
		ownShare := f.DF / (f.DF + priorDF)
		t[i] = f.Difference() / math.Sqrt((ownShare*f.Variance+(1-ownShare)*prior)*f.Factor)
		if p[i] = math.NaN(); !math.IsNaN(t[i]) {
			p[i] = NewStudentT(min(f.DF+priorDF, pooledDF)).PValue(t[i])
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
