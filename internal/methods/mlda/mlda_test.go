package mlda_test

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods"
	"dmh/internal/simulate"
	"dmh/internal/testing/methodtest"
)

type params = methodtest.Params

func simulated(t *testing.T, seed uint64) *experiment.Experiment {
	t.Helper()
	simulation, err := simulate.Digestion{Seed: seed, Probes: 2000, Samples: 6, Loci: 16, Missing: 0.03}.Simulate()
	require.NoError(t, err)
	return simulation.Experiment
}

func run(t *testing.T, e *experiment.Experiment, given params) (analysis.Result, error) {
	t.Helper()
	if given == nil {
		given = params{"baseline": simulate.Baseline}
	}
	return methodtest.Run(t, "mlda", e, given)
}

// tables returns every table of a job that must succeed as TSV, by name.
func tables(t *testing.T, e *experiment.Experiment, given params) map[string]string {
	t.Helper()
	if given == nil {
		given = params{"baseline": simulate.Baseline}
	}
	return methodtest.AsTSV(t, methodtest.Succeed(t, "mlda", e, given))
}

// TestFindsPlantedLoci measures the figures in docs/mlda.md; run it with -v.
func TestFindsPlantedLoci(t *testing.T) {
	for _, samples := range []int{4, 6, 8, 16} {
		var planted, called, found, foundInTop, foundByThePaper, expectedFalse float64
		for seed := range uint64(5) {
			simulation, err := simulate.Digestion{Seed: 100 + seed, Probes: 13056, Samples: samples, Loci: 100, Missing: 0.05}.Simulate()
			require.NoError(t, err)
			plantedRanks := func(result analysis.Result) (ranks []int) {
				for rank, probe := range methodtest.Texts(result, "loci", "probe") {
					if simulation.Loci[probe] == methodtest.Texts(result, "loci", "direction")[rank] {
						ranks = append(ranks, rank)
					}
				}
				return ranks
			}
			result, err := run(t, simulation.Experiment, nil)
			require.NoError(t, err)
			papers, err := run(t, simulation.Experiment, params{"baseline": simulate.Baseline, "fdr": 1.0})
			require.NoError(t, err)

			planted += float64(len(simulation.Loci))
			called += countOf(result, "loci")
			expectedFalse += countOf(result, "loci") * slices.Max(methodtest.Numbers(result, "loci", "q_value"))
			found += float64(len(plantedRanks(result)))
			foundInTop += float64(analysis.Count(plantedRanks(result), func(rank int) bool { return rank < len(simulation.Loci) }))
			foundByThePaper += float64(len(plantedRanks(papers)))
		}
		t.Logf("%d samples: recall %.3f; false %.3f, expected %.3f", samples, found/planted, 1-found/called, expectedFalse/called)
		assert.Equal(t, foundByThePaper, found, "the q-values cost no planted locus")
		assert.Less(t, 1-found/called, 0.25)
		if samples >= 8 {
			assert.Greater(t, found/planted, 0.95)
			assert.GreaterOrEqual(t, foundInTop/planted, 0.9)
		}
	}
}

func TestSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := tables(t, simulated(t, 1), nil)
	for _, cores := range []int{2, 3, 16} {
		runtime.GOMAXPROCS(cores)
		assert.Equal(t, want, tables(t, simulated(t, 1), nil), "%d cores", cores)
	}
}

func TestOrderOfProbesChangesNoScoreAndNoLocus(t *testing.T) {
	lines := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
	for seed := range uint64(10) {
		want := tables(t, simulated(t, seed), nil)
		got := tables(t, simulated(t, seed).Pick(rand.New(rand.NewPCG(seed, 1)).Perm(2000)), nil)
		require.Equal(t, want["loci"], got["loci"], "seed %d", seed)
		require.Equal(t, lines(want["scores"]), lines(got["scores"]), "seed %d", seed)
	}
}

func TestExcludedProbesEqualAbsentOnes(t *testing.T) {
	marked := simulated(t, 1)
	var kept []int
	for row := range marked.Probes.Names {
		marked.Probes.Excluded = append(marked.Probes.Excluded, row%7 == 0)
		if row%7 != 0 {
			kept = append(kept, row)
		}
	}
	assert.Equal(t, tables(t, simulated(t, 1).Pick(kept), nil), tables(t, marked, nil))
}

func TestBadSpotsEqualMissingOnes(t *testing.T) {
	id := experiment.ArrayID{Sample: "S02", Array: "1"}
	flagged, blank := simulated(t, 1), simulated(t, 1)
	for row := 0; row < 2000; row += 9 {
		flagged.Arrays[id].Flags[row] = -75
		blank.Arrays[id].Values[experiment.Digested][row] = []float64{math.NaN(), 0, -4}[row/9%3]
	}
	want := tables(t, blank, nil)
	assert.Equal(t, want, tables(t, flagged, nil))
	assert.NotEqual(t, want["scores"], tables(t, simulated(t, 1), nil)["scores"])
}

func TestBackgroundCorrections(t *testing.T) {
	want := tables(t, simulated(t, 1), nil)["scores"]
	for correction, contaminate := range map[string]func(signal, background float64) float64{
		"multiplicative": func(signal, background float64) float64 { return signal * background },
		"subtract":       func(signal, background float64) float64 { return signal + background },
		"none":           func(signal, _ float64) float64 { return signal },
	} {
		e, random := simulated(t, 1), rand.New(rand.NewPCG(1, 1))
		for _, id := range e.ArrayIDs() {
			values := e.Arrays[id].Values
			for _, channel := range e.Kind.Channels() {
				for row, signal := range values[channel] {
					background := float64(20 + random.IntN(900))
					values[channel][row] = contaminate(signal, background)
					values[channel.Background()] = append(values[channel.Background()], background)
				}
			}
		}
		assert.Equal(t, want, tables(t, e, params{"baseline": simulate.Baseline, "background": correction})["scores"], correction)
	}
}

func TestTooFewSamplesGiveScoresButNoLoci(t *testing.T) {
	for name, given := range map[string]params{
		"one against three": {"baseline": simulate.Baseline, "exclude": []any{"S01", "S02"}},
		"one class":         {"exclude": []any{"S01", "S02", "S03"}},
	} {
		result, err := run(t, simulated(t, 1), given)
		require.NoError(t, err, name)
		assert.Contains(t, strings.Join(result.Warnings, "\n"), "no loci were sought", name)
		assert.Equal(t, false, result.Summary["compared"], name)
		assert.Zero(t, methodtest.Values(result, "loci", "probe").Len(), name)
		assert.Equal(t, 2000, methodtest.Values(result, "scores", "S04").Len(), name)
	}
}

func TestSamplesInNeitherClassAreScoredAndNotCompared(t *testing.T) {
	e := simulated(t, 1)
	e.Samples[0].Class = ""
	with := tables(t, e, nil)
	without := tables(t, simulated(t, 1), params{"baseline": simulate.Baseline, "exclude": "S01"})
	assert.Equal(t, without["residuals"], with["residuals"])
	assert.True(t, strings.HasPrefix(with["scores"], "probe\tS01\t"))
}

func TestInputThatMustNotGiveNumbers(t *testing.T) {
	id := experiment.ArrayID{Sample: "S03", Array: "2"}
	const digested, undigested = experiment.Digested, experiment.Undigested
	fill := func(values []float64, v float64) {
		copy(values, slices.Repeat([]float64{v}, len(values)))
	}
	tests := []struct {
		name  string
		spoil func(e *experiment.Experiment, a experiment.Array)
		given params
		want  []string
	}{
		{name: "swapped channels", want: []string{"S03.2", "swapped"}, spoil: func(_ *experiment.Experiment, a experiment.Array) {
			a.Values[digested], a.Values[undigested] = a.Values[undigested], a.Values[digested]
		}},
		{name: "no controls", want: []string{"step 1", "control column"}, spoil: func(e *experiment.Experiment, _ experiment.Array) {
			e.Probes.Control = nil
		}},
		{name: "an empty array", want: []string{"S03.2", "step 1", "0 controls", "exclude"}, spoil: func(_ *experiment.Experiment, a experiment.Array) {
			fill(a.Values[digested], math.NaN())
		}},
		{name: "a constant channel", want: []string{"S03.2", "step 1", "same undigested"}, spoil: func(_ *experiment.Experiment, a experiment.Array) {
			fill(a.Values[undigested], 65535)
		}},
		{name: "one channel twice", want: []string{"S03.2", "step 2", "no spread"}, spoil: func(_ *experiment.Experiment, a experiment.Array) {
			copy(a.Values[digested], a.Values[undigested])
		}},
		{name: "every spot weak", want: []string{"S03.2", "step 4", "vertical"}, spoil: func(_ *experiment.Experiment, a experiment.Array) {
			copy(a.Flags, slices.Repeat([]int8{experiment.FlagWeak}, len(a.Flags)))
		}},
		{name: "targets out of reach", want: []string{"S01", "step 9", "consistency_rate"}, given: params{"baseline": simulate.Baseline, "consistency_rate": 0.01, "grid_steps": 2.0}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			e := simulated(t, 1)
			if test.spoil != nil {
				test.spoil(e, e.Arrays[id])
			}
			_, err := run(t, e, test.given)
			for _, want := range test.want {
				assert.ErrorContains(t, err, want)
			}
		})
	}
}

func TestOtherThanTwoArraysIsRefusedBeforeQueuing(t *testing.T) {
	e := simulated(t, 1)
	e.Samples[3].Arrays = append(e.Samples[3].Arrays, "3")
	_, err := methods.Prepare(e.Outline(), "mlda", params{"baseline": simulate.Baseline, "exclude": "S03.2"})
	assert.ErrorContains(t, err, `"S03": MLDA needs exactly two arrays a sample and this one has 1`)
	assert.ErrorContains(t, err, `"S04": MLDA needs exactly two arrays a sample and this one has 3`)
}

// TestAnyNumbersGiveAResultOrAReason feeds tiny arrays of ties, gaps and extremes.
func TestAnyNumbersGiveAResultOrAReason(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	succeeded := 0
	for seed := range uint64(300) {
		simulation, err := simulate.Digestion{Seed: seed, Probes: 30 + random.IntN(200), Samples: 4, Missing: random.Float64() / 5}.Simulate()
		require.NoError(t, err)
		e := simulation.Experiment
		for _, id := range e.ArrayIDs() {
			values := e.Arrays[id].Values[e.Kind.Channels()[random.IntN(2)]]
			for range random.IntN(3) * random.IntN(3) {
				values[random.IntN(len(values))] = []float64{0, 1, 5e-324, math.MaxFloat64, values[0]}[random.IntN(5)]
			}
		}
		result, err := run(t, e, params{"baseline": simulate.Baseline, "trim": random.Float64() / 3})
		if err != nil {
			require.ErrorContains(t, err, "step ", "seed %d", seed)
			continue
		}
		succeeded++
		for name, value := range result.Summary {
			number, _ := value.(float64)
			require.False(t, math.IsNaN(number) || math.IsInf(number, 0), "seed %d: %s", seed, name)
		}
	}
	assert.Greater(t, succeeded, 20)
}

func TestProgressRisesAndCancellationStops(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	e := simulated(t, 1)
	plan, err := methods.Prepare(e.Outline(), "mlda", params{"baseline": simulate.Baseline})
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reported []float64
	_, err = methods.Run(ctx, plan, e, func(done float64) {
		if reported = append(reported, done); len(reported) == 2 {
			cancel()
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []float64{1.0 / 7, 2.0 / 7}, reported)
}
