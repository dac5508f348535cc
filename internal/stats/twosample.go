package stats

import "math"

// TwoSample summarises the values of one feature in two classes.
type TwoSample struct {
	Baselines, Cases       float64 // the numbers of values
	BaselineMean, CaseMean float64 // NaN for a class with none
	Variance               float64 // pooled within the classes; NaN unless both have a value and one has two
}

// NewTwoSample summarises two classes. Equal values give a variance of exactly 0.
func NewTwoSample(baseline, cases []float64) TwoSample {
	s := TwoSample{Baselines: float64(len(baseline)), Cases: float64(len(cases))}
	var baselineSquares, caseSquares float64
	s.BaselineMean, baselineSquares = meanAndSquares(baseline)
	s.CaseMean, caseSquares = meanAndSquares(cases)
	s.Variance = (baselineSquares + caseSquares) / s.DF()
	return s
}

// meanAndSquares measures from the first value, which keeps rounding error out of
// the mean of equal ones.
func meanAndSquares(x []float64) (mean, squares float64) {
	if len(x) == 0 {
		return math.NaN(), math.NaN()
	}
	sum := 0.0
	for _, v := range x {
		sum += v - x[0]
	}
	mean = x[0] + sum/float64(len(x))
	for _, v := range x {
		squares += (v - mean) * (v - mean)
	}
	return mean, squares
}

// Testable reports whether each class has two values or more.
func (s TwoSample) Testable() bool { return s.Baselines >= 2 && s.Cases >= 2 }

// IsConstant reports whether all the values are equal.
func (s TwoSample) IsConstant() bool { return s.Variance == 0 && s.Difference() == 0 }

// Difference returns the case mean minus the baseline mean.
func (s TwoSample) Difference() float64 { return s.CaseMean - s.BaselineMean }

// Mean returns that of all the values.
func (s TwoSample) Mean() float64 {
	return s.BaselineMean + s.Difference()*s.Cases/(s.Baselines+s.Cases)
}

// DF returns the degrees of freedom of Variance.
func (s TwoSample) DF() float64 { return s.Baselines + s.Cases - 2 }

// Factor times Variance is the variance of Difference.
func (s TwoSample) Factor() float64 { return 1/s.Baselines + 1/s.Cases }
