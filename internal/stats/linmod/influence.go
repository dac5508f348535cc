package linmod

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"dmh/internal/table"
)

const (
	// decisiveShare is the share of a sample's own noise that the tested terms must take up for
	// too little to be left to judge it by. It is 1 for a group of one, and at most ½ in a group of two.
	decisiveShare = 0.7

	// leastFreedom is the 1 − leverage under which a sample's residual is rounding error.
	leastFreedom = 1e-8
)

// Decisive lists the samples, of so many, on which the test hangs: the tested terms fit them almost
// whatever their values. With h a sample's leverage, and h₀ that without the tested terms, the
// share that those take up is (h − h₀) / (1 − h₀). Weights are ignored.
func (m Model) Decisive(samples int) []int {
	with, err := newBasis(Model{Adjusted: m.Adjusted, Tested: m.Tested}, samples)
	if err != nil {
		return nil // A model that cannot be fitted tests nothing.
	}
	var decisive []int
	for sample, row := range with.bySample {
		taken := 0.0
		for _, value := range row[with.firstTested:] {
			taken += value * value
		}
		free := 1 - with.leverages[sample] + taken
		if free > leastFreedom && taken > decisiveShare*free {
			decisive = append(decisive, sample)
		}
	}
	return decisive
}

// doubtDecisive raises the log variance of each decisive sample to what it is, beside the others',
// in a fit without the tested terms. There its noise shows. A true effect counts as noise too, which
// errs on the safe side, and by little as long as most features have none.
func doubtDecisive(ctx context.Context, columns [][]float64, model Model, logVariances []float64) error {
	decisive := model.Decisive(len(columns))
	others := slices.DeleteFunc(table.Indices(len(columns)), func(sample int) bool { return slices.Contains(decisive, sample) })
	if len(decisive) == 0 || len(others) == 0 {
		return nil
	}
	untested, err := fitLogVariances(ctx, columns, Model{Adjusted: model.Adjusted})
	if err != nil {
		return err
	}
	shift := stat.Mean(table.Pick(logVariances, others), nil) - stat.Mean(table.Pick(untested, others), nil)
	for _, sample := range decisive {
		logVariances[sample] = math.Max(logVariances[sample], untested[sample]+shift)
	}
	return nil
}
