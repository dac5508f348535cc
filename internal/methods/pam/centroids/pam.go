// Package centroids implements Prediction Analysis of Microarrays (Tibshirani, Hastie,
// Narasimhan and Chu, PNAS 2002) for two classes, with the numbers of the R package pamr.
package centroids

import (
	"context"
	"errors"
	"math"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

const (
	// MinClassSize leaves each class a spread when a fold is held out.
	MinClassSize = 3

	// MaxDefaultFolds caps the default number of folds, the size of the smaller class.
	MaxDefaultFolds = 10

	steps = 30
)

// Options are the method's parameters.
type Options struct {
	Folds int // at least 2
	Seed  uint64
}

// Step is one amount of shrinkage.
type Step struct {
	Threshold                float64
	Surviving                int
	TrainingErrors, CVErrors int
}

// Result has an entry per probe in Summaries and D.
type Result struct {
	Summaries []stats.TwoSample
	D         []float64 // the case class's; NaN for a probe that is not testable
	S0        float64
	Path      []Step
	Chosen    int   // the last step with the fewest CVErrors
	Loci      []int // the probes that survive it
}

// Run analyses data. foldDone is called, from any goroutine, Folds + 1 times.
func Run(ctx context.Context, data twoclass.Data, opts Options, foldDone func()) (Result, error) {
	r := Result{Summaries: data.Summaries(), Path: make([]Step, steps)}
	testable := func(probe int) bool { return r.Summaries[probe].Testable() }
	whole := train(r.Summaries, data.Labels, testable)
	if r.D, r.S0 = whole.d, whole.s0; math.IsNaN(r.S0) {
		return r, errors.New("no probe has two values in each class and varies within them")
	}
	largest := 0.0
	for _, d := range r.D {
		if math.Abs(d) > largest {
			largest = math.Abs(d)
		}
	}
	for i := range r.Path {
		r.Path[i].Threshold = largest * (float64(i) / (steps - 1))
		r.Path[i].Surviving = len(r.surviving(i))
	}

	foldOf, errs := data.Labels.Folds(opts.Folds, opts.Seed), make([][steps]int, opts.Folds+1)
	err := parallel.Each(ctx, len(errs), func(fold int) {
		defer foldDone()
		if fold == opts.Folds {
			errs[fold] = whole.errors(data, r.Path)
			return
		}
		training := data.Where(func(sample int) bool { return foldOf[sample] != fold })
		errs[fold] = train(training.Summaries(), training.Labels, testable).errors(data.Where(func(sample int) bool { return foldOf[sample] == fold }), r.Path)
	})
	for i := range r.Path {
		r.Path[i].TrainingErrors = errs[opts.Folds][i]
		for _, fold := range errs[:opts.Folds] {
			r.Path[i].CVErrors += fold[i]
		}
		if r.Path[i].CVErrors <= r.Path[r.Chosen].CVErrors {
			r.Chosen = i
		}
	}
	r.Loci = r.surviving(r.Chosen)
	return r, err
}

func (r *Result) surviving(step int) (probes []int) {
	for probe, d := range r.D {
		if math.Abs(d) > r.Path[step].Threshold {
			probes = append(probes, probe)
		}
	}
	return probes
}

// centroids is a classifier before its shrinkage.
type centroids struct {
	summaries []stats.TwoSample
	d         []float64
	s0        float64
	logOdds   float64 // of the case class, before any data
}

// train uses the probes that pass a test and have a variance. s0 is their median
// standard deviation, or that of those which vary if most do not.
func train(summaries []stats.TwoSample, labels twoclass.Labels, use func(probe int) bool) centroids {
	var spreads []float64
	for probe, s := range summaries {
		if use(probe) && !math.IsNaN(s.Variance) {
			spreads = append(spreads, math.Sqrt(s.Variance))
		}
	}
	baseline, cases := labels.Split()
	c := centroids{
		summaries: summaries, d: make([]float64, len(summaries)), s0: stats.Median(spreads),
		logOdds: math.Log(float64(len(cases)) / float64(len(baseline))),
	}
	if c.s0 == 0 {
		c.s0 = stats.Median(stats.Between(spreads, 0, math.Inf(1)))
	}
	for probe, s := range summaries {
		if c.d[probe] = s.Difference() / (math.Sqrt(s.Factor()) * (math.Sqrt(s.Variance) + c.s0)); !use(probe) {
			c.d[probe] = math.NaN()
		}
	}
	return c
}

// errors counts the samples that are nearer the wrong shrunken centroid, at each step.
func (c centroids) errors(samples twoclass.Data, path []Step) (counts [steps]int) {
	logOdds := make([][steps]float64, len(samples.Columns))
	for probe, d := range c.d {
		s := c.summaries[probe]
		perSpread, perAll := 1/(math.Sqrt(s.Variance)+c.s0), 1/(s.Baselines+s.Cases)
		// The centroids lie at these multiples of the shrunken d, in units of the spread.
		toCase, toBaseline := math.Sqrt(1/s.Cases-perAll), -math.Sqrt(1/s.Baselines-perAll)
		for i, column := range samples.Columns {
			z := (column[probe] - s.Mean()) * perSpread
			for step := 0; step < steps && math.Abs(d) > path[step].Threshold && !math.IsNaN(z); step++ {
				shrunk := d - math.Copysign(path[step].Threshold, d)
				logOdds[i][step] += shrunk * (toCase - toBaseline) * (z - shrunk*(toCase+toBaseline)/2)
			}
		}
	}
	for i, isCase := range samples.Labels {
		for step, evidence := range logOdds[i] {
			counts[step] += stats.Indicator(c.logOdds+evidence > 0 != isCase)
		}
	}
	return counts
}
