package linear_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/testing/methodtest"
)

var trialSeeds = flag.Int("seeds", 4, "the number of simulations of each design in TestErrorRates")

const (
	trialProbes  = 3000
	trialChanged = 150 // the first probes, which the case class raises
)

// trial is a study that breaks some assumption of the model.
type trial struct {
	name            string
	baseline, cases int

	tails      float64 // the degrees of freedom of the noise; 1000 if zero
	caseNoise  float64 // as a multiple of the baseline's; 1 if zero
	firstNoise float64 // likewise, of the first sample
	missing    float64
	block      string // the name of a column whose levels each have an effect on each probe
	levelOf    func(sample int) int
	isHidden   bool // whether the sheet lacks that column
}

func (c trial) simulate(seed uint64) *experiment.Experiment {
	random := rand.New(rand.NewPCG(seed, 14))
	noise := distuv.StudentsT{Sigma: 0.25, Nu: cmp.Or(c.tails, 1000), Src: random}
	samples := c.baseline + c.cases
	factors := make([]float64, samples)
	sheet := []string{"class:" + strings.Repeat(" a", c.baseline) + strings.Repeat(" b", c.cases), c.block + ":"}
	for sample := range factors {
		factors[sample] = math.Exp(0.2 * random.NormFloat64())
		if sample >= c.baseline {
			factors[sample] *= cmp.Or(c.caseNoise, 1)
		}
		if c.levelOf != nil && !c.isHidden {
			sheet[1] += fmt.Sprint(" ", c.levelOf(sample))
		}
	}
	factors[0] *= cmp.Or(c.firstNoise, 1)

	columns := make([][]float64, samples)
	effects := make([]float64, samples)
	for probe := range trialProbes {
		scale := math.Exp(0.3 * random.NormFloat64())
		for level := range effects {
			effects[level] = 0.3 * random.NormFloat64()
		}
		for sample := range columns {
			value := scale * factors[sample] * noise.Rand()
			if c.levelOf != nil {
				value += effects[c.levelOf(sample)]
			}
			if probe < trialChanged && sample >= c.baseline {
				value++
			}
			if random.Float64() < c.missing {
				value = math.NaN()
			}
			columns[sample] = append(columns[sample], value)
		}
	}
	return methodtest.OfRatios(columns, sheet...)
}

// rates returns the share of calls that are false, and of the changed probes that are called.
func (c trial) rates(t *testing.T, isWeighted bool) (falseShare, recall float64) {
	t.Helper()
	var right, wrong float64
	for seed := range uint64(*trialSeeds) {
		result := methodtest.Succeed(t, "linear", c.simulate(seed), params{"baseline": "a", "sample_weights": isWeighted})
		if !c.isHidden {
			assert.NotContains(t, strings.Join(result.Warnings, " "), "vary together", c.name)
		}
		for probe, q := range methodtest.Numbers(result, "scores", "q_value") {
			if q <= 0.05 && probe < trialChanged {
				right++
			} else if q <= 0.05 {
				wrong++
			}
		}
	}
	return wrong / max(right+wrong, 1), right / float64(trialChanged**trialSeeds)
}

// With -v and -seeds 40, this prints the figures of docs/designs.md.
func TestErrorRates(t *testing.T) {
	for _, c := range []trial{
		{name: "2 against 2", baseline: 2, cases: 2},
		{name: "3 against 3", baseline: 3, cases: 3},
		{name: "10 against 10", baseline: 10, cases: 10},
		{name: "3 against 3, heavy tails", baseline: 3, cases: 3, tails: 3},
		{name: "6 against 6, heavy tails", baseline: 6, cases: 6, tails: 3},
		{name: "12 against 4, heavy tails", baseline: 12, cases: 4, tails: 3},
		{name: "12 against 4 twice as noisy", baseline: 12, cases: 4, caseNoise: 2},
		{name: "8 against 2 twice as noisy", baseline: 8, cases: 2, caseNoise: 2},
		{name: "one sample four times as noisy", baseline: 4, cases: 4, firstNoise: 4},
		{name: "a fifth missing", baseline: 5, cases: 5, missing: 0.2},
		{name: "pairs", baseline: 5, cases: 5, block: "patient", levelOf: func(sample int) int { return sample % 5 }},
		{name: "three samples of each patient", baseline: 12, cases: 12, block: "patient", levelOf: func(sample int) int { return sample / 3 }},
		{name: "batches of 6 : 2 and 2 : 6", baseline: 8, cases: 8, block: "batch", levelOf: unevenBatches(8)},
		{name: "even batches, not in the sheet", baseline: 6, cases: 6, isHidden: true, levelOf: func(sample int) int { return sample % 2 }},
		{name: "batches of 3 : 1 and 1 : 3, not in the sheet", baseline: 4, cases: 4, isHidden: true, levelOf: unevenBatches(4)},
	} {
		falseShare, recall := c.rates(t, true)
		plainShare, plainRecall := c.rates(t, false)
		t.Logf("%-45s %4.1f%% false, recall %.2f; without weights %4.1f%%, %.2f", c.name, 100*falseShare, recall, 100*plainShare, plainRecall)
		assert.Less(t, falseShare, 0.1, c.name)
	}
}

// Weights take a sample from another batch for a noisy one. Leaning on the rest would then compare
// one batch with the other.
func TestWeightsThatHideABatchAreReported(t *testing.T) {
	for _, perClass := range []int{3, 4, 8} {
		c := trial{baseline: perClass, cases: perClass, isHidden: true, levelOf: unevenBatches(perClass)}
		result := methodtest.Succeed(t, "linear", c.simulate(1), params{"baseline": "a"})
		assert.Contains(t, strings.Join(result.Warnings, " "), "vary together", perClass)
		assert.Contains(t, result.Methods, "unweighted model")
	}
}

// unevenBatches puts a quarter of each class, or one sample, in the batch of the other class.
func unevenBatches(perClass int) func(sample int) int {
	strays := max(perClass/4, 1)
	return func(sample int) int { return (sample + strays) / perClass % 2 }
}

func TestGroupsAndTrendsHoldTheirLevel(t *testing.T) {
	const level = 0.01
	for _, given := range []params{{"factor": "site"}, {"trend": "age"}} {
		var pValues []float64
		for seed := range uint64(*trialSeeds) {
			e := trial{baseline: 16, firstNoise: 3, missing: 0.2, tails: 6}.simulate(seed)
			for i, sample := range e.Samples {
				sample.Metadata["site"] = fmt.Sprint(min(i/3, 3))
				sample.Metadata["age"] = fmt.Sprint(i * i)
			}
			pValues = append(pValues, methodtest.Numbers(methodtest.Succeed(t, "linear", e, given), "scores", "p_value")...)
		}
		share := float64(len(analysis.AtMost(pValues, level))) / float64(len(pValues))
		t.Logf("%v: %.4f of the p-values are under %g", given, share, level)
		assert.InDelta(t, level, share, level/2, given)
	}
}
