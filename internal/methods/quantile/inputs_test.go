package quantile_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/table"
	"dmh/internal/testing/methodtest"
)

func ratiosOf(e *experiment.Experiment, sample int) []float64 {
	return e.Arrays[e.ArrayIDs()[sample]].Values[experiment.LogRatio]
}

// mapRatios replaces every ratio of an experiment.
func mapRatios(e *experiment.Experiment, change func(sample, row int, ratio float64) float64) {
	for s := range e.Samples {
		ratios := ratiosOf(e, s)
		for row, ratio := range ratios {
			ratios[row] = change(s, row, ratio)
		}
	}
}

// oddities are ways in which an experiment can be degenerate.
var oddities = []func(e *experiment.Experiment){
	func(*experiment.Experiment) {},
	func(e *experiment.Experiment) {
		mapRatios(e, func(_, _ int, ratio float64) float64 { return math.Round(2*ratio) / 2 })
	},
	func(e *experiment.Experiment) {
		mapRatios(e, func(_, _ int, ratio float64) float64 { return max(ratio, 0) })
	},
	func(e *experiment.Experiment) { clear(ratiosOf(e, 0)) },
	func(e *experiment.Experiment) { copy(ratiosOf(e, 0), ratiosOf(e, 1)) },
	func(e *experiment.Experiment) {
		copy(ratiosOf(e, 1), slices.Repeat([]float64{math.NaN()}, len(e.Probes.Names)))
	},
	func(e *experiment.Experiment) {
		mapRatios(e, func(_, row int, _ float64) float64 { return float64(row%7) / 7 })
	},
	func(e *experiment.Experiment) {
		mapRatios(e, func(sample, row int, ratio float64) float64 { return ratio + 30*float64(min((row+sample)%97, 1)-1) })
	},
	func(e *experiment.Experiment) {
		for row := 0; row < len(e.Probes.Names); row += 5 {
			e.Probes.Island[row] = e.Probes.Names[row]
		}
	},
	func(e *experiment.Experiment) {
		for row := range len(e.Probes.Names) / 3 {
			e.Probes.Start[row] = math.NaN()
		}
	},
	func(e *experiment.Experiment) { copy(e.Probes.Island, e.Probes.Names) },
}

func TestOddInputsGiveSoundTables(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	pick := func(choices ...int) int { return choices[random.IntN(len(choices))] }
	calibrated := 0
	for trial := range 220 {
		design := simulate.Islands{
			Seed: uint64(trial), Islands: pick(1, 3, 40, 230, 400, 400), Samples: pick(2, 3, 4, 5, 9), Probes: float64(pick(1, 4)),
			Hyper: 0.1, Raised: 0.05, Missing: float64(pick(0, 0, 5, 50)) / 100,
		}
		design.Patient = 0.3 * float64(pick(0, design.Samples/9))
		e := islands(t, design).Experiment
		oddities[trial%len(oddities)](e)
		given := methodtest.Params{"fdr": 1.0, "min_probes": 1.0}
		if design.Samples >= 4 {
			given["baseline"] = simulate.Baseline
		}
		t.Run(fmt.Sprint(trial), func(t *testing.T) {
			result := methodtest.Succeed(t, "quantile", e, given)
			if result.Summary["calibrated"] == true {
				calibrated++
				assert.Equal(t, result.Summary["fitted_islands"], result.Summary["loci"], "every fitted island has a q-value")
			}
			checkLoci(t, result, experiment.Names(e.Samples))
		})
	}
	assert.Greater(t, calibrated, 40)
}

func checkLoci(t *testing.T, result analysis.Result, samples []string) {
	t.Helper()
	require.Equal(t, methodtest.Texts(result, "loci", "island"), methodtest.Texts(result, "calls", "island"))
	require.True(t, slices.IsSorted(methodtest.Numbers(result, "loci", "q_value")))
	for row, present := range methodtest.Numbers(result, "loci", "samples") {
		for _, sample := range samples {
			if chance := methodtest.Numbers(result, "calls", sample)[row]; chance >= 0 && chance <= 1 {
				present--
			}
		}
		require.Zero(t, present, "each sample with a value has a chance")
		for _, name := range []string{"z", "level", "change"} {
			require.Less(t, math.Abs(methodtest.Numbers(result, "loci", name)[row]), 1000.0, name)
		}
		require.Positive(t, methodtest.Numbers(result, "loci", "responding")[row])
	}
}

func TestALocusSaysWhereAndByHowMuch(t *testing.T) {
	e := islands(t, simulate.Islands{Seed: 1, Islands: 500, Samples: 12, Hyper: 0.1, Probes: 12}).Experiment
	all := e.Probes.Islands()
	island := slices.IndexFunc(all.Rows, func(rows []int) bool { return len(rows) == 10 })
	responding := all.Rows[island][3:7]
	mapRatios(e, func(sample, row int, ratio float64) float64 {
		switch {
		case sample == 11 && slices.Contains(all.Rows[island], row):
			return math.NaN()
		case sample < 3 && slices.Contains(responding, row):
			return ratio + 2
		}
		return ratio
	})

	result := methodtest.Succeed(t, "quantile", e, nil)
	row := slices.Index(methodtest.Texts(result, "loci", "island"), all.Places.Names[island])
	require.GreaterOrEqual(t, row, 0)
	assert.InDelta(t, 3, methodtest.Numbers(result, "loci", "methylated_samples")[row], 0)
	assert.InDelta(t, 2, methodtest.Numbers(result, "loci", "change")[row], 0.3)
	assert.Equal(t, strings.Join(table.Pick(e.Probes.Names, responding), ";"), methodtest.Texts(result, "loci", "responding_probes")[row])
	assert.Greater(t, methodtest.Numbers(result, "calls", "S03")[row], 0.99)
	assert.Less(t, methodtest.Numbers(result, "calls", "S04")[row], 0.01)
	assert.True(t, math.IsNaN(methodtest.Numbers(result, "calls", "S12")[row]))
}

func TestCopyNumberIsCorrectedWhereItCanBe(t *testing.T) {
	simulation := func() *experiment.Experiment {
		return islands(t, simulate.Islands{Seed: 1, Islands: 2200, Samples: 8, Artefacts: simulate.Artefacts{Segments: 300}}).Experiment
	}
	given := methodtest.Params{"baseline": simulate.Baseline}
	corrected := methodtest.Succeed(t, "quantile", simulation(), given)
	assert.Empty(t, corrected.Warnings)
	assert.Contains(t, corrected.Methods, "and corrected for copy number")
	assert.Less(t, corrected.Summary["differential_loci"], 3)
	assert.Less(t, corrected.Summary["loci"], 3)
	var gain, gained float64
	for row, chrom := range methodtest.Texts(corrected, "copy_number", "chrom") {
		if chrom == "chr8" {
			count := methodtest.Numbers(corrected, "copy_number", "islands")[row]
			gain += count * methodtest.Numbers(corrected, "copy_number", "shift")[row]
			gained += count
		}
	}
	assert.InDelta(t, 8*100, gained, 0)
	assert.InDelta(t, 0.4, gain/gained, 0.15)

	given["copy_number"] = false
	off := methodtest.Succeed(t, "quantile", simulation(), given)
	assert.Contains(t, off.Methods, "no correction for copy number")
	assert.Empty(t, methodtest.Texts(off, "copy_number", "sample"))
	assert.Greater(t, off.Summary["differential_loci"], 20)
	assert.Equal(t, methodtest.AsTSV(t, corrected)["effects"], methodtest.AsTSV(t, off)["effects"])

	unplaced := simulation()
	unplaced.Probes.Start = nil
	unplaced.Probes.End = nil
	result := methodtest.Succeed(t, "quantile", unplaced, nil)
	assert.Contains(t, result.Methods, "no correction for copy number")
	assert.Contains(t, strings.Join(result.Warnings, "\n"), "copy number cannot be told from methylation")
}
