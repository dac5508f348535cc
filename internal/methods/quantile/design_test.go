package quantile_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/table"
	"dmh/internal/testing/methodtest"
)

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
	assert.InDelta(t, 2, methodtest.Numbers(groups, "differential", "1_mean")[0]-methodtest.Numbers(groups, "differential", "0_mean")[0], 0.4)
	assert.Greater(t, methodtest.Numbers(groups, "differential", "f")[0], 30.0)
	assert.Contains(t, groups.Findings[0], "1 of the 600 tested CpG islands differs")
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
	assert.Equal(t, 0, result.Summary["unexplained_patterns"])
	var c tally
	c.addDifferential(result, simulation)
	c.check(t, 0.1, 0.8)
}

func TestBiopsiesOfOnePatientKeepTheirLoci(t *testing.T) {
	simulation := islands(t, simulate.Islands{Seed: 1, Islands: 1500, Samples: 10, Hyper: 0.1})
	e := simulation.Experiment
	want := methodtest.Succeed(t, "quantile", e, nil)
	for _, sample := range slices.Clone(e.Samples) {
		twin := sample
		twin.Name += "b"
		e.Samples = append(e.Samples, twin)
		e.Arrays[experiment.ArrayID{Sample: twin.Name, Array: "1"}] = e.Arrays[experiment.ArrayID{Sample: sample.Name, Array: "1"}]
	}
	withSheet(e, "patient", func(sample int) any { return sample % 10 })
	for _, given := range []methodtest.Params{nil, {"baseline": simulate.Baseline}} {
		got := methodtest.Succeed(t, "quantile", e, given)
		assert.Equal(t, methodtest.Texts(want, "loci", "island"), methodtest.Texts(got, "loci", "island"))
		assert.Equal(t, methodtest.Numbers(want, "calls", "S03"), methodtest.Numbers(got, "calls", "S03b"))
	}
}

func TestABatchThatIsTheClassIsLeftOutWithOrWithoutATest(t *testing.T) {
	e := smallIslands(t)
	want := methodtest.Texts(methodtest.Succeed(t, "quantile", e, nil), "loci", "island")
	withSheet(e, "batch", func(sample int) any { return e.Samples[sample].Class + " run" })
	for _, given := range []methodtest.Params{nil, {"baseline": simulate.Baseline}} {
		got := methodtest.Succeed(t, "quantile", e, given)
		assert.Equal(t, want, methodtest.Texts(got, "loci", "island"))
		assert.Contains(t, got.Warnings[0], "batch")
	}
}

func TestSamplesWithoutAClassNeedNoPatient(t *testing.T) {
	e := islands(t, simulate.Islands{Seed: 1, Islands: 300, Samples: 10, Hyper: 0.1}).Experiment
	withSheet(e, "patient", func(sample int) any { return sample % 5 })
	withSheet(e, "age", func(sample int) any { return 30 + sample*sample })
	for _, s := range []int{4, 9} {
		e.Samples[s].Class = ""
		e.Samples[s].Metadata = nil
	}
	compared := methodtest.Succeed(t, "quantile", e, methodtest.Params{"baseline": simulate.Baseline, "covariates": []any{"age"}})
	assert.Contains(t, compared.Methods, "patient as a block")
	assert.Contains(t, strings.Join(methodtest.Succeed(t, "quantile", e, nil).Warnings, "\n"), "no value for patient")
}

func TestFindingsCountOnlySamplesWithValues(t *testing.T) {
	e := smallIslands(t)
	mapRatios(e, func(sample, _ int, ratio float64) float64 {
		if sample >= 4 {
			return math.NaN()
		}
		return ratio
	})
	findings := methodtest.Succeed(t, "quantile", e, methodtest.Params{"baseline": simulate.Baseline}).Findings
	assert.Contains(t, findings[0], "No CpG island has values in enough samples")
	assert.Contains(t, findings[1], "the 4 samples")
}

func TestARunOfIslandsInOneClassIsListedOrToldOf(t *testing.T) {
	for _, length := range []int{8, 16, 30} {
		e := islands(t, simulate.Islands{Seed: 1, Islands: 2200, Samples: 12}).Experiment
		run := slices.Concat(e.Probes.Islands().Rows[130 : 130+length]...)
		mapRatios(e, func(sample, row int, ratio float64) float64 {
			if sample >= 6 && slices.Contains(run, row) {
				return ratio + 1.5
			}
			return ratio
		})
		result := methodtest.Succeed(t, "quantile", e, methodtest.Params{"baseline": simulate.Baseline})
		findings := strings.Join(result.Findings, " ")
		if length < 21 {
			assert.InDelta(t, length, result.Summary["differential_loci"], 2)
			assert.NotContains(t, findings, "Long stretches")
		} else {
			assert.Contains(t, findings, "Long stretches of chr2 also differ between sensitive and resistant, at 30 of the islands")
			assert.Less(t, result.Summary["loci"], 3)
		}
		assert.LessOrEqual(t, analysis.Count(methodtest.Numbers(result, "calls", "S01"), func(chance float64) bool { return chance > 0.5 }), 1)
	}
}
