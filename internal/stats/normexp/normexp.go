// Package normexp corrects intensities for background by the normal + exponential model, in
// which what a spot shows is a signal, exponential over the spots, plus normal noise (Ritchie et
// al., Bioinformatics 2007). Unlike subtraction, it never leaves a value without a logarithm.
package normexp

import (
	"math"

	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/stats"
)

const (
	// The likelihood is summed over groups of neighbouring values, each at its mean. They are
	// single at the low end, where it bends, and hold up to this share of the spots further up.
	groupShare  = 0.001
	groupGrowth = 0.02

	// startQuantile is the first guess at the noise's mean (Silver, Ritchie and Smyth,
	// Biostatistics 2009).
	startQuantile = 0.05

	// leastNoise, as a share of the mean signal, stands for a noise of zero, which is the best
	// fit to values that end abruptly.
	leastNoise = 1e-8

	// The search ends once this many steps have not raised a spot's mean log-likelihood by this much.
	idleSteps      = 30
	idleLikelihood = 1e-11
	maxSteps       = 2000

	// farTail is the number of standard deviations below zero beyond which the normal
	// distribution's tail is taken from its series, before it underflows.
	farTail = 30
)

// Model describes one channel of one array.
type Model struct {
	NoiseMean, NoiseSD float64
	SignalMean         float64
}

// Fit estimates the model from all of a channel's values, of which NaN are passed over and none may
// be infinite. Like limma's default, it maximises the saddle-point approximation to the likelihood.
// It reports false if the values do not vary.
func Fit(values []float64) (Model, bool) {
	sorted := new(stats.Sorter).Sort(values)
	if len(sorted) == 0 || sorted[0].Value == sorted[len(sorted)-1].Value {
		return Model{}, false
	}
	means, shares := group(sorted)
	start := firstGuess(means, shares)

	// The search moves in units of the first guess, so the values' own units do not matter.
	modelAt := func(x []float64) Model {
		return Model{
			NoiseMean:  start.NoiseMean + x[0]*start.NoiseSD,
			NoiseSD:    max(start.NoiseSD*math.Exp(x[1]), leastNoise*start.SignalMean),
			SignalMean: start.SignalMean * math.Exp(x[2]),
		}
	}
	problem := optimize.Problem{Func: func(x []float64) float64 {
		model := modelAt(x)
		loss := 0.0
		for i, mean := range means {
			loss -= shares[i] * model.logDensity(mean)
		}
		return loss
	}}
	settings := &optimize.Settings{
		Converger:       &optimize.FunctionConverge{Absolute: idleLikelihood, Iterations: idleSteps},
		MajorIterations: maxSteps,
	}
	result, err := optimize.Minimize(problem, make([]float64, 3), settings, &optimize.NelderMead{SimplexSize: 0.5})
	if err != nil {
		return Model{}, false
	}
	return modelAt(result.X), true
}

// group returns the mean of each group of sorted values, and its share of them.
func group(sorted []stats.Ranked) (means, shares []float64) {
	total := float64(len(sorted))
	for from := 0; from < len(sorted); {
		size := 1 + int(min(groupGrowth*float64(from), groupShare*total))
		members := sorted[from:min(from+size, len(sorted))]
		sum := 0.0
		for _, member := range members {
			sum += member.Value
		}
		means = append(means, sum/float64(len(members)))
		shares = append(shares, float64(len(members))/total)
		from += len(members)
	}
	return means, shares
}

// firstGuess takes the noise from the dimmest spots, and the signal from the rest.
func firstGuess(means, shares []float64) Model {
	mean := stat.Mean(means, shares)
	low := stat.Quantile(startQuantile, stat.Empirical, means, shares)
	if low <= means[0] || low >= mean {
		low = means[0] + startQuantile*(mean-means[0])
	}
	var squares, share float64
	for i := 0; means[i] <= low && i < len(means)-1; i++ {
		squares += shares[i] * (means[i] - low) * (means[i] - low)
		share += shares[i]
	}
	return Model{NoiseMean: low, NoiseSD: math.Sqrt(squares / share), SignalMean: mean - low}
}

// logDensity is the second-order saddle-point approximation, less a constant.
//
// With noise N(μ, σ²) and a signal of mean α, the cumulant generating function is
// K(θ) = μθ + σ²θ²/2 − log(1 − αθ). At the θ where K′ = x, the log density is about
// K − xθ − ½ log K″ + K⁗ / 8K″² − 5K‴² / 24K″³. With w = α / (1 − αθ), K′ = x is a quadratic in w,
// and K″ = σ² + w², K‴ = 2w³ and K⁗ = 6w⁴.
func (m Model) logDensity(x float64) float64 {
	variance := m.NoiseSD * m.NoiseSD
	centre := m.centre(x)
	root := math.Sqrt(centre*centre + 4*variance)
	w := (root + centre) / 2
	if centre < 0 {
		w = 2 * variance / (root - centre) // The same, without the cancellation.
	}
	theta := 1/m.SignalMean - 1/w
	share := w * w / (variance + w*w)

	exponent := (m.NoiseMean-x)*theta + variance*theta*theta/2
	secondOrder := share * share * (3.0/4 - 5.0/6*share)
	return exponent + math.Log(share/(m.SignalMean*m.SignalMean))/2 + secondOrder
}

// centre returns x − μ − σ²/α. Given x, the signal is normal about it, but cut off below zero.
func (m Model) centre(x float64) float64 {
	return x - m.NoiseMean - m.NoiseSD*m.NoiseSD/m.SignalMean
}

// Signal returns the signal to expect of a spot that shows x: σ(z + φ(z)/Φ(z)), where z is
// (x − μ − σ²/α) / σ. It is positive, or NaN if x is.
func (m Model) Signal(x float64) float64 {
	centre := m.centre(x)
	z := centre / m.NoiseSD
	switch {
	case z > farTail:
		return centre
	case z < -farTail:
		return m.NoiseSD * (2/(z*z) - 1) / z
	}
	density := math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi)
	below := math.Erfc(-z/math.Sqrt2) / 2
	return centre + m.NoiseSD*density/below
}
