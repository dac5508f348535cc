package methods_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods"
	"dmh/internal/simulate"
	"dmh/internal/table"
	"dmh/internal/testing/methodtest"
)

type params = methodtest.Params

// study has twelve samples, the first six of them the baseline, with sheet columns.
func study(t *testing.T, columns map[string]string) *experiment.Experiment {
	t.Helper()
	simulation, err := simulate.Digestion{Seed: 1, Probes: 1500, Samples: 12, Loci: 20, Missing: 0.02}.Simulate()
	require.NoError(t, err)
	e := simulation.Experiment
	for i := range e.Samples {
		e.Samples[i].Metadata = map[string]string{}
		for column, cells := range columns {
			e.Samples[i].Metadata[column] = strings.Fields(cells)[i]
		}
	}
	return e
}

// quick keeps a method's draws few, and so random.
func quick(method string) params {
	given := params{"baseline": simulate.Baseline}
	if method != "pam" && method != "ratio" {
		given["permutations"] = 30.0
	}
	if method == "compare" {
		given["bootstraps"] = 20.0
	}
	return given
}

func warningsOf(t *testing.T, method string, e *experiment.Experiment) string {
	t.Helper()
	return strings.Join(methodtest.Succeed(t, method, e, quick(method)).Warnings, "\n")
}

var onProbes = []string{"mlda", "sam", "pam", "ratio", "compare"}

func TestListsAreTheSameInAnyOrderOfSamplesAndProbes(t *testing.T) {
	batches := map[string]string{"batch": "a b a b a b a b a b a b"}
	random := rand.New(rand.NewPCG(3, 3))
	for _, method := range onProbes {
		want := methodtest.Succeed(t, method, study(t, batches), quick(method))
		shuffled := study(t, batches).Pick(random.Perm(1500))
		shuffled.Samples = table.Pick(shuffled.Samples, random.Perm(12))
		got := methodtest.Succeed(t, method, shuffled, quick(method))

		require.NotEmpty(t, methodtest.Texts(want, "loci", "probe"), method)
		assert.Equal(t, methodtest.Texts(want, "loci", "probe"), methodtest.Texts(got, "loci", "probe"), method)
		assert.Equal(t, want.Findings, got.Findings, method)
		if method == "mlda" || method == "sam" {
			assert.Equal(t, methodtest.Numbers(want, "loci", "q_value"), methodtest.Numbers(got, "loci", "q_value"), method)
		}
	}
}

func TestEveryComparisonNamesWhatElseSeparatesItsClasses(t *testing.T) {
	for _, method := range onProbes {
		e := study(t, map[string]string{
			"age":    "31 35 38 40 44 47 58 61 66 70 71 75",
			"site":   "x x x y y y z z z z z z",
			"sex":    "f m f m f m m f m f m f",
			"status": strings.Repeat(simulate.Baseline+" ", 6) + strings.Repeat(simulate.Case+" ", 6),
		})
		for i := range e.Samples {
			dye := []string{"cy3", "cy5"}[i/6]
			e.Samples[i].Dyes = map[string]string{"1": dye, "2": dye}
		}
		warnings := warningsOf(t, method, e)
		for _, named := range []string{`"age" separates`, `"site" separates`, "the dye separates"} {
			assert.Contains(t, warnings, named, method)
		}
		assert.NotRegexp(t, "sex|status|quality", warnings, method)
	}
}

func TestDyeSwapsSeparateNothing(t *testing.T) {
	e := study(t, nil)
	for i := range e.Samples {
		e.Samples[i].Dyes = map[string]string{"1": "cy3", "2": "cy5"}
	}
	assert.NotContains(t, warningsOf(t, "ratio", e), "dye")
}

func TestBlocksAreUsedOrSaidToBeUnused(t *testing.T) {
	pairs := map[string]string{"Patient": "1 2 3 4 5 6 1 2 3 4 5 6"}
	for _, method := range []string{"pam", "ratio"} {
		assert.Contains(t, warningsOf(t, method, study(t, pairs)), "by Patient, but "+method+" cannot allow for blocks")
	}
	for _, method := range []string{"mlda", "sam", "compare"} {
		result := methodtest.Succeed(t, method, study(t, pairs), quick(method))
		assert.Contains(t, result.Methods, "only among samples of the same Patient", method)
		assert.Equal(t, method != "mlda", strings.Contains(result.Methods, "two classes, paired"), method)

		coinciding := warningsOf(t, method, study(t, map[string]string{"batch": "a a a a a a b b b b b b"}))
		assert.Regexp(t, `^the column "batch" coincides`, coinciding, method)
		assert.NotContains(t, coinciding, `"batch" separates`, method)

		onePatient := study(t, map[string]string{"donor": "a a a a a a b b c c d d"})
		_, err := methods.Prepare(onePatient.Outline(), method, quick(method))
		assert.ErrorContains(t, err, "all have the same donor", method)
	}
}

func TestPairingFindsWhatPatientsHide(t *testing.T) {
	simulation, err := simulate.Islands{Seed: 2, Islands: 120, Samples: 16}.Simulate()
	require.NoError(t, err)
	e := simulation.Experiment
	random := rand.New(rand.NewPCG(4, 4))
	const changed = 50
	for patient := range 8 {
		ids := []experiment.ArrayID{e.ArrayIDs()[patient], e.ArrayIDs()[8+patient]}
		e.Samples[patient].Metadata = map[string]string{"patient": strconv.Itoa(patient)}
		e.Samples[8+patient].Metadata = e.Samples[patient].Metadata
		for row := range e.Probes.Names {
			own := 2 * random.NormFloat64()
			e.Arrays[ids[0]].Values[experiment.LogRatio][row] += own
			e.Arrays[ids[1]].Values[experiment.LogRatio][row] += own
			if row < changed {
				e.Arrays[ids[1]].Values[experiment.LogRatio][row]++
			}
		}
	}
	given := params{"baseline": simulate.Baseline, "normalization": "none"}
	paired := methodtest.Texts(methodtest.Succeed(t, "sam", e, given), "loci", "probe")
	right := analysis.Count(paired, func(probe string) bool { return slices.Contains(e.Probes.Names[:changed], probe) })
	assert.GreaterOrEqual(t, right, 45)
	assert.LessOrEqual(t, len(paired)-right, 8)

	given["blocks"] = []any{}
	assert.Less(t, len(methodtest.Texts(methodtest.Succeed(t, "sam", e, given), "loci", "probe")), 10)
}

func TestDescriptorsAreWhole(t *testing.T) {
	seen := map[string]bool{}
	for _, method := range methods.All {
		assert.False(t, seen[method.Name], method.Name)
		seen[method.Name] = true
		assert.NotEmpty(t, method.Title, method.Name)
		assert.True(t, slices.ContainsFunc(method.Tables, func(info analysis.TableInfo) bool { return info.Main }), method.Name)
		assert.True(t, slices.ContainsFunc(method.Params, func(p analysis.Param) bool { return p.Name == "exclude" }), method.Name)
	}
}
