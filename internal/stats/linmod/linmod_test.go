package linmod_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/stats/linmod"
)

// nullable is a number that JSON's null makes NaN.
type nullable float64

func (n *nullable) UnmarshalJSON(text []byte) error {
	*n = nullable(math.NaN())
	return json.Unmarshal(text, (*float64)(n))
}

func plain(columns [][]nullable) [][]float64 {
	converted := make([][]float64, len(columns))
	for i, column := range columns {
		for _, value := range column {
			converted[i] = append(converted[i], float64(value))
		}
	}
	return converted
}

// recorded is what testdata/expected.R wrote.
type recorded struct {
	Data    map[string][][]nullable
	Size    []float64
	Tests   map[string][][]nullable // the last coefficient, the statistic and the p-value
	Weights []float64
}

func readRecorded(t *testing.T) recorded {
	t.Helper()
	text, err := os.ReadFile("testdata/expected.json")
	require.NoError(t, err)
	var r recorded
	require.NoError(t, json.Unmarshal(text, &r))
	return r
}

// indicators returns a term for each level but the first.
func indicators(samples, levels int, levelOf func(sample int) int) [][]float64 {
	terms := make([][]float64, levels)
	for level := range terms {
		terms[level] = make([]float64, samples)
	}
	for sample := range samples {
		terms[levelOf(sample)][sample] = 1
	}
	return terms[1:]
}

func alternating(samples, levels int) [][]float64 {
	return indicators(samples, levels, func(sample int) int { return sample % levels })
}

func paired(samples int) [][]float64 {
	return indicators(samples, samples/2, func(sample int) int { return sample / 2 })
}

// simulate returns noise, with a standard deviation for each sample and a share of it missing.
func simulate(features int, sds []float64, missing float64) [][]float64 {
	random := rand.New(rand.NewPCG(1, 2))
	columns := make([][]float64, len(sds))
	for range features {
		scale := math.Exp(0.3 * random.NormFloat64())
		for sample, sd := range sds {
			value := scale * sd * random.NormFloat64()
			if random.Float64() < missing {
				value = math.NaN()
			}
			columns[sample] = append(columns[sample], value)
		}
	}
	return columns
}

func equalSDs(samples int) []float64 {
	return slices.Repeat([]float64{1}, samples)
}

func TestEqualsLimma(t *testing.T) {
	r := readRecorded(t)
	classes := alternating(12, 2)
	groups := alternating(12, 4)
	age := [][]float64{{31, 45, 52, 38, 67, 59, 44, 71, 29, 63, 50, 48}}
	weights := slices.Concat([]float64{0.25}, equalSDs(10), []float64{1 / 0.49})

	for name, c := range map[string]struct {
		data      string
		model     linmod.Model
		covariate []float64
	}{
		"classes":         {"complete", linmod.Model{Tested: classes}, nil},
		"even":            {"even", linmod.Model{Tested: classes}, nil},
		"gappy_classes":   {"gappy", linmod.Model{Tested: classes}, nil},
		"gappy_pairs":     {"gappy", linmod.Model{Adjusted: paired(12), Tested: classes}, nil},
		"gappy_covariate": {"gappy", linmod.Model{Adjusted: age, Tested: classes}, nil},
		"gappy_trend":     {"gappy", linmod.Model{Adjusted: classes, Tested: age}, nil},
		"groups":          {"complete", linmod.Model{Adjusted: age, Tested: groups}, nil},
		"gappy_groups":    {"gappy", linmod.Model{Adjusted: age, Tested: groups}, nil},
		"gappy_weighted":  {"gappy", linmod.Model{Tested: classes, Weights: weights}, nil},
		"gappy_curve":     {"gappy", linmod.Model{Tested: classes}, r.Size},
	} {
		t.Run(name, func(t *testing.T) {
			options := linmod.Options{ApproximateF: true, VarianceCovariate: c.covariate}
			result, err := linmod.Test(t.Context(), plain(r.Data[c.data]), c.model, options)
			require.NoError(t, err)

			got := [][]float64{result.Coefficients[len(c.model.Tested)-1], result.Statistics, result.PValues}
			require.Len(t, r.Tests[name], len(got))
			for kind, expected := range plain(r.Tests[name]) {
				for feature, want := range expected {
					assert.InDelta(t, want, got[kind][feature], 1e-7*math.Abs(want)+1e-14, "value %d of feature %d", kind, feature)
				}
			}
		})
	}
}

func TestWeightsFollowLimma(t *testing.T) {
	r := readRecorded(t)
	weights, err := linmod.SampleWeights(t.Context(), plain(r.Data["complete"]), linmod.Model{Tested: alternating(12, 2)})
	require.NoError(t, err)
	assert.Greater(t, stat.Correlation(weights, r.Weights, nil), 0.99)
}

func TestWeightsRecoverTheNoise(t *testing.T) {
	sds := []float64{4, 0.3125, 2, 0.4, 1, 1, 1, 1, 1, 1}
	for _, missing := range []float64{0, 0.2} {
		weights, err := linmod.SampleWeights(t.Context(), simulate(10_000, sds, missing), linmod.Model{Tested: alternating(10, 2)})
		require.NoError(t, err)
		for sample, sd := range sds {
			assert.InEpsilon(t, 1/(sd*sd), weights[sample], 0.2, "sample %d, with %g missing", sample, missing)
		}
	}
}

func TestWeightsAreEqualWithoutEvidence(t *testing.T) {
	weights, err := linmod.SampleWeights(t.Context(), simulate(100, []float64{1, 2, 3}, 0), linmod.Model{Tested: alternating(3, 2)})
	require.NoError(t, err)
	assert.Equal(t, equalSDs(3), weights)
}

// limma's F depends on which group is the first. The exact one does not.
func TestExactFIgnoresTheOrderOfGroups(t *testing.T) {
	columns := simulate(200, equalSDs(12), 0.15)
	first, err := linmod.Test(t.Context(), columns, linmod.Model{Tested: alternating(12, 3)}, linmod.Options{})
	require.NoError(t, err)
	rotated := indicators(12, 3, func(sample int) int { return (sample + 1) % 3 })
	second, err := linmod.Test(t.Context(), columns, linmod.Model{Tested: rotated}, linmod.Options{})
	require.NoError(t, err)
	assert.InDeltaSlice(t, first.Statistics, second.Statistics, 1e-9)
}

func TestResidualsAreTheValuesLessTheirGroupMeans(t *testing.T) {
	nan := math.NaN()
	columns := [][]float64{{1, 1, nan}, {10, nan, 10}, {3, 5, nan}, {14, 14, 12}}
	residuals, err := linmod.Residuals(t.Context(), columns, linmod.Model{Adjusted: alternating(4, 2)})
	require.NoError(t, err)
	for sample, want := range [][]float64{{-1, -2, nan}, {-2, nan, -1}, {1, 2, nan}, {2, 0, 1}} {
		assert.InDeltaSlice(t, want, residuals[sample], 1e-12)
	}
}

func TestConstantFeatureIsNoFinding(t *testing.T) {
	columns := simulate(50, equalSDs(6), 0)
	for _, column := range columns {
		column[0] = 0.1
	}
	result, err := linmod.Test(t.Context(), columns, linmod.Model{Tested: alternating(6, 2)}, linmod.Options{})
	require.NoError(t, err)
	assert.Zero(t, result.Coefficients[0][0])
	assert.InDelta(t, 1, result.PValues[0], 1e-9)
}

func TestRepeatedTerms(t *testing.T) {
	classes := alternating(6, 2)
	_, err := linmod.Test(t.Context(), simulate(5, equalSDs(6), 0), linmod.Model{Adjusted: classes, Tested: classes}, linmod.Options{})
	assert.ErrorIs(t, err, linmod.ErrRepeatedTerm)
	assert.Equal(t, []int{1, 3}, linmod.Independent([][]float64{{2, 2, 2}, {0, 1, 0}, {5, 3, 5}, {0, 0, 1}}))
}

func TestSameBitsOnAnyNumberOfCores(t *testing.T) {
	columns := simulate(9000, equalSDs(8), 0.01)
	run := func(cores int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		model := linmod.Model{Tested: alternating(8, 2)}
		var err error
		model.Weights, err = linmod.SampleWeights(t.Context(), columns, model)
		require.NoError(t, err)
		result, err := linmod.Test(t.Context(), columns, model, linmod.Options{})
		require.NoError(t, err)
		return result.PValues
	}
	assert.True(t, floats.Same(run(1), run(5)))
}

func TestFTailEqualsTheIncompleteBeta(t *testing.T) {
	for _, numerator := range []int{1, 2, 3, 4, 7, 20} {
		for _, denominator := range []float64{1, 2.5, 9.3, 29.9, 30, 44.4, 5000} {
			for _, f := range []float64{0, 0.01, 0.5, 1, 3, 12, 50} {
				x := denominator / (denominator + float64(numerator)*f)
				want := mathext.RegIncBeta(denominator/2, float64(numerator)/2, x)
				got := linmod.NewFTail(numerator, denominator).PValue(f)
				assert.InEpsilon(t, want, got, 1e-8, "F(%d, %g) at %g", numerator, denominator, f)
			}
		}
	}
}

func BenchmarkTest(b *testing.B) {
	for _, c := range []struct {
		name    string
		missing float64
		model   linmod.Model
	}{
		{"complete", 0, linmod.Model{Tested: alternating(40, 2)}},
		{"missing", 0.01, linmod.Model{Tested: alternating(40, 2)}},
		{"groups, missing", 0.01, linmod.Model{Tested: alternating(40, 4)}},
		{"pairs, missing", 0.01, linmod.Model{Adjusted: paired(40), Tested: alternating(40, 2)}},
	} {
		b.Run(c.name, func(b *testing.B) {
			columns := simulate(244_000, equalSDs(40), c.missing)
			for b.Loop() {
				_, err := linmod.Test(b.Context(), columns, c.model, linmod.Options{})
				require.NoError(b, err)
			}
		})
	}
}
