package centroids

import (
	"math"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/stats"
)

// probeFilter says which probes a classifier may use.
type probeFilter func(probe int) bool

// classifier holds the two classes' centroids, before their shrinkage.
type classifier struct {
	summaries []stats.TwoSample
	d         []float64
	s0        float64
	logOdds   float64 // of the case class, before any data
}

// train gives each probe d = difference / (√(1/n₁ + 1/n₂) (s + s0)), with s its pooled
// standard deviation. s0 is the median s, or that of the probes which vary if most do not.
// d is NaN for a probe that is not used or has no s.
func train(summaries []stats.TwoSample, labels twoclass.Labels, use probeFilter) classifier {
	spreads := make([]float64, 0, len(summaries))
	for probe, s := range summaries {
		if use(probe) && !math.IsNaN(s.Variance) {
			spreads = append(spreads, math.Sqrt(s.Variance))
		}
	}
	baseline, cases := labels.Split()
	c := classifier{
		summaries: summaries,
		d:         make([]float64, len(summaries)),
		s0:        stats.Median(spreads),
		logOdds:   math.Log(float64(len(cases)) / float64(len(baseline))),
	}
	if c.s0 == 0 {
		c.s0 = stats.Median(stats.Between(spreads, 0, math.Inf(1)))
	}
	for probe, s := range summaries {
		c.d[probe] = math.NaN()
		if use(probe) {
			c.d[probe] = s.Difference() / (math.Sqrt(s.Factor()) * (math.Sqrt(s.Variance) + c.s0))
		}
	}
	return c
}

func (c classifier) thresholds() [steps]float64 {
	largest := 0.0
	for _, d := range c.d {
		if math.Abs(d) > largest {
			largest = math.Abs(d)
		}
	}
	var thresholds [steps]float64
	for i := range thresholds {
		thresholds[i] = largest * (float64(i) / (steps - 1))
	}
	return thresholds
}

func (c classifier) surviving(threshold float64) []int {
	var probes []int
	for probe, d := range c.d {
		if math.Abs(d) > threshold {
			probes = append(probes, probe)
		}
	}
	return probes
}

// errors counts the samples that are nearer the wrong shrunken centroid, at each threshold.
// A missing value is evidence for neither class.
func (c classifier) errors(samples twoclass.Data, thresholds [steps]float64) [steps]int {
	logOdds := make([][steps]float64, len(samples.Columns))
	for probe, d := range c.d {
		s := c.summaries[probe]
		mean := s.Mean()
		perSpread := 1 / (math.Sqrt(s.Variance) + c.s0)

		// The centroids lie at these multiples of the shrunken d, in units of the spread.
		perAll := 1 / (s.Baselines + s.Cases)
		toCase := math.Sqrt(1/s.Cases - perAll)
		toBaseline := -math.Sqrt(1/s.Baselines - perAll)

		for i, column := range samples.Columns {
			z := (column[probe] - mean) * perSpread
			if math.IsNaN(z) {
				continue
			}
			for step := 0; step < steps && math.Abs(d) > thresholds[step]; step++ {
				shrunk := d - math.Copysign(thresholds[step], d)
				logOdds[i][step] += shrunk * (toCase - toBaseline) * (z - shrunk*(toCase+toBaseline)/2)
			}
		}
	}

	var counts [steps]int
	for i, isCase := range samples.Labels {
		for step, evidence := range logOdds[i] {
			looksLikeCase := c.logOdds+evidence > 0
			counts[step] += stats.Indicator(looksLikeCase != isCase)
		}
	}
	return counts
}
