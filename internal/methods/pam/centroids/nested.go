package centroids

import (
	"context"
	"errors"

	"dmh/internal/analysis/twoclass"
)

// steadyTrials is about how many held-out classifications an error rate is taken from. With
// few samples, one dealing into folds is a lottery, so they are dealt several times.
const steadyTrials = 64

// Dealings is the number of times that [Result.NestedErrors] deals some samples into folds.
func Dealings(samples int) int {
	return max(steadyTrials/samples, 1)
}

// NestedErrors counts, for each dealing, the samples that the whole procedure misclassifies.
// The fewest CVErrors of a path flatter it, as the threshold was chosen for them (Varma and
// Simon, BMC Bioinformatics 2006). Here each fold is classified with a threshold that a
// cross-validation of the other folds chose.
func (r Result) NestedErrors(ctx context.Context, data twoclass.Data, opts Options, foldDone func()) ([]int, error) {
	wrong := make([]int, Dealings(len(data.Labels)))
	for dealing := range wrong {
		foldOf := data.Labels.Folds(opts.Folds, opts.Seed)
		for fold := range opts.Folds {
			heldOut, others := twoclass.Partition(foldOf, fold)
			count, err := r.heldOutErrors(ctx, data.Pick(others), data.Pick(heldOut), opts)
			if err != nil {
				return nil, err
			}
			wrong[dealing] += count
			foldDone()
		}
		opts.Seed++
	}
	return wrong, nil
}

// heldOutErrors counts every sample as wrong if the others give no classifier.
func (r Result) heldOutErrors(ctx context.Context, training, heldOut twoclass.Data, opts Options) (int, error) {
	testable := func(probe int) bool { return r.Summaries[probe].Testable() }
	inner, err := tune(ctx, training, training.Summaries(), testable, innerOptions(training.Labels, opts), func() {})
	if errors.Is(err, errNoSpread) {
		return len(heldOut.Labels), nil
	}
	if err != nil {
		return 0, err
	}
	byStep := inner.classifier.errors(heldOut, inner.classifier.thresholds())
	return byStep[inner.Chosen], nil
}

// innerOptions deals the samples that are left into as many folds as their smaller class
// allows. Of very few it holds out one at a time, so that a variance remains.
func innerOptions(labels twoclass.Labels, outer Options) Options {
	baseline, cases := labels.Split()
	smaller := min(len(baseline), len(cases))
	if smaller < MinClassSize {
		return Options{Folds: min(len(labels), MaxDefaultFolds), Seed: outer.Seed}
	}
	return Options{Folds: min(outer.Folds, smaller, MaxDefaultFolds), Seed: outer.Seed}
}
