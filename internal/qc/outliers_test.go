package qc_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/qc"
	"dmh/internal/simulate"
	"dmh/internal/testing/reference"
)

func islands(tb testing.TB, design simulate.Islands) *experiment.Experiment {
	tb.Helper()
	design.Hyper = 0.1
	design.Hypo = 0.04
	simulation, err := design.Simulate()
	require.NoError(tb, err)
	return simulation.Experiment
}

// marked returns what an upload would note on the samples.
func marked(t *testing.T, e *experiment.Experiment) []string {
	t.Helper()
	require.NoError(t, qc.Mark(t.Context(), e))
	var faults []string
	for _, sample := range e.Samples {
		for _, array := range sample.Arrays {
			if sample.Faults[array] != "" {
				faults = append(faults, sample.Faults[array])
			}
		}
	}
	return faults
}

// singleArrays returns the ratios of each sample's first array, as an experiment.
func singleArrays(e *experiment.Experiment) *experiment.Experiment {
	e.DropExcludedProbes()
	single := &experiment.Experiment{Probes: e.Probes, Arrays: map[experiment.ArrayID]experiment.Array{}}
	single.Kind = experiment.Ratios
	single.Scale = experiment.Log2
	for _, sample := range e.Samples {
		sample.Arrays = sample.Arrays[:1]
		id := experiment.ArrayID{Sample: sample.Name, Array: sample.Arrays[0]}
		ratios := slices.Clone(e.Spots(id, e.Kind.DefaultCorrection()).Ratios(e.Kind, experiment.Good))
		single.Samples = append(single.Samples, sample)
		single.Arrays[id] = experiment.Array{Values: map[experiment.Field][]float64{experiment.LogRatio: ratios}}
	}
	return single
}

func TestBadSingleArraysAreNamed(t *testing.T) {
	studies := map[string]func(testing.TB) *experiment.Experiment{"a2780": reference.A2780}
	for _, design := range []simulate.Islands{
		{Islands: 300, Samples: 4},
		{Islands: 500, Samples: 12, Missing: 0.1},
		{Islands: 2500, Samples: 30, NoiseDF: 3},
	} {
		studies[fmt.Sprint(design.Samples, " samples")] = func(tb testing.TB) *experiment.Experiment {
			tb.Helper()
			return islands(tb, design)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for name, load := range studies {
		t.Run(name, func(t *testing.T) {
			clean := load(t)
			assert.Empty(t, marked(t, singleArrays(clean)))
			for want, spoil := range map[string]func(own, other float64) float64{
				"seems to be pure noise": func(_, _ float64) float64 { return 0.35 * random.NormFloat64() },
				"times noisier":          func(own, _ float64) float64 { return own + random.NormFloat64() },
				"is a near copy of":      func(_, other float64) float64 { return other + 0.05*random.NormFloat64() },
			} {
				e := singleArrays(clean)
				victim := spoilThird(e, spoil)
				faults := marked(t, e)
				require.Len(t, faults, 1, want)
				assert.Contains(t, faults[0], want)
				assert.Contains(t, faults[0], victim.String())
			}
		})
	}
}

func TestCleanSimulationsRarelyWarn(t *testing.T) {
	var warnings []string
	for seed := range uint64(100) {
		samples := []int{3, 4, 6, 8, 12, 20, 40}[seed%7]
		size := []int{50, 150, 400, 1000}[seed%4]
		var e *experiment.Experiment
		if seed%3 == 0 {
			simulation, err := simulate.Digestion{Seed: seed, Probes: 5 * size, Samples: samples, Loci: size / 20, Missing: 0.01}.Simulate()
			require.NoError(t, err)
			e = simulation.Experiment
		} else {
			e = islands(t, simulate.Islands{Seed: seed, Islands: size, Samples: samples, Intensities: seed%5 == 0})
		}
		warnings = append(warnings, marked(t, e)...)
	}
	t.Log(warnings)
	assert.LessOrEqual(t, len(warnings), 2)
}

func TestImpossibleIntensityIsNamed(t *testing.T) {
	simulation, err := simulate.Digestion{Seed: 1, Probes: 40_000, Samples: 2}.Simulate()
	require.NoError(t, err)
	e := simulation.Experiment
	array := e.Arrays[experiment.ArrayID{Sample: "S02", Array: "1"}]

	const row = 1001 // not among the evenly spaced ones
	array.Values[experiment.Digested][row] = 1e12
	faults := marked(t, e)
	require.Len(t, faults, 1)
	assert.Contains(t, faults[0], "array S02.1 has an intensity far beyond any scanner's range: 1e+12 for probe P001002, in digested")

	array.Flags[row] = experiment.FlagBad
	assert.Empty(t, marked(t, e), "a flagged spot does no harm")

	for _, array := range e.Arrays {
		for _, values := range array.Values {
			for i := range values {
				values[i] *= 1e6
			}
		}
	}
	assert.Empty(t, marked(t, e), "other units are no fault")
}

func TestSampleNoise(t *testing.T) {
	noisiest := func(e *experiment.Experiment, count int) []string {
		quality, err := qc.SampleQuality(t.Context(), e)
		require.NoError(t, err)
		noise := quality.Noise
		require.False(t, slices.ContainsFunc(noise, math.IsNaN))
		names := experiment.Names(e.Samples)
		t.Log(names, noise)
		ranked := slices.Clone(names)
		slices.SortFunc(ranked, func(a, b string) int {
			return cmp.Compare(noise[slices.Index(names, b)], noise[slices.Index(names, a)])
		})
		return ranked[:count]
	}

	e := islands(t, simulate.Islands{Islands: 1000, Samples: 8})
	random := rand.New(rand.NewPCG(1, 1))
	ratios := e.Arrays[experiment.ArrayID{Sample: "S05", Array: "1"}].Values[experiment.LogRatio]
	for row := range ratios {
		ratios[row] += 0.4 * random.NormFloat64()
	}
	assert.Equal(t, []string{"S05"}, noisiest(e, 1))

	assert.ElementsMatch(t, []string{"A2780", "A2780cp70", "MCP1", "MCP3"}, noisiest(reference.A2780(t), 4))
}

func BenchmarkMark(b *testing.B) {
	for _, samples := range []int{40, 400} {
		b.Run(fmt.Sprint(samples, " samples"), func(b *testing.B) {
			e := islands(b, simulate.Islands{Islands: 27_800 * 40 / samples, Samples: samples, Intensities: true})
			for b.Loop() {
				require.NoError(b, qc.Mark(b.Context(), e))
			}
		})
	}
}
