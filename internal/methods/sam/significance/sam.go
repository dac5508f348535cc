// Package significance implements Significance Analysis of Microarrays (Tusher, Tibshirani
// and Chu, PNAS 2001) for two classes, unpaired or paired, with the numbers of the R package samr.
package significance

import (
	"context"
	"errors"
	"math"
	"slices"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/stats"
)

// Options are the method's parameters.
type Options struct {
	Permutations int // the most; fewer are used if there are fewer distinct ones
	Seed         uint64
}

// Result has an entry per probe in its slices, which is NaN for one that is not testable.
type Result struct {
	Summaries []stats.TwoSample
	D         []float64
	Expected  []float64 // the mean over the permutations of the d of the same rank
	QValues   []float64 // the lowest FDR at which it is called, or 1

	S0, Pi0      float64
	Paired       bool
	Permutations int
	Cutoffs      []Cutoff
}

// Run gives each probe d = difference / (standard error + s0), and judges it against the d of
// wrong labellings within the data's blocks. Each unit counts as one sample, and if the units
// are pairs, the test is the paired one, on them alone. Missing values are left out, and a probe is testable
// with two values in each class, or two complete pairs.
//
// progress is told the share that is done, from any goroutine.
func Run(ctx context.Context, data twoclass.Data, opts Options, progress func(float64)) (Result, error) {
	data = data.Tested()
	m, summaries := newMatrix(data)
	if len(m.rows) == 0 {
		return Result{}, errors.New("no probe has two values in each class")
	}
	var work workspace
	differences, errs := m.statistics(data.Labels, &work)
	s0, err := chooseS0(ctx, differences, errs)
	if err != nil {
		return Result{}, err
	}
	observed := slices.Clone(m.sortedD(data.Labels, s0, &work))

	null := newPermutations(m, data.Labels.Labellings(data.Blocks, opts.Permutations, opts.Seed), s0, observed, progress)
	expected, err := null.expectedOrder(ctx)
	if err != nil {
		return Result{}, err
	}
	r := Result{Summaries: summaries, S0: s0, Paired: m.pairs != nil, Permutations: null.Count, Cutoffs: cutoffs(observed, expected)}
	r.Pi0, err = null.countFalse(ctx, r.Cutoffs)
	if err != nil {
		return Result{}, err
	}

	r.D = slices.Repeat([]float64{math.NaN()}, len(summaries))
	r.Expected = slices.Clone(r.D)
	r.QValues = slices.Clone(r.D)
	for rank, d := range observed {
		row := m.rows[d.Row]
		r.D[row] = d.Value
		r.Expected[row] = expected[rank]
		r.QValues[row] = qValue(d.Value, r.Cutoffs)
	}
	return r, nil
}

func newMatrix(data twoclass.Data) (*matrix, []stats.TwoSample) {
	pairs := data.Pairs()
	if pairs == nil {
		summaries := data.Summaries()
		return newUnpairedMatrix(data, summaries), summaries
	}
	data = completePairs(data, pairs)
	summaries := data.Summaries()
	return newPairedMatrix(data, pairs, summaries), summaries
}
