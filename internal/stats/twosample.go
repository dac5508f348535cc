package stats

import "math"

// TwoSample summarises the values of one feature in two classes.
type TwoSample struct {
	Baselines, Cases       float64 // the numbers of values
	BaselineMean, CaseMean float64 // NaN for a class with none
	Variance               float64 // pooled within the classes; NaN unless both have a value and one has two
}

// TwoSamples summarises features from a column for each sample of two classes, in which NaN
// is a missing value. The variance is (SS₁ + SS₂)/(n₁ + n₂ − 2), where SS is a class's sum of
// squares about its mean. Equal values give a variance of exactly 0.
func TwoSamples(features int, baseline, cases [][]float64) []TwoSample {
	summaries := make([]TwoSample, features)
	var ofBaseline, ofCases classSums
	for from := 0; from < features; from += rowChunk {
		to := min(from+rowChunk, features)
		ofBaseline.measure(baseline, from, to)
		ofCases.measure(cases, from, to)
		for i := range to - from {
			s := &summaries[from+i]
			s.Baselines = ofBaseline[i].count
			s.Cases = ofCases[i].count
			s.BaselineMean = ofBaseline[i].mean
			s.CaseMean = ofCases[i].mean
			s.Variance = (ofBaseline[i].squares + ofCases[i].squares) / s.DF()
		}
	}
	return summaries
}

// classSums describes one class's values of a chunk of features.
type classSums [rowChunk]struct {
	count, first, sum, mean, squares float64
}

// measure sums from each feature's first value, which keeps rounding error out of the mean
// of equal ones.
func (c *classSums) measure(columns [][]float64, from, to int) {
	sums := c[:to-from]
	clear(sums)
	for _, column := range columns {
		for i, v := range column[from:to] {
			if math.IsNaN(v) {
				continue
			}
			s := &sums[i]
			if s.count == 0 {
				s.first = v
			}
			s.sum += v - s.first
			s.count++
		}
	}
	for i := range sums {
		s := &sums[i]
		s.mean = s.first + s.sum/s.count
		if s.count == 0 {
			s.squares = math.NaN()
		}
	}
	for _, column := range columns {
		for i, v := range column[from:to] {
			if deviation := v - sums[i].mean; !math.IsNaN(deviation) {
				sums[i].squares += deviation * deviation
			}
		}
	}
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
