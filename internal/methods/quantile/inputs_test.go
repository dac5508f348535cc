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

// withSheet gives each sample a value in a column of the sheet.
func withSheet(e *experiment.Experiment, column string, value func(sample int) any) {
	for s := range e.Samples {
		if e.Samples[s].Metadata == nil {
			e.Samples[s].Metadata = map[string]string{}
		}
		e.Samples[s].Metadata[column] = fmt.Sprint(value(s))
	}
}

func TestFactorAndTrend(t *testing.T) {
	e := islands(t, simulate.Islands{Seed: 1, Islands: 600, Samples: 12}).Experiment
	withSheet(e, "stage", func(sample int) any { return sample % 3 })
	withSheet(e, "age", func(sample int) any { return 30 + 5*sample })
	rows := e.Probes.Islands().Rows
	mapRatios(e, func(sample, row int, ratio float64) float64 {
		switch {
		case slices.Contains(rows[10], row) && sample%3 == 1:
			return ratio + 2
		case slices.Contains(rows[20], row):
			return ratio - 0.05*float64(5*sample)
		}
		return ratio
	})

	groups := methodtest.Succeed(t, "quantile", e, methodtest.Params{"factor": "stage", "covariates": []any{"age"}})
	assert.Equal(t, "CGI00011", methodtest.Texts(groups, "differential", "island")[0])
	assert.InDelta(t, 2, methodtest.Numbers(groups, "differential", "1")[0]-methodtest.Numbers(groups, "differential", "0")[0], 0.4)
	assert.Greater(t, methodtest.Numbers(groups, "differential", "f")[0], 30.0)
	assert.Contains(t, groups.Findings[0], "1 of the 600 tested CpG islands differ")
	assert.Contains(t, groups.Methods, "age as a covariate")

	trend := methodtest.Succeed(t, "quantile", e, methodtest.Params{"trend": "age", "sample_weights": false})
	assert.Equal(t, "CGI00021", methodtest.Texts(trend, "differential", "island")[0])
	assert.InDelta(t, -0.05, methodtest.Numbers(trend, "differential", "difference")[0], 0.01)
	assert.Equal(t, analysis.Hypo, methodtest.Texts(trend, "differential", "direction")[0])
	assert.NotContains(t, trend.Methods, "weighted")
}

func TestSamplesOfOnePatientCountAsOne(t *testing.T) {
	e := islands(t, simulate.Islands{Seed: 1, Islands: 1000, Samples: 16}).Experiment
	withSheet(e, "patient", func(sample int) any { return sample / 2 })
	withSheet(e, "batch", func(sample int) any { return sample / 2 % 2 })
	for s := 0; s < len(e.Samples); s += 2 {
		first := ratiosOf(e, s)
		for row, ratio := range ratiosOf(e, s+1) {
			ratiosOf(e, s+1)[row] = first[row] + 0.1*ratio
		}
	}
	given := methodtest.Params{"baseline": simulate.Baseline}
	result := methodtest.Succeed(t, "quantile", e, given)
	assert.Equal(t, 0, result.Summary["differential_loci"])
	assert.Contains(t, result.Methods, "8 independent observations")

	assert.Equal(t, true, methodtest.Succeed(t, "quantile", e, nil).Summary["calibrated"], "without a comparison too")

	given["blocks"] = []any{}
	assert.Greater(t, methodtest.Succeed(t, "quantile", e, given).Summary["differential_loci"], 10)
}

func TestSamplesOutsideTheClassesTakeNoPartInTheComparison(t *testing.T) {
	e := smallIslands(t)
	e.Samples[0].Class = "control"
	given := methodtest.Params{"baseline": simulate.Baseline, "case": simulate.Case, "sample_weights": false}
	result := methodtest.Succeed(t, "quantile", e, given)
	column := func(name string) table.Numbers { return methodtest.Numbers(result, "differential", name) }
	assert.InDelta(t, (column("S02")[0]+column("S03")[0]+column("S04")[0])/3, column("baseline_mean")[0], 1e-12)
	assert.InDelta(t, column("case_mean")[0]-column("baseline_mean")[0], column("difference")[0], 1e-12)
	assert.NotEmpty(t, methodtest.Numbers(result, "calls", "S01"))
}

func TestABatchThatTheSheetLacksMakesNoLoci(t *testing.T) {
	simulation := islands(t, simulate.Islands{Seed: 1, Islands: 3000, Samples: 20, Hyper: 0.1, Artefacts: simulate.Artefacts{Batch: 0.3}})
	assert.Empty(t, methodtest.Succeed(t, "quantile", simulation.Experiment, nil).Warnings)

	for s := range simulation.Experiment.Samples {
		simulation.Experiment.Samples[s].Metadata = nil
	}
	result := methodtest.Succeed(t, "quantile", simulation.Experiment, nil)
	assert.Regexp(t, `samples (S01, S03, S05|S02, S04, S06).* apart from the others, as a batch does`, result.Warnings[0])
	assert.Contains(t, result.Methods, "principal components")
	var c tally
	c.addLoci(result, simulation)
	c.check(t, 0.1, 0.6)
}

func TestMethylationThatManyIslandsShareIsNoBatch(t *testing.T) {
	simulation := islands(t, simulate.Islands{Seed: 1, Islands: 2000, Samples: 20, CaseOnly: 0.3})
	result := methodtest.Succeed(t, "quantile", simulation.Experiment, methodtest.Params{"baseline": simulate.Baseline})
	assert.Empty(t, result.Warnings)
	var c tally
	c.addDifferential(result, simulation)
	c.check(t, 0.1, 0.8)
}
