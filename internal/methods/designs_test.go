package methods_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis"
	"dmh/internal/testing/methodtest"
)

const probes = 2000

// noise returns a column for each of some samples, with a standard deviation of 0.25.
func noise(seed uint64, samples int) ([][]float64, *rand.Rand) {
	random := rand.New(rand.NewPCG(seed, 7))
	columns := make([][]float64, samples)
	for sample := range columns {
		for range probes {
			columns[sample] = append(columns[sample], 0.25*random.NormFloat64())
		}
	}
	return columns, random
}

// share adds the same random values to some columns.
func share(random *rand.Rand, sd float64, columns ...[]float64) {
	for row := range probes {
		shift := sd * random.NormFloat64()
		for _, column := range columns {
			column[row] += shift
		}
	}
}

// raise adds to the first tenth of the probes of some columns.
func raise(by float64, columns ...[]float64) {
	for _, column := range columns {
		for row := range probes / 10 {
			column[row] += by
		}
	}
}

func classes(baseline, cases int) string {
	return "class:" + strings.Repeat(" a", baseline) + strings.Repeat(" b", cases)
}

func compareClasses(t *testing.T, method string, columns [][]float64, sheet ...string) analysis.Result {
	t.Helper()
	return methodtest.Succeed(t, method, methodtest.OfRatios(columns, sheet...), params{"baseline": "a"})
}

func countLoci(result analysis.Result) int {
	return len(methodtest.Texts(result, "loci", "probe"))
}

func TestReplicatesInMatchedPatientsAreNoEvidence(t *testing.T) {
	columns, random := noise(1, 24)
	for replicates := range slices.Chunk(columns, 3) {
		share(random, 0.2, replicates...)
	}
	for _, method := range []string{"linear", "sam"} {
		result := compareClasses(t, method, columns, classes(12, 12), "patient:"+strings.Repeat(" 1 1 1 2 2 2 3 3 3 4 4 4", 2))
		assert.LessOrEqual(t, countLoci(result), 3, method)
		assert.Contains(t, result.Findings, "Samples of the same patient and class count as one, so the test rests on 8 observations from the 24 samples.")
	}
}

func TestAFewMatchedPatientsCostNoPower(t *testing.T) {
	columns, _ := noise(2, 16)
	raise(0.6, columns[8:]...)
	for _, method := range []string{"linear", "sam"} {
		unmatched := countLoci(compareClasses(t, method, columns, classes(8, 8)))
		require.Greater(t, unmatched, 150)
		for _, patients := range []string{"1 2 3 4 5 6 7 8 1 2 a b c d e f", "1 2 3 4 5 6 7 8 1 z a b c d e f"} {
			result := compareClasses(t, method, columns, classes(8, 8), "patient: "+patients)
			assert.Equal(t, unmatched, countLoci(result), method)
			assert.Contains(t, result.Methods, "not paired", method)
		}
	}
}

func TestSAMStaysPairedWithoutOnePartner(t *testing.T) {
	columns, _ := noise(3, 11)
	result := compareClasses(t, "sam", columns, classes(5, 6), "patient: 1 2 3 4 5 1 2 3 4 5 6")
	assert.Equal(t, true, result.Summary["paired"])
	assert.Contains(t, strings.Join(result.Findings, " "), "rests on 10 of the 11 samples")
}

func TestLeaveOneOutKeepsRelativesOut(t *testing.T) {
	columns, random := noise(4, 16)
	for relatives := range slices.Chunk(columns, 2) {
		share(random, 0.5, relatives...)
	}
	e := methodtest.OfRatios(columns, classes(7, 9), "patient: 1 1 2 2 3 3 4 4 5 5 6 6 7 7 8 8")
	result := methodtest.Succeed(t, "compare", e, params{"baseline": "a", "permutations": 20.0, "bootstraps": 10.0})
	assert.Contains(t, result.Methods, "in 8 rounds")
	assert.Greater(t, slices.Min(methodtest.Numbers(result, "methods", "leave_one_out_error")), 0.25)
}

func TestANoisySampleWithLeverageMakesNoLoci(t *testing.T) {
	sheet := []string{classes(7, 1), "dose: 0 0 0 1 1 1 10 100", "site: x x x y y y y z"}
	for _, given := range []params{{"baseline": "a"}, {"trend": "dose"}, {"factor": "site"}} {
		columns, random := noise(5, 8)
		share(random, 0.4, columns[7])
		result := methodtest.Succeed(t, "linear", methodtest.OfRatios(columns, sheet...), given)
		assert.LessOrEqual(t, countLoci(result), 1, given)
		assert.Contains(t, result.Warnings[0], "hangs on s8")

		for row := range 40 {
			columns[7][row] += 4
		}
		result = methodtest.Succeed(t, "linear", methodtest.OfRatios(columns, sheet...), given)
		assert.InDelta(t, 40, countLoci(result), 4, given)
	}
}

func TestARangeThatSeparatesTheClassesIsNamed(t *testing.T) {
	warnings := func(seed uint64, change func(cases []float64)) string {
		columns, random := noise(seed, 12)
		share(random, 0.5, columns...)
		for _, column := range columns[6:] {
			change(column)
		}
		return strings.Join(compareClasses(t, "ratio", columns, classes(6, 6)).Warnings, "\n")
	}
	for seed := range uint64(5) {
		stretched := warnings(seed, func(cases []float64) { floats.Scale(1.2, cases) })
		assert.Regexp(t, `the ratios of b span at least 1\.[12]\d times the range`, stretched)
		assert.Empty(t, warnings(seed, func(cases []float64) { raise(1, cases) }))
		assert.Empty(t, warnings(seed, func([]float64) {}))
	}
}

func TestTrendsHaveConfoundersAndIdentifiersAreNone(t *testing.T) {
	columns, _ := noise(6, 9)
	e := methodtest.OfRatios(columns, classes(4, 5), "age: 20 21 22 60 61 62 63 64 65", "slide: x x x y y y y y y", "sex: f m f m f m f m f",
		"patient: 101 102 103 104 105 106 107 108 109", "lab_id: 1 2 3 4 5 6 7 8 9")
	ofTrend := strings.Join(methodtest.Succeed(t, "linear", e, params{"trend": "age"}).Warnings, "\n")
	assert.Contains(t, ofTrend, `"slide" separates the low and high values of age`)
	assert.NotRegexp(t, `sex|patient|lab_id|"age" separates`, ofTrend)
	assert.NotRegexp(t, "patient|lab_id", strings.Join(methodtest.Succeed(t, "linear", e, params{"baseline": "a"}).Warnings, "\n"))
}

func TestSAMDoesNotVouchForALuckyList(t *testing.T) {
	lists := 0
	for seed := range uint64(12) {
		columns, _ := noise(seed, 6)
		result := compareClasses(t, "sam", columns, classes(3, 3))
		if countLoci(result) > 0 {
			lists++
			assert.NotContains(t, result.Findings[1], "under 1%")
			assert.Contains(t, result.Findings[2], "Chance alone could give this list")
		}
	}
	require.Positive(t, lists)
}

func TestSamplesWithoutValuesAreNotCounted(t *testing.T) {
	columns, _ := noise(7, 8)
	raise(2, columns[4:]...)
	columns[0] = slices.Repeat([]float64{math.NaN()}, probes)
	assert.Contains(t, compareClasses(t, "pam", columns, classes(4, 4)).Findings[1], "of the 7 wrong")
	overview := methodtest.Succeed(t, "overview", methodtest.OfRatios(columns), params{})
	assert.Contains(t, overview.Findings[0], "among the 7 samples")

	columns[1] = columns[0]
	_, err := methodtest.Run(t, "compare", methodtest.OfRatios(columns, classes(4, 4)), params{"baseline": "a"})
	assert.ErrorContains(t, err, "needs 3 samples with usable spots in each class, and a has 2")
}
