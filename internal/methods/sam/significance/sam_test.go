package significance_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/methods/sam/significance"
	"dmh/internal/stats"
)

func run(t *testing.T, data twoclass.Data) significance.Result {
	t.Helper()
	r, err := significance.Run(t.Context(), data, significance.Options{Permutations: 1000}, func(float64) {})
	require.NoError(t, err)
	return r
}

// waves makes data by a formula that R can repeat.
func waves(baselines, cases float64) (data twoclass.Data) {
	for j := 1.0; j <= baselines+cases; j++ {
		var column []float64
		for i := 1.0; i <= 600; i++ {
			shift := float64(stats.Indicator(j > baselines && math.Mod(i, 4) == 0)) * (math.Mod(i, 5) - 1.5) * 2
			column = append(column, math.Sin(i*i*0.37+j*j*i*1.3)*(1+math.Mod(i, 7)/2)+shift)
		}
		data.Columns, data.Labels = append(data.Columns, column), append(data.Labels, j > baselines)
	}
	return data
}

// Here and below the expected values are samr 3.0's, on all the permutations of the same numbers.
func TestEqualClassesMatchSamr(t *testing.T) {
	r := run(t, waves(4, 4))
	assert.Equal(t, 70, r.Permutations)
	assert.InEpsilon(t, 1.76780414543, r.S0, 1e-9)
	assert.InEpsilon(t, 0.826666666667, r.Pi0, 1e-9)
}

func TestDeltaTableMatchesSamr(t *testing.T) {
	r := run(t, waves(3, 4))
	assert.Equal(t, 35, r.Permutations)
	assert.InEpsilon(t, 1.94774044034, r.S0, 1e-9)
	assert.InEpsilon(t, 0.82, r.Pi0, 1e-9)

	assertDeltas(t, "testdata/samr_deltas.tsv", r)
}

// samr was given each pair in adjacent columns. In any other order it permutes across the pairs.
func TestPairsMatchSamr(t *testing.T) {
	data := waves(6, 6)
	for sample := range data.Labels {
		data.Blocks = append(data.Blocks, twoclass.Block{Unit: sample, Stratum: sample % 6})
	}
	r := run(t, data)
	assert.True(t, r.Paired)
	assert.Equal(t, 64, r.Permutations)
	assert.InEpsilon(t, 2.57523250064, r.S0, 1e-9)
	assert.InEpsilon(t, 0.853333333333, r.Pi0, 1e-9)
	assert.InDeltaSlice(t, []float64{-0.1387654483379, -0.0439507282728, -0.4162417618784, 1.0929158905187}, r.D[:4], 1e-10)
	assertDeltas(t, "testdata/samr_paired_deltas.tsv", r)

	// A pair with one value missing counts as if both were.
	data.Columns[0][3] = math.NaN()
	one := run(t, data)
	data.Columns[6][3] = math.NaN()
	assert.Equal(t, run(t, data).D, one.D)
}

func assertDeltas(t *testing.T, file string, r significance.Result) {
	t.Helper()
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	require.Len(t, r.Cutoffs, len(lines))
	for i, got := range r.Cutoffs {
		want := make([]float64, 5)
		_, err := fmt.Sscan(lines[i], &want[0], &want[1], &want[2], &want[3], &want[4])
		require.NoError(t, err)
		assert.InDeltaSlice(t, want, []float64{got.Delta, got.Low, got.High, float64(got.Called), got.False}, 1e-8, "row %d", i)
	}
}

func TestDWithMissingValuesFollowsItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	data := twoclass.Data{Labels: twoclass.Labels{true, false, true, false, false, true, true}}
	for range data.Labels {
		column := []float64{0.1, math.NaN()} // a constant probe and an empty one
		for range 800 {
			column = append(column, []float64{math.NaN(), 20 + random.NormFloat64()}[min(random.IntN(4), 1)])
		}
		data.Columns = append(data.Columns, column)
	}
	r := run(t, data)
	assert.Equal(t, []float64{0, 1}, []float64{r.D[0], r.QValues[0]})
	for probe, s := range r.Summaries {
		if require.Equal(t, s.Testable(), !math.IsNaN(r.QValues[probe]+r.Expected[probe])); s.Testable() {
			require.InDelta(t, s.Difference()/(math.Sqrt(s.Variance*s.Factor())+r.S0), r.D[probe], 1e-9)
		}
	}
}
