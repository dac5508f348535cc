package centroids_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/methods/pam/centroids"
)

// noisy returns 300 probes of noise, of which the first five are shifted in the case class.
func noisy(seed uint64, perClass int, shift float64) twoclass.Data {
	random := rand.New(rand.NewPCG(seed, 1))
	var data twoclass.Data
	for sample := range 2 * perClass {
		isCase := sample >= perClass
		column := make([]float64, 300)
		for probe := range column {
			column[probe] = random.NormFloat64()
			if isCase && probe < 5 {
				column[probe] += shift
			}
		}
		data.Columns = append(data.Columns, column)
		data.Labels = append(data.Labels, isCase)
	}
	return data
}

func run(t *testing.T, data twoclass.Data) (fit centroids.Result, nestedErrors float64) {
	t.Helper()
	opts := centroids.Options{Folds: len(data.Labels) / 2, Seed: 1}
	fit, err := centroids.Run(t.Context(), data, opts, func() {})
	require.NoError(t, err)
	byDealing, err := fit.NestedErrors(t.Context(), data, opts, func() {})
	require.NoError(t, err)
	for _, wrong := range byDealing {
		nestedErrors += float64(wrong) / float64(len(byDealing))
	}
	return fit, nestedErrors
}

func TestAClearDifferenceIsFound(t *testing.T) {
	// Of three a class, the inner folds train on a single sample, which costs some errors.
	for perClass, mostErrors := range map[int]float64{centroids.MinClassSize: 1.5, 8: 0} {
		fit, nestedErrors := run(t, noisy(1, perClass, 12))
		require.NotEmpty(t, fit.Loci)
		assert.Subset(t, []int{0, 1, 2, 3, 4}, fit.Loci)
		assert.LessOrEqual(t, nestedErrors, mostErrors, "%d a class", perClass)
		assert.Zero(t, fit.Path[len(fit.Path)-1].Surviving)
	}
}

func TestOnNoiseOnlyTheNestedErrorIsThatOfGuessing(t *testing.T) {
	const seeds, samples = 40, 10
	var best, nested float64
	for seed := range uint64(seeds) {
		fit, nestedErrors := run(t, noisy(seed, samples/2, 0))
		best += float64(fit.Path[fit.Chosen].CVErrors) / (seeds * samples)
		nested += nestedErrors / (seeds * samples)
	}
	t.Logf("errors at the best threshold %.3f, nested %.3f", best, nested)
	assert.Less(t, best, 0.4)
	assert.InDelta(t, 0.5, nested, 0.06)
}

func TestAProbeWithTooFewValuesHasNoD(t *testing.T) {
	data := noisy(1, 3, 12)
	data.Columns[0][0] = math.NaN()
	data.Columns[1][0] = math.NaN()
	data.Columns[0][1] = math.NaN()
	fit, _ := run(t, data)
	assert.True(t, math.IsNaN(fit.D[0]))
	assert.Positive(t, fit.D[1])
}
