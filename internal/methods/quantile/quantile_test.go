package quantile_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/experiment"
	"dmh/internal/methods"
	"dmh/internal/simulate"
	"dmh/internal/table"
	"dmh/internal/testing/methodtest"
)

type params = methodtest.Params

func islands(t *testing.T, design simulate.Islands) simulate.Simulation {
	t.Helper()
	simulation, err := design.Simulate()
	require.NoError(t, err)
	return simulation
}

func smallIslands(t *testing.T) *experiment.Experiment {
	t.Helper()
	return islands(t, simulate.Islands{Seed: 1, Islands: 400, Samples: 8, Hyper: 0.1, Hypo: 0.05, Differential: 0.05, Missing: 0.02}).Experiment
}

func TestQuantileIsTheSameOnAnyCoresAndInAnyOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	given := params{"baseline": simulate.Baseline}
	want := methodtest.Succeed(t, "quantile", smallIslands(t), given)
	runtime.GOMAXPROCS(5)
	assert.Equal(t, methodtest.AsTSV(t, want), methodtest.AsTSV(t, methodtest.Succeed(t, "quantile", smallIslands(t), given)))

	e, random := smallIslands(t), rand.New(rand.NewPCG(1, 1))
	e.Samples = table.Pick(e.Samples, random.Perm(len(e.Samples)))
	got := methodtest.Succeed(t, "quantile", e.Pick(random.Perm(len(e.Probes.Names))), given)
	require.NotEmpty(t, methodtest.Texts(want, "loci", "island"))
	for _, name := range []string{"loci", "differential"} {
		assert.Equal(t, methodtest.Texts(want, name, "island"), methodtest.Texts(got, name, "island"))
		assert.Equal(t, methodtest.Numbers(want, name, "end"), methodtest.Numbers(got, name, "end"))
		assert.InDeltaSlice(t, methodtest.Numbers(want, name, "q_value"), methodtest.Numbers(got, name, "q_value"), 1e-9)
	}
	assert.Equal(t, methodtest.Numbers(want, "loci", "score"), methodtest.Numbers(got, "loci", "score"))
}

func TestHypomethylationMirrorsHypermethylation(t *testing.T) {
	want, negated := methodtest.Succeed(t, "quantile", smallIslands(t), nil), smallIslands(t)
	for _, array := range negated.Arrays {
		for i := range array.Values[experiment.LogRatio] {
			array.Values[experiment.LogRatio][i] *= -1
		}
	}
	got := methodtest.Succeed(t, "quantile", negated, params{"tau": 0.15})
	assert.Equal(t, methodtest.Texts(want, "loci", "island"), methodtest.Texts(got, "loci", "island"))
	assert.Equal(t, methodtest.Numbers(want, "loci", "score"), methodtest.Numbers(got, "loci", "score"))
	assert.Equal(t, "hypo", methodtest.Texts(got, "loci", "direction")[0])
}

func TestLoessTakesOutTheDyeBias(t *testing.T) {
	simulation := islands(t, simulate.Islands{Seed: 2, Islands: 300, Samples: 6, Intensities: true})
	spread := func(given params) float64 {
		return stat.StdDev(methodtest.Numbers(methodtest.Succeed(t, "quantile", simulation.Experiment, given), "effects", "effect"), nil)
	}
	assert.Less(t, spread(nil), 0.8*spread(params{"normalization": "none"}))
}

func TestUnfittedIslandsKeepTheirRows(t *testing.T) {
	e := islands(t, simulate.Islands{Seed: 3, Islands: 30, Samples: 6}).Experiment
	rows := e.Probes.Islands().Rows
	e.Probes.Chrom[rows[0][0]], e.Probes.Island[rows[1][0]] = "chrX", "alone"
	e.Probes.Island[rows[2][0]] = ""

	result := methodtest.Succeed(t, "quantile", e, nil)
	assert.Equal(t, table.Texts{"several_chromosomes", "too_few_probes"}, methodtest.Texts(result, "scores", "status")[:2])
	assert.Len(t, methodtest.Texts(result, "scores", "island"), 31)
	assert.True(t, math.IsNaN(methodtest.Numbers(result, "scores", "score")[1]))
	assert.True(t, math.IsNaN(methodtest.Numbers(result, "scores", "q_value")[5]))
	assert.Regexp(t, `1 several_chromosomes, \d too_few_probes(?s:.*)calibration needs 200`, strings.Join(result.Warnings, "\n"))
}

func TestQuantileRefuses(t *testing.T) {
	with := smallIslands(t).Outline()
	without := with
	without.Islands = 0
	for _, test := range []struct {
		method  string
		outline experiment.Outline
		given   params
		want    string
	}{
		{"quantile", without, nil, "needs CpG islands"},
		{"quantile", with, params{"tau": 1.0}, "tau must be a number > 0 and < 1"},
		{"quantile", with, params{"tau": 0.50001}, "tau is 0.5 to four decimals"},
		{"quantile", with, params{"normalization": "loess"}, "only log ratios"},
		{"quantile", with, params{"normalization": "controls"}, "has none"},
		{"quantile", with, params{"baseline": simulate.Baseline, "exclude": []any{"S01", "S02", "S03"}}, "at least 2 samples each"},
		{"quantile-sweep", with, params{"methylated": "A", "unmethylated": []any{"B", "C"}}, "methylated must list at least two"},
		{"quantile-sweep", with, params{"methylated": []any{"A", "b"}, "unmethylated": []any{"B", "C"}}, `"B" is listed as both`},
		{"quantile-sweep", with, params{"taus": []any{0.8, 0.4}}, "taus must be a list of numbers ≥ 0.5001"},
		{"quantile-sweep", with, params{"p_cutoffs": []any{}}, "from 1 to 100 values"},
	} {
		_, err := methods.Prepare(test.outline, test.method, test.given)
		assert.ErrorContains(t, err, test.want)
	}
}
