package overview_test

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis"
	"dmh/internal/simulate"
	"dmh/internal/table"
	"dmh/internal/testing/methodtest"
	"dmh/internal/testing/reference"
)

// sheet is that of testdata/prcomp.R.
var sheet = []string{"batch: 1 2 3 1 2 3 1 2", "age: 31 45 52 38 67 59 44 NA", "id: a b c d e f g h", "lab: x x x x x x x x"}

func assertEqualsR(t *testing.T, ratios [][]float64, r map[string][]float64) analysis.Result {
	t.Helper()
	const tolerance = 1e-8
	result := methodtest.Succeed(t, "overview", methodtest.OfRatios(ratios, sheet...), nil)
	assert.InDeltaSlice(t, r["shares"], result.Summary["variance_shares"], tolerance)
	for k := 1; k <= 7; k++ {
		name := fmt.Sprint("pc", k)
		scores := methodtest.Numbers(result, "components", name)
		floats.Scale(math.Copysign(1, floats.Dot(scores, r[name])), scores)
		assert.InDeltaSlice(t, r[name], []float64(scores), tolerance, name)
	}

	names := []string{"s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8"}
	order := analysis.RowsOf(methodtest.Texts(result, "correlations", "sample"), names)
	for i, name := range names {
		want := table.Pick(r[fmt.Sprint("r", i+1)], order)
		assert.InDeltaSlice(t, want, []float64(methodtest.Numbers(result, "correlations", name)), tolerance, name)
		assert.True(t, floats.Same(ratios[i], methodtest.Numbers(result, "ratios", name)))
	}
	assert.Len(t, slices.Compact(table.Pick(r["halves"], order)), 2, "the tree's two halves lie side by side")

	columns := methodtest.Texts(result, "associations", "column")
	require.Len(t, columns, 2*7, "id and lab say nothing")
	shares := methodtest.Numbers(result, "associations", "variance_explained")
	pValues := methodtest.Numbers(result, "associations", "p_value")
	for row, component := range methodtest.Texts(result, "associations", "component") {
		if component == "pc1" {
			assert.InEpsilonSlice(t, []float64{shares[row], pValues[row]}, r[columns[row]], 1e-6, columns[row])
		}
	}
	return result
}

func TestSimulationEqualsR(t *testing.T) {
	text, err := os.ReadFile("testdata/prcomp.txt")
	require.NoError(t, err)
	r := reference.Vectors(t, string(text))
	var ratios [][]float64
	for sample := range 8 {
		ratios = append(ratios, r[fmt.Sprint("s", sample+1)])
	}
	result := assertEqualsR(t, ratios, r)
	assert.Contains(t, result.Findings[1], "The column batch goes with component")
	assert.Contains(t, result.Methods, "probes with a value in every sample")
}

func TestA2780EqualsR(t *testing.T) {
	ratios := methodtest.RatiosOf(t, reference.A2780(t))
	assertEqualsR(t, ratios, reference.FromR(t, "testdata/prcomp.R", reference.SaveTSV(t, methodtest.Matrix(ratios))))
}

func TestSameInAnyOrderAndOnAnyCores(t *testing.T) {
	run := func(cores int, reverse bool) (analysis.Result, map[string]string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		simulation, err := simulate.Islands{Seed: 1, Islands: 1500, Samples: 30, Differential: 0.1, Missing: 0.05}.Simulate()
		require.NoError(t, err)
		if reverse {
			slices.Reverse(simulation.Experiment.Samples)
		}
		result := methodtest.Succeed(t, "overview", simulation.Experiment, nil)
		result.Tables = result.Tables[1:] // The ratios keep the order of the upload.
		return result, methodtest.AsTSV(t, result)
	}
	result, want := run(1, false)
	_, got := run(4, true)
	assert.Equal(t, want, got)
	assert.Contains(t, result.Methods, "missing values set to the probe's mean")
	assert.Contains(t, result.Findings[1], "The column class goes with component 1")
}

func TestDegenerateExperimentsSucceed(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		ratios     [][]float64
		components int
	}{
		"one sample":      {[][]float64{{1, 2, 3}}, 0},
		"equal samples":   {[][]float64{{1, 2, 3}, {1, 2, 3}}, 0},
		"one probe":       {[][]float64{{1}, {2}, {4}}, 1},
		"an empty sample": {[][]float64{{1, 2, 3}, {nan, nan, nan}, {3, 1, 2}}, 1},
		"no values":       {[][]float64{{nan}, {nan}}, 0},
	} {
		result := methodtest.Succeed(t, "overview", methodtest.OfRatios(c.ratios), nil)
		assert.Equal(t, c.components, result.Summary["components"], name)
	}
}
