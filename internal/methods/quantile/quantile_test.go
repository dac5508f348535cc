package quantile_test

import (
	"flag"
	"math"
	"math/rand/v2"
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
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/simulate"
	"dmh/internal/stats"
	"dmh/internal/table"
	"dmh/internal/testing/methodtest"
)

type params = methodtest.Params

var fullTrial = flag.Bool("trial", false, "measure the calls on the whole trial design, over five seeds")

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

// calls scores a job's loci against the truth.
type calls struct {
	planted, right, wrong   float64
	auc, scoreAUC, sizeBias []float64
	counts                  []float64
}

func (c *calls) add(result analysis.Result, truth map[string]string, sought string) {
	var z, scores [2][]float64
	var nullZ, nullProbes []float64
	for i, name := range methodtest.Texts(result, "scores", "island") {
		zi := methodtest.Numbers(result, "scores", "z")[i]
		isSought := stats.Indicator(truth[name] == sought)
		c.planted += float64(isSought)
		if math.IsNaN(zi) {
			continue
		}
		z[isSought], scores[isSought] = append(z[isSought], zi), append(scores[isSought], methodtest.Numbers(result, "scores", "score")[i])
		if truth[name] == "" {
			nullZ, nullProbes = append(nullZ, zi), append(nullProbes, methodtest.Numbers(result, "scores", "probes")[i])
		}
	}
	loci := methodtest.Texts(result, "loci", "island")
	for _, name := range loci {
		c.judge(truth[name] == sought)
	}
	c.auc, c.scoreAUC = append(c.auc, regression.Evaluate(z[1], z[0]).AUC), append(c.scoreAUC, regression.Evaluate(scores[1], scores[0]).AUC)
	c.sizeBias, c.counts = append(c.sizeBias, math.Abs(stat.Correlation(nullZ, nullProbes, nil))), append(c.counts, float64(len(loci)))
}

func (c *calls) judge(isRight bool) {
	if isRight {
		c.right++
	} else {
		c.wrong++
	}
}

func (c *calls) falseShare() float64 { return c.wrong / max(c.right+c.wrong, 1) }
func (c *calls) recall() float64     { return c.right / c.planted }

// trials returns the trial design: five seeds of it with -trial, else a third of one.
func trials() []simulate.Islands {
	if *fullTrial {
		return []simulate.Islands{simulate.Trial(11), simulate.Trial(12), simulate.Trial(13), simulate.Trial(14), simulate.Trial(15)}
	}
	design := simulate.Trial(11)
	design.Islands /= 3
	return []simulate.Islands{design}
}

// TestCallsOnTheTrialDesign measures the figures in docs/quantile.md; run it with -v -trial.
func TestCallsOnTheTrialDesign(t *testing.T) {
	measure := func(name string, tau float64, vary func(*simulate.Islands)) (c calls) {
		for _, design := range trials() {
			vary(&design)
			simulation := islands(t, design)
			c.add(methodtest.Succeed(t, "quantile", simulation.Experiment, params{"tau": tau}), simulation.Loci, map[bool]string{true: "hyper", false: "hypo"}[tau > 0.5])
		}
		t.Logf("%-20s AUC of z %.3f, of score %.3f; false calls %.3f; recall %.3f; largest size correlation %.3f; calls %v",
			name, stat.Mean(c.auc, nil), stat.Mean(c.scoreAUC, nil), c.falseShare(), c.recall(), slices.Max(c.sizeBias), c.counts)
		return c
	}

	base := measure("trial", 0.85, func(*simulate.Islands) {})
	assert.GreaterOrEqual(t, stat.Mean(base.auc, nil), 0.92)
	assert.LessOrEqual(t, base.falseShare(), 0.07)
	assert.GreaterOrEqual(t, base.recall(), 0.5)
	assert.Less(t, slices.Max(base.sizeBias), 0.05)
	assert.Zero(t, stats.Median(measure("nothing methylated", 0.85, func(d *simulate.Islands) { d.Hyper, d.Hypo = 0, 0 }).counts))

	for _, variant := range []struct {
		name string
		tau  float64
		vary func(*simulate.Islands)
	}{
		{"12 samples", 0.85, func(d *simulate.Islands) { d.Samples = 12 }},
		{"offsets", 0.85, func(d *simulate.Islands) { d.Offset, d.OffsetSD = 0.15, 0.1 }},
		{"t3 noise", 0.85, func(d *simulate.Islands) { d.NoiseDF = 3 }},
		{"30% methylated", 0.85, func(d *simulate.Islands) { d.Hyper = 0.3 }},
		{"hypo", 0.15, func(*simulate.Islands) {}},
		{"hypo, 30% hyper", 0.15, func(d *simulate.Islands) { d.Hyper = 0.3 }},
		{"20% missing", 0.85, func(d *simulate.Islands) { d.Missing = 0.2 }},
		{"500 islands", 0.85, func(d *simulate.Islands) { d.Islands = 500 }},
	} {
		if *fullTrial || variant.name == "12 samples" || variant.name == "offsets" {
			c := measure(variant.name, variant.tau, variant.vary)
			assert.Less(t, c.falseShare(), 0.1, variant.name)
			assert.Greater(t, c.recall(), 0.3, variant.name)
		}
	}
}

func TestDifferentialOnFiveAgainstFive(t *testing.T) {
	var c calls
	for _, design := range trials() {
		design.Samples, design.Differential, design.OffsetSD = 10, 0.05, 0.1
		simulation := islands(t, design)
		result := methodtest.Succeed(t, "quantile", simulation.Experiment, params{"baseline": simulate.Baseline})
		for i, name := range methodtest.Texts(result, "differential", "island") {
			c.planted += float64(stats.Indicator(strings.HasPrefix(simulation.Loci[name], "case_")))
			if methodtest.Numbers(result, "differential", "q_value")[i] <= 0.05 {
				c.judge(simulation.Loci[name] == "case_"+methodtest.Texts(result, "differential", "direction")[i])
			}
		}
	}
	t.Logf("false calls %.3f; recall %.3f", c.falseShare(), c.recall())
	assert.LessOrEqual(t, c.falseShare(), 0.1)
	assert.Greater(t, c.recall(), 0.2)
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
