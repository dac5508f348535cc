package linmod

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/stats"
)

// Link is a pair of samples whose residuals go together, or against each other, more than the
// model allows. They share something that it leaves out.
type Link struct {
	First, Second int
	Excess        float64 // the size of their residuals' correlation less the expected one
}

// StrongestLink examines every pair of the given samples. Its Excess is 0 if there is none.
//
// With M = I − QQᵀ, the residuals of samples j and k should correlate by M_jk / √(M_jj M_kk).
// Each feature's residuals are scaled to length 1, so that a few wild ones do not decide, and a
// pair's correlation is over the features that both have a value for.
func StrongestLink(ctx context.Context, columns [][]float64, model Model, among []int) (Link, error) {
	b, err := newBasis(model, len(columns))
	if err != nil {
		return Link{}, err
	}
	residuals := newMatrix(len(among), len(columns[0]))
	err = b.fitEach(ctx, columns, func(fit *solver, feature int) {
		all := fit.residuals()
		for i, sample := range among {
			residuals[i][feature] = math.NaN()
			if fit.df > 0 && fit.squares > constantVariance {
				residuals[i][feature] = all[sample] / math.Sqrt(fit.squares)
			}
		}
	})

	var strongest Link
	for i, first := range among {
		for j, second := range among[:i] {
			if 1-max(b.leverages[first], b.leverages[second]) < leastFreedom {
				continue
			}
			covariance := -floats.Dot(b.bySample[first], b.bySample[second])
			expected := covariance / math.Sqrt((1-b.leverages[first])*(1-b.leverages[second]))
			excess := math.Abs(stats.Correlation(residuals[i], residuals[j]) - expected)
			if excess > strongest.Excess {
				strongest = Link{First: second, Second: first, Excess: excess}
			}
		}
	}
	return strongest, err
}
