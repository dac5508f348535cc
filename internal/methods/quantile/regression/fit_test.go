package regression

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
)

var nan = math.NaN()

// randomIsland has a column per sample, of 2 to 500 probes and 2 to 200 samples.
// Small ones are the commonest, since they have the most special cases.
func randomIsland(random *rand.Rand) ([][]float64, Tau) {
	samples, probes := 2+random.IntN(1+random.IntN(30)), 2+random.IntN(1+random.IntN(30))
	switch random.IntN(200) {
	case 0:
		probes = min(2+random.IntN(600), 500)
	case 1, 2, 3:
		samples = min(2+random.IntN(250), 200)
	}
	draw := []func() float64{
		random.NormFloat64,
		func() float64 { return math.Round(3*random.NormFloat64()) / 10 },
		func() float64 { return float64(random.IntN(2)) },
		func() float64 { return 20 + 0.01*random.NormFloat64()/random.NormFloat64() },
		func() float64 { return 0.3 },
	}[random.IntN(5)]
	missing := []float64{0, 0.1, 0.5}[random.IntN(3)]

	ratios := make([][]float64, samples)
	for s := range ratios {
		for range probes {
			if ratios[s] = append(ratios[s], draw()); random.Float64() < missing {
				ratios[s][len(ratios[s])-1] = nan
			}
		}
	}
	return ratios, []Tau{1500, 5000, 6000, 7500, 8500, Tau(1 + random.IntN(9999))}[random.IntN(6)]
}

func (f *fitter) fitAll(ctx context.Context, ratios [][]float64, tau Tau) Fit {
	rows := make([]int, len(ratios[0]))
	for i := range rows {
		rows[i] = i
	}
	n := len(ratios)
	fit := Fit{Effects: make([]float64, n), StdErrors: make([]float64, n), PValues: make([]float64, n)}
	f.fit(ctx, ratios, rows, Options{Tau: tau, MinProbes: 2}, &fit)
	return fit
}

func hasEffects(fit Fit) bool {
	return fit.Status != TooFewProbes && fit.Status != Disconnected
}

// By weak duality, effects whose objective equals the value of a feasible flow
// are optimal.
func TestDualProvesEveryFitOptimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var f fitter
	proved, mostProbes, mostSamples := 0, 0, 0
	for trial := range 3000 {
		ratios, tau := randomIsland(random)
		if !hasEffects(f.fitAll(t.Context(), ratios, tau)) {
			continue
		}
		is, q := &f.island, tau.Float()
		bySample, byProbe := make([]Tau, is.samples), make([]Tau, is.probes)
		var primal, dual, sumB float64
		for cell, y := range is.ratios[:is.samples*is.probes] {
			s, p, flow := cell/is.probes, cell%is.probes, f.network.flow[cell]
			if flow < 0 || flow > tauOne || math.IsNaN(y) && flow != 0 {
				t.Fatalf("trial %d: cell %d has flow %d", trial, cell, flow)
			}
			if math.IsNaN(y) {
				continue
			}
			if tau.Sign() < 0 {
				flow = tauOne - flow // It was solved on the negated ratios.
			}
			surplus := flow - (tauOne - tau)
			bySample[s], byProbe[p], dual = bySample[s]+surplus, byProbe[p]+surplus, dual+y*surplus.Float()
			r := y - is.sampleEffects[s] - is.probeEffects[p]
			primal += max(q*r, (q-1)*r)
		}
		for _, b := range is.probeEffects {
			sumB += b
		}
		require.Equal(t, make([]Tau, is.samples+is.probes), append(bySample, byProbe...), "trial %d", trial)
		tolerance := 1e-12 * is.largest * float64(is.cells)
		require.InDelta(t, dual, primal, tolerance, "trial %d", trial)
		require.InDelta(t, 0, sumB, tolerance, "trial %d", trial)
		proved, mostProbes, mostSamples = proved+1, max(mostProbes, is.probes), max(mostSamples, is.samples)
	}
	assert.Greater(t, proved, 2500)
	assert.Equal(t, []int{500, 200}, []int{mostProbes, mostSamples})
}

func TestOrderOfSamplesAndProbesChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var f, g fitter
	tested := 0
	for trial := range 2000 {
		ratios, tau := randomIsland(random)
		samples, probes := random.Perm(len(ratios)), random.Perm(len(ratios[0]))
		shuffled := make([][]float64, len(ratios))
		for s, from := range samples {
			for _, p := range probes {
				shuffled[s] = append(shuffled[s], ratios[from][p])
			}
		}
		want, got := f.fitAll(t.Context(), ratios, tau), g.fitAll(t.Context(), shuffled, tau)
		require.Equal(t, want.Status, got.Status, "trial %d", trial)
		if !hasEffects(want) {
			continue
		}
		// Islands that cannot be tested, such as constant ones, still have one fit.
		for s, column := range g.island.columns {
			require.InDelta(t, f.island.sampleEffects[slices.Index(f.island.columns, samples[column])], g.island.sampleEffects[s], 1e-12*f.island.largest, "trial %d", trial)
			if want.Status == OK {
				require.InDelta(t, want.PValues[samples[column]], got.PValues[column], 1e-8, "trial %d", trial)
			}
		}
		if want.Status == OK {
			tested++
			require.Equal(t, want.Score(tau, 0.01), got.Score(tau, 0.01), "trial %d", trial)
		}
	}
	assert.Greater(t, tested, 900)
}

func TestStandardErrorsEqualTheDenseSandwich(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	var f fitter
	compared := 0
	for trial := 0; compared < 300; trial++ {
		ratios, tau := randomIsland(random)
		if len(ratios)+len(ratios[0]) > 40 || f.fitAll(t.Context(), ratios, tau).Status != OK {
			continue
		}
		is, got := &f.island, slices.Clone(f.sandwich.stdErrors)
		h, side := f.sandwich.bandwidth(is, tau), is.samples+is.probes-1
		gram, hessian := mat.NewDense(side, side, nil), mat.NewDense(side, side, nil)
		for cell, y := range is.ratios[:is.samples*is.probes] {
			if s, p := cell/is.probes, cell%is.probes; !math.IsNaN(y) {
				x := make([]float64, side+1)
				x[s], x[is.samples+p] = 1, 1
				for i := is.samples; i < side; i++ {
					x[i] -= x[side] // The last probe's effect is minus the sum of the others.
				}
				row, u := mat.NewVecDense(side, x[:side]), (y-is.sampleEffects[s]-is.probeEffects[p])/h
				gram.RankOne(gram, 1, row, row)
				hessian.RankOne(hessian, math.Exp(-u*u/2)/math.Sqrt(2*math.Pi)/h, row, row)
			}
		}
		var inverse, covariance mat.Dense
		if mat.Cond(hessian, 1) > 1e6 || inverse.Inverse(hessian) != nil {
			continue // The oracle would lose too many digits.
		}
		covariance.Product(&inverse, gram, &inverse)
		for s := range got {
			require.InEpsilon(t, math.Sqrt(tau.Float()*(1-tau.Float())*covariance.At(s, s)), got[s], 1e-8, "trial %d", trial)
		}
		compared++
	}
}

func TestIslandsThatCannotBeFittedSayWhy(t *testing.T) {
	var f fitter
	for want, ratios := range map[Status][][]float64{
		TooFewProbes:  {{1, nan}, {2, nan}},
		TooManyProbes: {make([]float64, MaxProbes+1)},
		Disconnected:  {{1, 2, nan, nan}, {2, 4, nan, nan}, {nan, nan, 1, 5}, {nan, nan, 3, 2}},
		NoDF:          {{1, 2}, {3, nan}},
		NoSpread:      {{1, 2, 3}, {2, 3, 4}, {0, 1, 2}},
		SingularDensity: {
			{0, 0.01, 0.03, 0.02}, {0.02, 0, 0.01, 0.04}, {0.01, 0.05, 0, 0.02}, {0.03, 0.01, 0.02, 0}, {0.04, 0.02, 0, 0.01}, {30, 0, 0, 0},
		},
	} {
		fit := f.fitAll(t.Context(), ratios, 7500)
		assert.Equal(t, want, fit.Status)
		assert.True(t, math.IsNaN(fit.Objective) && math.IsNaN(fit.Effects[0]) && math.IsNaN(fit.Score(7500, 0.01)), want)
	}
}

func TestCancellationEndsEvenTheLargestIsland(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	ratios := make([][]float64, 20)
	for s := range ratios {
		for range MaxProbes {
			ratios[s] = append(ratios[s], random.NormFloat64())
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var f fitter
	f.fitAll(ctx, ratios, 8500)
	assert.Positive(t, slices.Max(f.network.excess), "the solver went on")
}
