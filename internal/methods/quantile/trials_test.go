package quantile_test

import (
	"flag"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/simulate"
	"dmh/internal/stats"
	"dmh/internal/testing/methodtest"
)

// The tests in this file measure the figures in docs/quantile.md. Run them with -v -trial.
var fullTrial = flag.Bool("trial", false, "measure the error rates on every design, over five seeds")

// trialSeeds are none of those that the method was developed on.
func trialSeeds() []uint64 {
	if *fullTrial {
		return []uint64{51, 52, 53, 54, 55}
	}
	return []uint64{51}
}

// tally counts a list's right and wrong calls, over several simulations.
type tally struct {
	planted, right float64
	falseShares    []float64
	counts         []float64
}

// add scores one list. isRight says whether the call at a row is.
func (c *tally) add(planted, called int, isRight func(row int) bool) {
	right := 0
	for row := range called {
		right += stats.Indicator(isRight(row))
	}
	c.planted += float64(planted)
	c.right += float64(right)
	c.counts = append(c.counts, float64(called))
	c.falseShares = append(c.falseShares, float64(called-right)/float64(max(called, 1)))
}

// addLoci counts a call in the wrong direction as false.
func (c *tally) addLoci(result analysis.Result, simulation simulate.Simulation) {
	isSought := func(truth string) bool {
		if strings.HasPrefix(truth, "case_") {
			truth = analysis.Hyper // In one class or the other.
		}
		return truth == result.Summary["direction"]
	}
	loci := methodtest.Texts(result, "loci", "island")
	c.add(countPlanted(simulation, isSought), len(loci), func(row int) bool { return isSought(simulation.Loci[loci[row]]) })
}

func (c *tally) addDifferential(result analysis.Result, simulation simulate.Simulation) {
	names := methodtest.Texts(result, "differential", "island")
	planted := countPlanted(simulation, func(truth string) bool { return strings.HasPrefix(truth, "case_") })
	c.add(planted, result.Summary["differential_loci"].(int), func(row int) bool {
		truth := simulation.Loci[names[row]]
		if result.Summary["test"] == "factor" {
			return strings.HasPrefix(truth, "case_")
		}
		return truth == "case_"+methodtest.Texts(result, "differential", "direction")[row]
	})
}

func countPlanted(simulation simulate.Simulation, isSought func(truth string) bool) int {
	planted := 0
	for _, truth := range simulation.Loci {
		planted += stats.Indicator(isSought(truth))
	}
	return planted
}

// check holds the tally to a share of false calls and a recall. With nothing planted,
// the median list must be empty.
func (c *tally) check(t *testing.T, falseShare, recall float64) {
	t.Helper()
	if c.planted == 0 {
		t.Logf("nothing to find; calls %v", c.counts)
		assert.Zero(t, stats.Median(slices.Clone(c.counts)))
		return
	}
	c.report(t)
	assert.LessOrEqual(t, stat.Mean(c.falseShares, nil), falseShare, "false calls")
	assert.GreaterOrEqual(t, c.right/c.planted, recall, "recall")
}

func (c *tally) report(t *testing.T) {
	t.Helper()
	t.Logf("false calls %.1f%% (at most %.1f%%); recall %.3f; calls %v",
		100*stat.Mean(c.falseShares, nil), 100*slices.Max(c.falseShares), c.right/c.planted, c.counts)
}

func named(t *testing.T, name string, seed uint64) simulate.Simulation {
	t.Helper()
	design, err := simulate.Design(name, seed)
	require.NoError(t, err)
	return islands(t, design)
}

type trial struct {
	design  string
	recall  float64
	isQuick bool // whether it runs without -trial too
}

func runTrials(t *testing.T, trials []trial, given methodtest.Params, add func(*tally, analysis.Result, simulate.Simulation)) {
	t.Helper()
	for _, trial := range trials {
		if !*fullTrial && !trial.isQuick {
			continue
		}
		t.Run(trial.design, func(t *testing.T) {
			var c tally
			for _, seed := range trialSeeds() {
				simulation := named(t, trial.design, seed)
				add(&c, methodtest.Succeed(t, "quantile", simulation.Experiment, given), simulation)
			}
			c.check(t, 0.07, trial.recall)
		})
	}
}

func TestTrialsOfLoci(t *testing.T) {
	runTrials(t, []trial{
		{"plain", 0.75, false},
		{"12-samples", 0.50, true},
		{"rare", 0.85, false},
		{"bias", 0.65, false},
		{"neighbours", 0.58, false},
		{"copy-number", 0.72, false},
		{"batch", 0.72, false},
		{"all", 0.45, true},
		{"all-null", 0, true},
	}, nil, (*tally).addLoci)
}

func TestTrialsOfDifferential(t *testing.T) {
	runTrials(t, []trial{
		{"5-against-5", 0.60, false},
		{"half", 0.42, false},
		{"noisy", 0.88, false},
		{"confounded", 0.26, false},
		{"paired", 0.80, true},
		{"copy-number-half", 0.40, false},
		{"noisy-null", 0, true},
	}, methodtest.Params{"baseline": simulate.Baseline}, (*tally).addDifferential)
}

func TestTrialOfCallsBySample(t *testing.T) {
	var right, all, countError, loci float64
	for _, seed := range trialSeeds() {
		simulation := named(t, "plain", seed)
		samples := experiment.Names(simulation.Experiment.Samples)
		result := methodtest.Succeed(t, "quantile", simulation.Experiment, nil)
		for row, island := range methodtest.Texts(result, "calls", "island") {
			if simulation.Loci[island] != analysis.Hyper {
				continue
			}
			affected := simulation.Affected[island]
			for _, sample := range samples {
				isCalled := methodtest.Numbers(result, "calls", sample)[row] > 0.5
				right += float64(stats.Indicator(isCalled == slices.Contains(affected, sample)))
				all++
			}
			countError += math.Abs(methodtest.Numbers(result, "loci", "methylated_samples")[row] - float64(len(affected)))
			loci++
		}
	}
	t.Logf("right for %.1f%% of the samples of true loci; their number is off by %.1f on average", 100*right/all, countError/loci)
	assert.GreaterOrEqual(t, right/all, 0.9)
}

func TestTrialOfIslandsRaisedInEverySample(t *testing.T) {
	designs := []string{"raised-bias"}
	if *fullTrial {
		designs = append(designs, "raised")
	}
	for _, design := range designs {
		var raised, called, inEverySample float64
		for _, seed := range trialSeeds() {
			simulation := named(t, design, seed)
			result := methodtest.Succeed(t, "quantile", simulation.Experiment, nil)
			loci := methodtest.Texts(result, "loci", "island")
			for island, affected := range simulation.Affected {
				if len(affected) < len(simulation.Experiment.Samples) || simulation.Loci[island] != analysis.Hyper {
					continue
				}
				raised++
				if row := slices.Index(loci, island); row >= 0 {
					called++
					inEverySample += float64(stats.Indicator(methodtest.Numbers(result, "loci", "methylated_samples")[row] == float64(len(affected))))
				}
			}
		}
		t.Logf("%s: of %g islands, %g are called, and %g in every sample", design, raised, called, inEverySample)
		assert.GreaterOrEqual(t, called/raised, 0.9, design)
		assert.GreaterOrEqual(t, inEverySample/raised, 0.9, design)
	}
}

func TestZRanksIslandsWhateverTheirSize(t *testing.T) {
	simulation := named(t, "plain", 1)
	result := methodtest.Succeed(t, "quantile", simulation.Experiment, nil)
	var planted, null, sizes []float64
	for row, island := range methodtest.Texts(result, "scores", "island") {
		z := methodtest.Numbers(result, "scores", "z")[row]
		switch simulation.Loci[island] {
		case analysis.Hyper:
			planted = append(planted, z)
		case "":
			null = append(null, z)
			sizes = append(sizes, methodtest.Numbers(result, "scores", "probes")[row])
		}
	}
	mean, sd := stat.MeanStdDev(null, nil)
	t.Log(mean, sd, stat.Correlation(null, sizes, nil), regression.Evaluate(planted, null).AUC)
	assert.InDelta(t, 0, mean, 0.15)
	assert.InDelta(t, 1, sd, 0.15)
	assert.InDelta(t, 0, stat.Correlation(null, sizes, nil), 0.05)
	assert.Greater(t, regression.Evaluate(planted, null).AUC, 0.92)
}
