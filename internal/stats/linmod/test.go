package linmod

import (
	"context"
	"errors"
	"math"

	"dmh/internal/parallel"
)

// Options changes how [Test] works. The zero value is the usual choice.
type Options struct {
	// VarianceCovariate has a finite value for each feature, such as the logarithm of an
	// island's size. Variances are then shrunk towards a smooth curve on it, not a constant.
	VarianceCovariate []float64

	// ApproximateF gives limma's F for features with missing values, which takes the
	// correlations between the tested coefficients to be those of a complete feature.
	ApproximateF bool

	// Cautious gives each feature the larger of its p-values with and without the model's weights,
	// which is valid if either is. It is for samples that share something which the model lacks:
	// weights play down the few that stand apart from their class, and so turn it into a difference.
	Cautious bool
}

// Result has a value for each feature in each slice. Where a feature's values cannot estimate
// every tested term, its coefficients, statistic and p-value are NaN.
type Result struct {
	Coefficients [][]float64 // for each tested term
	Statistics   []float64   // the moderated t of one tested term, or the moderated F of several
	PValues      []float64   // two-sided

	Variances []float64 // moderated: of a sample of weight 1 about the model
	DF        []float64 // each feature's own residual degrees of freedom
	PriorDF   float64   // what the other features add to them; may be infinite
}

// Test fits the model to each feature by weighted least squares, over the samples in which it
// has a value, and tests whether the tested terms' coefficients are zero.
//
// A feature's residual variance s², on d degrees of freedom, becomes
// (d₀s₀² + ds²) / (d₀ + d), where the prior s₀² and d₀ are estimated from all features. The
// usual t or F with that variance has d₀ + d degrees of freedom (Smyth 2004, sections 3 to 7).
func Test(ctx context.Context, columns [][]float64, model Model, options Options) (Result, error) {
	if len(model.Tested) == 0 {
		return Result{}, errors.New("the linear model has no term to test")
	}
	b, err := newBasis(model, len(columns))
	if err != nil {
		return Result{}, err
	}
	features := len(columns[0])
	r := Result{
		Coefficients: newMatrix(len(model.Tested), features),
		Statistics:   make([]float64, features),
		PValues:      make([]float64, features),
		Variances:    make([]float64, features),
		DF:           make([]float64, features),
	}
	estimators := make([]*estimator, chunkCount(features))
	err = b.fitEach(ctx, columns, func(fit *solver, feature int) {
		chunk := feature / chunkSize
		if estimators[chunk] == nil {
			estimators[chunk] = newEstimator(b, options.ApproximateF)
		}
		coefficients, statistic := estimators[chunk].estimate(fit)
		for term, coefficient := range coefficients {
			r.Coefficients[term][feature] = coefficient
		}
		r.Statistics[feature] = statistic
		r.DF[feature] = float64(fit.df)
		if fit.df > 0 {
			r.Variances[feature] = fit.squares / float64(fit.df)
		}
	})
	if err != nil {
		return Result{}, err
	}
	prior := fitPrior(r.Variances, r.DF, options.VarianceCovariate)
	r.PriorDF = prior.df
	err = r.moderate(ctx, prior, len(columns))
	if err != nil || !options.Cautious || model.Weights == nil {
		return r, err
	}

	model.Weights = nil
	unweighted, err := Test(ctx, columns, model, options)
	for feature, p := range unweighted.PValues {
		r.PValues[feature] = max(r.PValues[feature], p)
	}
	return r, err
}

// moderate shrinks the variances, scales the statistics by them and finds the p-values.
func (r *Result) moderate(ctx context.Context, prior prior, samples int) error {
	tested := len(r.Coefficients)
	pooledDF := 0.0
	for _, df := range r.DF {
		pooledDF += df
	}
	tails := make([]FTail, samples)
	for df := range tails {
		totalDF := float64(df) + prior.df
		if tested == 1 {
			totalDF = min(totalDF, pooledDF) // limma holds t, but not F, to what all features have.
		}
		tails[df] = NewFTail(tested, totalDF)
	}

	features := len(r.DF)
	return parallel.Each(ctx, chunkCount(features), func(chunk int) {
		for feature := chunk * chunkSize; feature < min((chunk+1)*chunkSize, features); feature++ {
			df := r.DF[feature]
			ownShare := df / (df + prior.df)
			variance := ownShare*r.Variances[feature] + (1-ownShare)*prior.variance(feature)
			r.Variances[feature] = variance

			unscaled := r.Statistics[feature]
			f := unscaled / variance
			r.Statistics[feature] = f
			if tested == 1 {
				r.Statistics[feature] = math.Copysign(math.Sqrt(f), r.Coefficients[0][feature])
			}
			r.PValues[feature] = tails[int(df)].PValue(f)
		}
	})
}
