package linmod

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// priorFeatures is the strength, in features, of a pull towards equal weights. It settles
	// what the data cannot, such as which sample of a pair is the noisy one.
	priorFeatures = 10

	// settledGain is the rise in the log-likelihood under which a step is the last. Chance alone
	// moves the weights by half a unit for each sample.
	settledGain = 0.1
	maxSteps    = 30

	// longestStep keeps the search from overshooting when one sample is far from the rest.
	longestStep = 1.0

	// maxLead is how many times the next best weight the best may be. A sample's noise shows only
	// against the others', so in a small design the likelihood may rise all the way to no noise.
	maxLead = 4

	// constantVariance is the variance under which residuals are rounding error.
	constantVariance = 1e-15
)

// SampleWeights estimates each sample's precision, as limma's arrayWeights does. The weights'
// geometric mean is 1, and those that the model has already are ignored.
//
// The variance of feature g in sample j is taken to be σ²_g / w_j (Ritchie et al., BMC
// Bioinformatics 2006). Fisher scoring solves the REML equations: over the features in which
// a sample has a value, its squared weighted residuals, each over its feature's variance, must
// add up to the sum of 1 − leverage. Features with fewer than two residual degrees of freedom
// say nothing about the weights, and are passed over.
//
// Unlike limma, it also judges a sample that is [Model.Decisive], whose residuals cannot.
//
// It fits every feature about five times. 20,000 features fix the weights to about 1%.
func SampleWeights(ctx context.Context, columns [][]float64, model Model) ([]float64, error) {
	logVariances, err := fitLogVariances(ctx, columns, model)
	if err != nil {
		return nil, err
	}
	err = doubtDecisive(ctx, columns, model, logVariances)
	return weightsFrom(logVariances), err
}

func fitLogVariances(ctx context.Context, columns [][]float64, model Model) ([]float64, error) {
	logVariances := make([]float64, len(columns))
	model.Weights = ones(len(columns))
	for range maxSteps {
		b, err := newBasis(model, len(columns))
		if err != nil {
			return nil, err
		}
		evidence, err := gatherEvidence(ctx, b, columns)
		if err != nil {
			return nil, err
		}
		if floats.Sum(evidence.features) == 0 {
			break
		}
		step, gain, err := evidence.scoringStep(b, logVariances)
		if err != nil {
			return nil, err
		}
		longest := floats.Norm(step, math.Inf(1))
		floats.AddScaled(logVariances, min(1, longestStep/longest), step)
		model.Weights = weightsFrom(logVariances)
		if gain < settledGain {
			break
		}
	}
	limitLead(logVariances)
	return logVariances, nil
}

// weightsFrom centres the log variances, and returns the weights that they stand for.
func weightsFrom(logVariances []float64) []float64 {
	floats.AddConst(-floats.Sum(logVariances)/float64(len(logVariances)), logVariances)
	weights := make([]float64, len(logVariances))
	for sample, logVariance := range logVariances {
		weights[sample] = math.Exp(-logVariance)
	}
	return weights
}

func limitLead(logVariances []float64) {
	if len(logVariances) < 2 {
		return
	}
	nextBest := slices.Sorted(slices.Values(logVariances))[1]
	best := floats.MinIdx(logVariances)
	logVariances[best] = max(logVariances[best], nextBest-math.Log(maxLead))
}

// weightEvidence holds sums over features, for each sample.
type weightEvidence struct {
	excess   []float64 // of its squared standardised residual over what is expected
	features []float64 // in which it has a value
}

func newWeightEvidence(samples int) weightEvidence {
	return weightEvidence{excess: make([]float64, samples), features: make([]float64, samples)}
}

func gatherEvidence(ctx context.Context, b *basis, columns [][]float64) (weightEvidence, error) {
	chunks := make([]weightEvidence, chunkCount(len(columns[0])))
	for i := range chunks {
		chunks[i] = newWeightEvidence(len(columns))
	}
	err := b.fitEach(ctx, columns, func(fit *solver, feature int) {
		chunks[feature/chunkSize].add(fit)
	})
	total := newWeightEvidence(len(columns))
	for _, chunk := range chunks {
		floats.Add(total.excess, chunk.excess)
		floats.Add(total.features, chunk.features)
	}
	return total, err
}

func (e weightEvidence) add(fit *solver) {
	if fit.df < 2 || fit.squares < constantVariance*float64(fit.df) {
		return
	}
	precision := float64(fit.df) / fit.squares
	for sample, residual := range fit.residuals() {
		if !math.IsNaN(residual) {
			e.excess[sample] += residual*residual*precision - (1 - fit.leverage(sample))
			e.features[sample]++
		}
	}
}

// scoringStep returns the change in the log variances that would remove the excess, and the rise
// in the log-likelihood to expect of it.
//
// With M = I − QQᵀ and d residual degrees of freedom, one complete feature's excess in sample j
// falls with the log variance of sample k at the rate (M²_jk − M_jj M_kk / d) d / (d + 2). Using
// that for incomplete features too changes the path of the search, and not its end.
func (e weightEvidence) scoringStep(b *basis, logVariances []float64) (step []float64, gain float64, err error) {
	samples := len(logVariances)
	df := float64(samples - len(b.directions))
	free := make([]float64, samples) // M's diagonal
	for j, leverage := range b.leverages {
		free[j] = 1 - leverage
	}
	information := mat.NewSymDense(samples, nil)
	score := mat.NewVecDense(samples, nil)
	for j := range samples {
		for k := range j + 1 {
			m := floats.Dot(b.bySample[j], b.bySample[k])
			if j == k {
				m = free[j]
			}
			rate := (m*m - free[j]*free[k]/df) * df / (df + 2)
			information.SetSym(j, k, rate*math.Sqrt(e.features[j]*e.features[k]))
		}
		information.SetSym(j, j, information.At(j, j)+priorFeatures)
		score.SetVec(j, e.excess[j]-priorFeatures*logVariances[j])
	}

	var cholesky mat.Cholesky
	if !cholesky.Factorize(information) {
		return nil, 0, errors.New("the samples' weights cannot be estimated")
	}
	solution := mat.NewVecDense(samples, nil)
	err = cholesky.SolveVecTo(solution, score)

	// The excess is twice the likelihood's slope, and a Newton step gains half of slope times step.
	return solution.RawVector().Data, mat.Dot(solution, score) / 4, err
}
