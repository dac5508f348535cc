package analysis_test

import (
	"context"
	"encoding/json"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
)

var twoClassMethods = []string{"sam", "pam", "ratio", "compare"}

func digestion(t *testing.T, seed uint64, loci int) simulate.Simulation {
	t.Helper()
	simulation, err := simulate.Digestion{Seed: seed, Probes: 2000, Samples: 10, Loci: loci, Missing: 0.03}.Simulate()
	require.NoError(t, err)
	return simulation
}

// quick returns parameters that keep a method's draws few.
func quick(method string) params {
	given := params{"baseline": simulate.Baseline}
	if method == "sam" || method == "compare" {
		given["permutations"] = 40.0
	}
	if method == "compare" {
		given["bootstraps"] = 40.0
	}
	return given
}

func labelCheck(result analysis.Result) map[string]any {
	return result.Summary["label_check"].(map[string]any)
}

func TestPlantedLociAreStableAndSupported(t *testing.T) {
	simulation, given := digestion(t, 1, 20), quick("compare")
	given["p_value"] = 0.3 // to let false loci in
	result := succeed(t, "compare", simulation.Experiment, given)

	stability := map[bool][]float64{}
	for i, probe := range texts(result, "loci", "probe") {
		if share := numbers(result, "loci", "stability")[i]; !math.IsNaN(share) {
			stability[simulation.Loci[probe] != ""] = append(stability[simulation.Loci[probe] != ""], share)
		}
	}
	planted, others := stat.Mean(stability[true], nil), stat.Mean(stability[false], nil)
	t.Logf("stability of %d planted loci %.2f, of %d others %.2f", len(stability[true]), planted, len(stability[false]), others)
	assert.Greater(t, planted, others+0.2)

	result = succeed(t, "compare", simulation.Experiment, quick("compare"))
	assert.Equal(t, true, labelCheck(result)["supported"])
	assert.Equal(t, []float64{0, 0}, []float64{numbers(result, "methods", "misclassification")[0], numbers(result, "methods", "leave_one_out_error")[0]})
}

func TestLabelCheckSaysWhenClassesDoNotDiffer(t *testing.T) {
	var leaveOneOut []float64
	for seed := range uint64(4) {
		result := succeed(t, "compare", digestion(t, seed, 0).Experiment, quick("compare"))
		assert.Equal(t, false, labelCheck(result)["supported"], "seed %d: %v", seed, result.Summary)
		assert.Contains(t, strings.Join(result.Warnings, "\n"), "does not support a difference")
		leaveOneOut = append(leaveOneOut, numbers(result, "methods", "leave_one_out_error")...)
	}
	assert.InDelta(t, 0.5, stat.Mean(leaveOneOut, nil), 0.15)
}

func TestSeededMethodsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, method := range twoClassMethods {
		runtime.GOMAXPROCS(1)
		want := succeed(t, method, digestion(t, 1, 20).Experiment, quick(method))
		runtime.GOMAXPROCS(5)
		assert.Equal(t, asTSV(t, want), asTSV(t, succeed(t, method, digestion(t, 1, 20).Experiment, quick(method))), method)
		assert.Contains(t, digestion(t, 1, 20).Loci, texts(want, "loci", "probe")[0], method)
	}
	reseeded := quick("sam")
	reseeded["seed"] = 2.0
	e := digestion(t, 1, 20).Experiment
	assert.NotEqual(t, asTSV(t, succeed(t, "sam", e, quick("sam"))), asTSV(t, succeed(t, "sam", e, reseeded)))
}

func TestDegenerateDataGivesAResultOrAReason(t *testing.T) {
	for name, value := range map[string]func(sample, probe int) float64{
		"constant":        func(int, int) float64 { return 0.1 },
		"mostly constant": func(sample, probe int) float64 { return 0.1 + float64(max(3-probe, 0)*sample) },
		"no noise":        func(sample, probe int) float64 { return float64(sample / 3 * probe) },
		"empty class":     func(sample, probe int) float64 { return math.Sqrt(float64((sample - 3) * (probe + 1))) },
	} {
		for _, method := range twoClassMethods {
			e := islands(t, simulate.Islands{Islands: 80, Samples: 6}).Experiment
			for sample, id := range e.ArrayIDs() {
				for probe := range e.Probes.Names {
					e.Arrays[id].Values[experiment.LogRatio][probe] = value(sample, probe)
				}
			}
			result, err := runMethod(t, method, e, quick(method))
			if err != nil {
				assert.ErrorContains(t, err, "no probe", "%s: %s", name, method)
				assert.NotEqual(t, "mostly constant", name, method)
				continue
			}
			_, err = json.Marshal(result.Summary)
			assert.NoError(t, err, "%s: %s", name, method)
			if name == "mostly constant" && (method == "sam" || method == "pam") {
				assert.False(t, slices.ContainsFunc(numbers(result, "scores", "d"), math.IsNaN), method)
			}
		}
	}
}

func TestTwoClassMethodsRefuseSmallClassesAndStopWhenCancelled(t *testing.T) {
	for method, exclude := range map[string]int{"sam": 4, "ratio": 4, "pam": 3, "compare": 3} {
		e := digestion(t, 1, 20).Experiment
		_, err := analysis.Prepare(e.Outline(), method, params{"baseline": simulate.Baseline, "exclude": []any{"S01", "S02", "S03", "S04"}[:exclude]})
		assert.ErrorContains(t, err, "needs two classes of at least", method)

		plan, err := analysis.Prepare(e.Outline(), method, params{"baseline": simulate.Baseline})
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		_, err = analysis.Run(ctx, plan, e, func(done float64) {
			if done > 0.2 {
				cancel()
			}
		})
		cancel()
		assert.ErrorIs(t, err, context.Canceled, method)
	}
}
