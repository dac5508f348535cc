package compare_test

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
	"dmh/internal/methods"
	"dmh/internal/simulate"
	"dmh/internal/testing/methodtest"
)

type params = methodtest.Params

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
	result := methodtest.Succeed(t, "compare", simulation.Experiment, given)

	stability := map[bool][]float64{}
	for i, probe := range methodtest.Texts(result, "loci", "probe") {
		if share := methodtest.Numbers(result, "loci", "stability")[i]; !math.IsNaN(share) {
			stability[simulation.Loci[probe] != ""] = append(stability[simulation.Loci[probe] != ""], share)
		}
	}
	planted, others := stat.Mean(stability[true], nil), stat.Mean(stability[false], nil)
	t.Logf("stability of %d planted loci %.2f, of %d others %.2f", len(stability[true]), planted, len(stability[false]), others)
	assert.Greater(t, planted, others+0.2)

	result = methodtest.Succeed(t, "compare", simulation.Experiment, quick("compare"))
	assert.Equal(t, true, labelCheck(result)["supported"])
	assert.Equal(t, []float64{0, 0}, []float64{methodtest.Numbers(result, "methods", "misclassification")[0], methodtest.Numbers(result, "methods", "leave_one_out_error")[0]})
}

func TestLabelCheckSaysWhenClassesDoNotDiffer(t *testing.T) {
	var leaveOneOut []float64
	for seed := range uint64(4) {
		result := methodtest.Succeed(t, "compare", digestion(t, seed, 0).Experiment, quick("compare"))
		assert.Equal(t, false, labelCheck(result)["supported"], "seed %d: %v", seed, result.Summary)
		assert.Contains(t, strings.Join(result.Warnings, "\n"), "does not support a difference")
		leaveOneOut = append(leaveOneOut, methodtest.Numbers(result, "methods", "leave_one_out_error")...)
	}
	assert.InDelta(t, 0.5, stat.Mean(leaveOneOut, nil), 0.15)
}

func TestSeededMethodsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, method := range twoClassMethods {
		runtime.GOMAXPROCS(1)
		want := methodtest.Succeed(t, method, digestion(t, 1, 20).Experiment, quick(method))
		runtime.GOMAXPROCS(5)
		assert.Equal(t, methodtest.AsTSV(t, want), methodtest.AsTSV(t, methodtest.Succeed(t, method, digestion(t, 1, 20).Experiment, quick(method))), method)
		assert.Contains(t, digestion(t, 1, 20).Loci, methodtest.Texts(want, "loci", "probe")[0], method)
	}
	reseeded := quick("sam")
	reseeded["seed"] = 2.0
	e := digestion(t, 1, 20).Experiment
	assert.NotEqual(t, methodtest.AsTSV(t, methodtest.Succeed(t, "sam", e, quick("sam"))), methodtest.AsTSV(t, methodtest.Succeed(t, "sam", e, reseeded)))
}

func TestDegenerateDataGivesAResultOrAReason(t *testing.T) {
	for name, value := range map[string]func(sample, probe int) float64{
		"constant":        func(int, int) float64 { return 0.1 },
		"mostly constant": func(sample, probe int) float64 { return 0.1 + float64(max(3-probe, 0)*sample) },
		"no noise":        func(sample, probe int) float64 { return float64(sample / 3 * probe) },
		"empty class":     func(sample, probe int) float64 { return math.Sqrt(float64((sample - 3) * (probe + 1))) },
	} {
		for _, method := range twoClassMethods {
			simulation, err := simulate.Islands{Islands: 80, Samples: 6}.Simulate()
			require.NoError(t, err)
			e := simulation.Experiment
			for sample, id := range e.ArrayIDs() {
				for probe := range e.Probes.Names {
					e.Arrays[id].Values[experiment.LogRatio][probe] = value(sample, probe)
				}
			}
			result, err := methodtest.Run(t, method, e, quick(method))
			if err != nil {
				assert.Regexp(t, "no probe|with usable spots", err, "%s: %s", name, method)
				assert.NotEqual(t, "mostly constant", name, method)
				continue
			}
			_, err = json.Marshal(result.Summary)
			assert.NoError(t, err, "%s: %s", name, method)
			if name == "mostly constant" && (method == "sam" || method == "pam") {
				assert.False(t, slices.ContainsFunc(methodtest.Numbers(result, "scores", "d"), math.IsNaN), method)
			}
		}
	}
}

func TestTwoClassMethodsRefuseSmallClassesAndStopWhenCancelled(t *testing.T) {
	for method, exclude := range map[string]int{"sam": 4, "ratio": 4, "pam": 3, "compare": 3} {
		e := digestion(t, 1, 20).Experiment
		_, err := methods.Prepare(e.Outline(), method, params{"baseline": simulate.Baseline, "exclude": []any{"S01", "S02", "S03", "S04"}[:exclude]})
		assert.ErrorContains(t, err, "needs two classes of at least", method)

		plan, err := methods.Prepare(e.Outline(), method, params{"baseline": simulate.Baseline})
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		_, err = methods.Run(ctx, plan, e, func(done float64) {
			if done > 0.2 {
				cancel()
			}
		})
		cancel()
		assert.ErrorIs(t, err, context.Canceled, method)
	}
}
