package mlda_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/stats"
	"dmh/internal/testing/methodtest"
	"dmh/internal/testing/reference"
)

func fullSize(t *testing.T, seed uint64, samples, loci int) simulate.Simulation {
	t.Helper()
	simulation, err := simulate.Digestion{Seed: seed, Probes: 13056, Samples: samples, Loci: loci, Missing: 0.01}.Simulate()
	require.NoError(t, err)
	return simulation
}

func countOf(result analysis.Result, name string) float64 {
	return float64(result.Summary[name].(int))
}

// TestIdenticalClassesGiveNextToNoLoci measures figures in docs/mlda.md; run it with -v.
func TestIdenticalClassesGiveNextToNoLoci(t *testing.T) {
	var before, after []float64
	for seed := range uint64(40) {
		result, err := run(t, fullSize(t, 500+seed, 8, 0).Experiment, nil)
		require.NoError(t, err)
		before = append(before, countOf(result, "loci_before_fdr"))
		after = append(after, countOf(result, "loci"))
	}
	t.Logf("the paper's steps give %.2f loci on average, and the q-values leave %.2f: %v", stat.Mean(before, nil), stat.Mean(after, nil), after)
	assert.Less(t, stat.Mean(after, nil), 1.0)
	assert.Zero(t, stats.Median(after))
}

func TestLociCarryWhatValidationNeeds(t *testing.T) {
	simulation := fullSize(t, 1, 6, 40)
	result := methodtest.Succeed(t, "mlda", simulation.Experiment, params{"baseline": simulate.Baseline})
	probes := methodtest.Texts(result, "loci", "probe")
	rows := analysis.RowsOf(probes, methodtest.Texts(result, "scores", "probe"))
	var sizes []float64
	for i, probe := range probes {
		difference := methodtest.Numbers(result, "loci", "difference")[i]
		assert.Equal(t, methodtest.Texts(result, "loci", "direction")[i], analysis.Direction(difference))
		assert.Equal(t, methodtest.Values(result, "scores", "S05").Pick(rows[i:i+1]), methodtest.Values(result, "loci", "S05").Pick([]int{i}))
		if simulation.Loci[probe] != "" {
			sizes = append(sizes, math.Abs(difference))
		}
	}
	assert.InDelta(t, 1.3, stat.Mean(sizes, nil), 0.06, "the simulation's loss on digestion")
	assert.LessOrEqual(t, slices.Max(methodtest.Numbers(result, "loci", "q_value")), 0.25)
	assert.Contains(t, result.Findings[1], "expected to be false")
}

// darken methylates some probes in some samples, whatever their class.
func darken(e *experiment.Experiment, samples []int, random *rand.Rand) {
	for range 60 {
		row := random.IntN(len(e.Probes.Names))
		for _, sample := range samples {
			for _, array := range e.Samples[sample].Arrays {
				if !e.Probes.Control[row] {
					e.Arrays[experiment.ArrayID{Sample: e.Samples[sample].Name, Array: array}].Values[experiment.Digested][row] /= 2.5
				}
			}
		}
	}
}

func TestSamplesOfOnePatientAreNoEvidenceForEachOther(t *testing.T) {
	var with, without float64
	for seed := range uint64(4) {
		e := fullSize(t, seed, 18, 0).Experiment
		random := rand.New(rand.NewPCG(seed, 2))
		for patient := range 6 {
			samples := []int{3 * patient, 3*patient + 1, 3*patient + 2}
			for range 25 {
				darken(e, samples, random)
			}
			for _, sample := range samples {
				e.Samples[sample].Metadata = map[string]string{"Patient": strconv.Itoa(patient)}
			}
		}
		result := methodtest.Succeed(t, "mlda", e, params{"baseline": simulate.Baseline})
		assert.Equal(t, []any{"Patient"}, result.Params["blocks"])
		assert.Contains(t, result.Methods, "from 18 wrong labellings")
		with += countOf(result, "loci")
		without += countOf(methodtest.Succeed(t, "mlda", e, params{"baseline": simulate.Baseline, "blocks": []any{}}), "loci")
	}
	t.Logf("false loci: %g with the block, and %g without", with, without)
	assert.Less(t, with, without/5)
}

func TestALabellingThatFollowsArrayQualityIsNamed(t *testing.T) {
	e := reference.A2780(t)
	for i, sample := range e.Samples {
		e.Samples[i].Class = "good"
		if slices.Contains([]string{"A2780", "A2780cp70", "MCP1", "MCP3"}, sample.Name) {
			e.Samples[i].Class = "poor"
		}
	}
	for _, method := range []string{"mlda", "sam"} {
		result := methodtest.Succeed(t, method, e, params{"baseline": "good"})
		assert.Contains(t, strings.Join(result.Warnings, "\n"), "array quality separates the classes: the samples of poor are noisier")
	}
}
