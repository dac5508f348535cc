// Package regression fits a quantile regression to each CpG island (Sun et al., BMC
// Bioinformatics 2011, 12:54). docs/quantile.md defines the method.
//
// No result depends on the order of samples or probes, or on the number of cores.
package regression

import (
	"context"
	"math"
	"slices"

	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// MaxProbes bounds an island, whose fit takes time in the cube of its probes. The
// longest human island holds about 1,300 on the densest tiling arrays.
const MaxProbes = 2000

// A smaller island than this is fitted too soon to be worth asking whether to stop.
const interruptibleProbes = 50

// Tau is a quantile in units of 0.0001, which makes the fit's flows whole.
type Tau int32

const tauOne Tau = 10_000

// NewTau rounds a quantile to four decimals.
func NewTau(quantile float64) Tau {
	return Tau(math.Round(quantile * float64(tauOne)))
}

// Float returns the quantile.
func (t Tau) Float() float64 {
	return float64(t) / float64(tauOne)
}

// Sign is +1 for an upper quantile, which looks for hypermethylation, and −1 for
// a lower one.
func (t Tau) Sign() float64 {
	return math.Copysign(1, t.Float()-0.5)
}

// Status says whether an island could be fitted and tested, or why not.
type Status string

// The statuses.
const (
	OK               Status = "ok"
	TooFewProbes     Status = "too_few_probes"
	TooManyProbes    Status = "too_many_probes"
	Disconnected     Status = "disconnected"
	NoDF             Status = "no_degrees_of_freedom"
	NoSpread         Status = "no_spread"
	SingularDensity  Status = "singular"
	SeveralLocations Status = "several_chromosomes" // for callers, who know the coordinates
)

// Options are the parameters of a fit.
type Options struct {
	Tau       Tau // strictly between 0 and 1
	MinProbes int
}

// Fit is the regression of one island. Unless Status is OK, its floats are NaN.
type Fit struct {
	Status          Status
	Samples, Probes int // those with a value in the island
	Objective       float64

	// These have an entry for every sample, NaN if it has no value in the island.
	Effects, StdErrors, PValues []float64
}

// Score is the paper's: the number of samples whose effect has the sign of tau
// and a p-value under the cut-off.
func (f Fit) Score(tau Tau, pCutoff float64) float64 {
	if f.Status != OK {
		return math.NaN()
	}
	score := 0
	sign := tau.Sign()
	for i, p := range f.PValues {
		score += stats.Indicator(p < pCutoff) & stats.Indicator(sign*f.Effects[i] > 0)
	}
	return float64(score)
}

// Fits holds the fits of many islands. Their slices are windows on these three,
// which run island by island.
type Fits struct {
	Islands                     []Fit
	Effects, StdErrors, PValues []float64
}

// batchSize is how many islands a goroutine takes at once. Neighbours share cache
// lines, in the ratios and in the results.
const batchSize = 16

// FitIslands fits every island. ratios has a column per sample, with NaN where a
// value is missing, and each island lists its rows. progress is told, from any
// goroutine, of each number of islands that end.
func FitIslands(ctx context.Context, ratios [][]float64, islands [][]int, opts Options, progress func(islands int)) (Fits, error) {
	samples := len(ratios)
	size := samples * len(islands)
	fits := Fits{
		Islands:   make([]Fit, len(islands)),
		Effects:   make([]float64, size),
		StdErrors: make([]float64, size),
		PValues:   make([]float64, size),
	}
	err := parallel.EachWith(ctx, (len(islands)+batchSize-1)/batchSize, func(f *fitter, batch int) {
		from := batch * batchSize
		to := min(from+batchSize, len(islands))
		for i := from; i < to && ctx.Err() == nil; i++ {
			window := func(all []float64) []float64 { return all[i*samples : (i+1)*samples] }
			fits.Islands[i] = Fit{Effects: window(fits.Effects), StdErrors: window(fits.StdErrors), PValues: window(fits.PValues)}
			f.fit(ctx, ratios, islands[i], opts, &fits.Islands[i])
		}
		progress(to - from)
	})
	return fits, err
}

// fitter is the memory that one goroutine reuses from island to island.
type fitter struct {
	island   island
	network  network
	sandwich sandwich
}

func (f *fitter) fit(ctx context.Context, ratios [][]float64, rows []int, opts Options, fit *Fit) {
	for i := range fit.Effects {
		fit.Effects[i] = math.NaN()
		fit.StdErrors[i] = math.NaN()
		fit.PValues[i] = math.NaN()
	}
	is := &f.island
	is.gather(ratios, rows)
	fit.Samples = is.samples
	fit.Probes = is.probes
	fit.Objective = math.NaN()
	fit.Status = f.estimate(ctx, opts)
	if fit.Status != OK {
		return
	}

	fit.Objective = is.objective(opts.Tau)
	student := stats.NewStudentT(float64(is.df()))
	for s, column := range is.columns {
		fit.Effects[column] = is.sampleEffects[s]
		fit.StdErrors[column] = f.sandwich.stdErrors[s]
		fit.PValues[column] = student.PValue(fit.Effects[column] / fit.StdErrors[column])
	}
}

func (f *fitter) estimate(ctx context.Context, opts Options) Status {
	is := &f.island
	switch {
	case is.probes < max(opts.MinProbes, 1):
		return TooFewProbes
	case is.probes > MaxProbes:
		return TooManyProbes
	case is.probes < interruptibleProbes:
		ctx = context.Background()
	}
	f.network.solve(ctx, is, opts.Tau)
	switch {
	case !f.network.centralOptimum(ctx, is):
		return Disconnected
	case is.df() < 1:
		return NoDF
	}
	return f.sandwich.estimate(ctx, is, opts.Tau)
}

// resize gives a reused slice a length, without clearing it.
func resize[T any](s *[]T, n int) []T {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}

// filled gives a reused slice a length and one value throughout.
func filled[T any](s *[]T, n int, value T) []T {
	values := resize(s, n)
	for i := range values {
		values[i] = value
	}
	return values
}
