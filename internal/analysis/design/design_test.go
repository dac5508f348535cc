package design_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
)

// sheet makes samples s1, s2, … from columns such as "batch: 1 1 2 2", with - for an empty cell.
func sheet(columns ...string) []experiment.Sample {
	var samples []experiment.Sample
	for _, column := range columns {
		name, cells, _ := strings.Cut(column, ":")
		for i, cell := range strings.Fields(cells) {
			if i == len(samples) {
				samples = append(samples, experiment.Sample{Name: fmt.Sprint("s", i+1), Metadata: map[string]string{}})
			}
			if name == "class" {
				samples[i].Class = cell
			} else if cell != "-" {
				samples[i].Metadata[name] = cell
			}
		}
	}
	return samples
}

const twoClasses = "class: a a a a b b b b"

var byDefault = design.Request{Baseline: "a", Case: "b", DefaultBlocks: true}

// resolve also checks that neither resolving again nor the samples' order changes the design.
func resolve(t *testing.T, samples []experiment.Sample, request design.Request) design.Design {
	t.Helper()
	d, err := design.Resolve(samples, request)
	require.NoError(t, err)

	again, err := design.Resolve(samples, d.Request)
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprint(d), fmt.Sprint(again))

	backwards := slices.Clone(samples)
	slices.Reverse(backwards)
	reversed, err := design.Resolve(backwards, request)
	require.NoError(t, err)
	assert.Equal(t, d.Model, reversed.Model)
	assert.Equal(t, strata(d), strata(reversed))
	assert.Equal(t, unitNames(d), unitNames(reversed))
	return d
}

func unitNames(d design.Design) []string {
	var names []string
	for _, unit := range d.Units {
		names = append(names, unit.Name)
	}
	return names
}

func strata(d design.Design) []int {
	var strata []int
	for _, unit := range d.Units {
		strata = append(strata, unit.Stratum)
	}
	return strata
}

func TestTwoClassesLeaveOthersOut(t *testing.T) {
	d := resolve(t, sheet("class: b c a b a", "batch: 1 - 1 1 1"), byDefault)
	assert.Equal(t, []string{"s1", "s3", "s4", "s5"}, experiment.Names(d.Samples))
	assert.Equal(t, [][]float64{{1, 0, 1, 0}}, d.Model.Tested)
	assert.Empty(t, d.Blocks)
	assert.Equal(t, 2, d.DF())
}

func TestCrossingBlockIsATerm(t *testing.T) {
	d := resolve(t, sheet(twoClasses, "Batch: x y X y x y x y", "donor: 1 2 3 4 5 6 7 8", "sex: f f m m f f m m"), byDefault)
	assert.Equal(t, []string{"Batch"}, d.Blocks)
	assert.Equal(t, [][]float64{{0, 1, 0, 1, 0, 1, 0, 1}}, d.Model.Adjusted)
	assert.Equal(t, []int{0, 1, 0, 1, 0, 1, 0, 1}, strata(d))
	assert.Empty(t, d.Findings)
}

func TestPairsAccountForTheirBatches(t *testing.T) {
	d := resolve(t, sheet(twoClasses, "patient: 1 2 3 4 4 3 2 1", "batch: x x y y y y x x"), byDefault)
	assert.Equal(t, []string{"patient"}, d.Blocks)
	assert.Equal(t, []int{0, 1, 2, 3, 3, 2, 1, 0}, strata(d))
	assert.Equal(t, 3, d.DF())
}

func TestBlockWithinTheClassesIsTheUnit(t *testing.T) {
	d := resolve(t, sheet(twoClasses, "patient: 1 1 2 3 4 4 5 5", "batch: x y x y x y x x"), byDefault)
	assert.Equal(t, []string{"patient"}, d.UnitBlocks)
	assert.Equal(t, []string{"batch"}, d.CrossingBlocks)
	assert.Equal(t, []string{"s1+s2", "s3", "s4", "s5+s6", "s7+s8"}, unitNames(d))
	assert.Equal(t, [][]float64{{0.5, 0, 1, 0.5, 0}}, d.Model.Adjusted)
	assert.Equal(t, []int{0, 1, 2, 0, 1}, strata(d))

	nan := math.NaN()
	pooled := d.Pool([][]float64{{1}, {3}, {4}, {5}, {nan}, {7}, {nan}, {nan}})
	assert.InDeltaSlice(t, []float64{2, 4, 5, 7, nan}, slices.Concat(pooled...), 0)
}

func TestCoincidingDefaultIsLeftOutWithAWarning(t *testing.T) {
	d := resolve(t, sheet(twoClasses, "batch: 1 1 1 1 2 2 2 2"), byDefault)
	assert.Empty(t, d.Blocks)
	require.Len(t, d.Warnings, 1)
	assert.Contains(t, d.Warnings[0], `"batch" coincides with the classes`)
}

func TestFactorTrendAndNoTest(t *testing.T) {
	samples := sheet("class: c a b c a b", "age: 30 40,5 50 30 40,5 50", "donor: 1 2 3 1 2 3")

	factor := resolve(t, samples, design.Request{Factor: "CLASS"})
	assert.Equal(t, []string{"a", "b", "c"}, factor.Groups)
	assert.Equal(t, [][]float64{{0, 0, 1, 0, 0, 1}, {1, 0, 0, 1, 0, 0}}, factor.Model.Tested)

	trend := resolve(t, samples, design.Request{Trend: "age", DefaultBlocks: true})
	assert.Equal(t, []string{"donor"}, trend.UnitBlocks)
	assert.Equal(t, [][]float64{{0, 10.5, 20}}, trend.Model.Tested)

	none := resolve(t, samples, design.Request{DefaultBlocks: true})
	assert.Equal(t, design.NoTest, none.Kind)
	assert.Len(t, none.Model.Adjusted, 2)

	resolve(t, sheet("class: a"), design.Request{DefaultBlocks: true})
}

func TestRefusalsNameTheColumn(t *testing.T) {
	samples := sheet(twoClasses,
		"patient: 1 2 3 4 1 2 3 4", "age: 30 40 50 60 30 40 50 60", "months: 360 480 600 720 360 480 600 720",
		"site: x x y y x x y y", "run: 1 1 1 1 2 2 2 2", "id: 1 2 3 4 5 6 7 8", "one: 1 1 1 1 1 1 1 1",
		"gaps: 1 NA 1 2 - 2 1 2", "dose: 1 2 high 4 5 6 7 1,000", "day: 1 2 3 4 4 5 6 1", "lot: 1 1 2 3 4 4 2 5",
	)
	compare := func(blocks, covariates string) design.Request {
		return design.Request{Baseline: "a", Case: "b", Blocks: strings.Fields(blocks), Covariates: strings.Fields(covariates)}
	}
	for want, request := range map[string]design.Request{
		`blocks names "nope", which is not a column`:       compare("nope", ""),
		`trend names "nope"`:                               {Trend: "nope"},
		`"dose" must hold plain numbers`:                   compare("", "dose"),
		`"1,000" for s8, "high" for s3`:                    {Trend: "dose"},
		`"gaps" has no value for s2, s5`:                   compare("gaps", ""),
		`"run" coincides with the classes`:                 compare("run", ""),
		`"class" repeats "run"`:                            compare("", "run"),
		`"months" repeats "age"`:                           compare("", "age months"),
		`"age" repeats "patient"`:                          compare("patient", "age"),
		`"site" repeats "patient"`:                         compare("site patient", ""),
		`"one" does not vary`:                              compare("", "one"),
		`"id" has a different value in every sample`:       compare("id", ""),
		`no degrees of freedom: with "id"`:                 {Factor: "id"},
		`no degrees of freedom: with "class" and "day"`:    compare("day patient", ""),
		`"age" is used twice, by blocks and by covariates`: compare("age", "age"),
		`"class" is used twice`:                            compare("class", ""),
		`"one" has the same value in every sample`:         {Factor: "one"},
		"give one test":                                    {Baseline: "a", Trend: "age"},
	} {
		_, err := design.Resolve(samples, request)
		assert.ErrorContains(t, err, want)
	}
}

func TestReplicatesOfAnIndividualCountOnceInEachClass(t *testing.T) {
	const levels = ": 1 1 2 2 1 1 2 2"
	for _, name := range []string{"patient", "Mouse_ID"} {
		d := resolve(t, sheet(twoClasses, name+levels), design.Request{Baseline: "a", Case: "b", Blocks: []string{name}})
		assert.Equal(t, []string{"s1+s2", "s3+s4", "s5+s6", "s7+s8"}, unitNames(d))
		assert.Equal(t, name+" and class", d.Joined)
		assert.Equal(t, 1, d.DF())
	}
	assert.Len(t, resolve(t, sheet(twoClasses, "batch"+levels), byDefault).Units, 8)

	spread := resolve(t, sheet(twoClasses, "patient"+levels, "batch: x y x y x y x y"), byDefault)
	assert.Equal(t, 1, spread.DF(), "each unit's mean has allowed for the batches")
}

func TestIndividualsAreATermOnlyIfMostAreMatched(t *testing.T) {
	for patients, isTerm := range map[string]bool{"1 2 3 4 1 2 3 5": true, "1 2 3 4 1 2 5 6": false, "1 2 3 4 1 5 6 7": false} {
		d := resolve(t, sheet(twoClasses, "patient: "+patients), byDefault)
		assert.Equal(t, isTerm, d.Model.Adjusted != nil, patients)
		assert.Equal(t, isTerm, slices.Max(strata(d)) > 0, patients)
		assert.Equal(t, d.Units[0].Family, d.Units[4].Family, patients)
		assert.NotEqual(t, d.Units[0].Family, d.Units[1].Family, patients)
		assert.Len(t, d.Findings, 1, patients)
	}
}

func TestLooseBlocksOfFactorsAndTrends(t *testing.T) {
	samples := sheet("class: a b a b a b c c c", "patient: 1 1 2 2 3 3 4 5 6")
	factor := resolve(t, samples, design.Request{Factor: "class", DefaultBlocks: true})
	assert.Equal(t, []string{"patient"}, factor.LooseBlocks)
	assert.Contains(t, factor.Warnings[0], "compare two classes at a time")

	trend := resolve(t, sheet("age: 30 32 40 50 60 70", "patient: 1 1 2 3 4 5"), design.Request{Trend: "age", DefaultBlocks: true})
	assert.Equal(t, design.Unit{Name: "s1+s2", Samples: []int{0, 1}, Value: 31}, trend.Units[0])
}

func TestBatchesThatShrinkAStudyAreNamed(t *testing.T) {
	d := resolve(t, sheet(twoClasses, "batch: 1 1 1 1 2 2 3 3"), byDefault)
	assert.Contains(t, d.Warnings[0], "the 8 samples count as 3")
}

func TestASampleOnWhichTheTestHangsIsNamed(t *testing.T) {
	samples := sheet("class: a a a a a a a b", "dose: 0 0 0 1 1 1 10 100", "site: x x x y y y y z", "age: 1 2 3 4 5 6 7 8", "pairs: 1 1 2 2 3 3 4 4")
	for _, request := range []design.Request{byDefault, {Trend: "dose"}, {Factor: "site"}} {
		assert.Contains(t, resolve(t, samples, request).Warnings[0], "hangs on s8,")
	}
	for _, request := range []design.Request{{Trend: "age"}, {Factor: "pairs"}, {Trend: "age", Blocks: []string{"class"}}} {
		assert.Empty(t, resolve(t, samples, request).Warnings)
	}
}
