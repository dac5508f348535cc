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

	// steps is the number of thresholds, which run evenly from 0 to the largest |d|.
	steps = 30
)

// errNoSpread reports data that gives no d.
var errNoSpread = errors.New("no probe has two values in each class and varies within them")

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

	classifier classifier
}

// Run makes a classifier from the probes that have two values in each class, and chooses its
// shrinkage by cross-validation. foldDone is called, from any goroutine, as each fold ends.
func Run(ctx context.Context, data twoclass.Data, opts Options, foldDone func()) (Result, error) {
	summaries := data.Summaries()
	return tune(ctx, data, summaries, func(probe int) bool { return summaries[probe].Testable() }, opts, foldDone)
}

func tune(ctx context.Context, data twoclass.Data, summaries []stats.TwoSample, use probeFilter, opts Options, foldDone func()) (Result, error) {
	whole := train(summaries, data.Labels, use)
	if math.IsNaN(whole.s0) {
		return Result{}, errNoSpread
	}
	thresholds := whole.thresholds()

	foldOf := data.Labels.Folds(opts.Folds, opts.Seed)
	foldErrors := make([][steps]int, opts.Folds)
	err := parallel.Each(ctx, opts.Folds, func(fold int) {
		heldOut, others := twoclass.Partition(foldOf, fold)
		training := data.Pick(others)
		foldErrors[fold] = train(training.Summaries(), training.Labels, use).errors(data.Pick(heldOut), thresholds)
		foldDone()
	})
	if err != nil {
		return Result{}, err
	}

	r := Result{Summaries: summaries, D: whole.d, S0: whole.s0, Path: make([]Step, steps), classifier: whole}
	trainingErrors := whole.errors(data, thresholds)
	for i, threshold := range thresholds {
		r.Path[i] = Step{Threshold: threshold, Surviving: len(whole.surviving(threshold)), TrainingErrors: trainingErrors[i]}
		for _, fold := range foldErrors {
			r.Path[i].CVErrors += fold[i]
		}
		if r.Path[i].CVErrors <= r.Path[r.Chosen].CVErrors {
			r.Chosen = i
		}
	}
	r.Loci = whole.surviving(thresholds[r.Chosen])
	return r, nil
}
