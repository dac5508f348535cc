package linear_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/methods"
	"dmh/internal/simulate"
	"dmh/internal/stats"
	"dmh/internal/testing/methodtest"
	"dmh/internal/testing/reference"
)

type params = methodtest.Params

// The sheet and the tests of testdata/limma.R.
var (
	sheet = []string{"class: a a a a b b b b", "patient: 1 2 3 4 1 2 3 4", "site: 1 2 3 1 2 3 1 2", "age: 31 45 52 38 67 59 44 71"}
	tests = map[string]params{
		"classes":   {"baseline": "a", "blocks": []any{}},
		"pairs":     {"baseline": "a"},
		"covariate": {"baseline": "a", "blocks": []any{}, "covariates": "age"},
		"factor":    {"factor": "site", "blocks": []any{}, "covariates": "age"},
		"trend":     {"trend": "age", "blocks": "class"},
	}
)

func assertEqualsLimma(t *testing.T, ratios [][]float64, limma map[string][]float64) {
	t.Helper()
	for name, given := range tests {
		unweighted := maps.Clone(given)
		unweighted["sample_weights"] = false
		result := methodtest.Succeed(t, "linear", methodtest.OfRatios(ratios, sheet...), unweighted)

		columns := []string{"difference", "t", "p_value", "q_value"}
		if name == "factor" {
			columns = []string{"f", "p_value", "q_value"}
		}
		largest := 0.0
		for _, column := range columns {
			got := methodtest.Numbers(result, "scores", column)
			want := limma[name+"."+column]
			require.Len(t, want, len(got))
			for probe := range want {
				require.InDelta(t, want[probe], got[probe], 1e-6*math.Abs(want[probe])+1e-12, "%s: %s of probe %d", name, column, probe)
				if math.Abs(want[probe]) > 1e-6 {
					largest = max(largest, math.Abs(got[probe]/want[probe]-1))
				}
			}
		}
		t.Logf("%s: largest relative difference %.2g", name, largest)
	}
}

func TestRecordedSimulationEqualsLimma(t *testing.T) {
	text, err := os.ReadFile("testdata/limma.txt")
	require.NoError(t, err)
	limma := reference.Vectors(t, string(text))
	var ratios [][]float64
	for sample := range 8 {
		ratios = append(ratios, limma[fmt.Sprint("s", sample+1)])
	}
	assertEqualsLimma(t, ratios, limma)
}

func TestA2780EqualsLimma(t *testing.T) {
	ratios := methodtest.RatiosOf(t, reference.A2780(t))
	limma := reference.FromR(t, "testdata/limma.R", reference.SaveTSV(t, methodtest.Matrix(ratios)))
	assertEqualsLimma(t, ratios, limma)

	// For the factor, with four degrees of freedom, limma's search for the weights fails.
	for _, name := range []string{"classes", "pairs", "covariate", "trend"} {
		result := methodtest.Succeed(t, "linear", methodtest.OfRatios(ratios, sheet...), tests[name])
		weights := stats.Correlation(methodtest.Numbers(result, "weights", "weight"), limma[name+".weight"])
		pValues := stats.Correlation(methodtest.Numbers(result, "scores", "p_value"), limma[name+".weighted_p_value"])
		t.Logf("%s: the weights correlate by %.4f, and the p-values by %.4f", name, weights, pValues)
		assert.Greater(t, min(weights, pValues), 0.99, name)
	}
}

func TestFindingsAndMethodsAreTrueOfTheJob(t *testing.T) {
	simulation, err := simulate.Digestion{Seed: 1, Probes: 2000, Samples: 8, Loci: 40}.Simulate()
	require.NoError(t, err)
	ratios := methodtest.RatiosOf(t, simulation.Experiment)
	run := func(given params) (findings, prose string) {
		result := methodtest.Succeed(t, "linear", methodtest.OfRatios(ratios, append(sheet, "dose: 0 0 0 0 1 1 1 1")...), given)
		again := methodtest.Succeed(t, "linear", methodtest.OfRatios(ratios, append(sheet, "dose: 0 0 0 0 1 1 1 1")...), result.Params)
		assert.Equal(t, methodtest.AsTSV(t, result), methodtest.AsTSV(t, again))
		return strings.Join(result.Findings, " "), result.Methods
	}

	findings, prose := run(tests["pairs"])
	assert.Regexp(t, `^The classes differ at \d+ .* expected to be false`, findings)
	assert.Contains(t, prose, "the difference of b from a was tested by t")
	assert.Contains(t, prose, "patient as a block")
	assert.Contains(t, prose, "weighted by its precision")

	findings, prose = run(params{"factor": "class", "sample_weights": false, "fdr": 0.1})
	assert.Regexp(t, `^The 2 values of class differ at \d+`, findings)
	assert.Contains(t, prose, "rate of 0.1")
	assert.NotContains(t, prose, "weighted")

	findings, _ = run(params{"trend": "DOSE"})
	assert.Regexp(t, `^Methylation changes with dose at \d+ .* rises at 3\d, and falls at 1\d`, findings)
}

func TestBadDesignsAreRefusedBeforeTheyRun(t *testing.T) {
	outline := methodtest.OfRatios(slices.Repeat([][]float64{{0}}, 8), append(sheet, "sex: f m f m f m f m")...).Outline()
	for want, given := range map[string]params{
		"or give factor":                {},
		`"nope", which is not a column`: {"factor": "nope"},
		`"sex" must hold plain numbers`: {"baseline": "a", "covariates": "sex"},
		`"sex" repeats "patient"`:       {"baseline": "a", "blocks": []any{"patient", "sex"}},
		`no degrees of freedom`:         {"factor": "age"},
		"give one test":                 {"baseline": "a", "trend": "age"},
	} {
		_, err := methods.Prepare(outline, "linear", given)
		assert.ErrorContains(t, err, want)
	}
}

func TestSameInAnyOrderAndOnAnyCores(t *testing.T) {
	run := func(cores int, reverse bool) map[string]string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		simulation, err := simulate.Islands{Seed: 1, Islands: 800, Samples: 10, Differential: 0.1, Missing: 0.05}.Simulate()
		require.NoError(t, err)
		if reverse {
			slices.Reverse(simulation.Experiment.Samples)
		}
		return methodtest.AsTSV(t, methodtest.Succeed(t, "linear", simulation.Experiment, params{"baseline": simulate.Baseline}))
	}
	assert.Equal(t, run(1, false), run(4, true))
}
