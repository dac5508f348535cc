package centred_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/methods/quantile/centred"
)

func TestAMissingProbeDoesNotMoveASamplesMean(t *testing.T) {
	nan := math.NaN()
	columns := [][]float64{
		{0, 0, 0, 1, 5, nan},
		{10, 10, 10, 11, 15, nan},
		{0, 0, 0, 1, nan, nan},
		{0, 0, 0, nan, nan, nan},
	}
	ratios, err := centred.New(t.Context(), columns, [][]int{{0, 1, 2}, {3, 4, 5}}, nil)
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 10, 0, 0}, ratios.Centres)
	means, err := ratios.Means(t.Context(), []int{1})
	require.NoError(t, err)
	assert.Equal(t, [][]float64{{3}, {3}, {3}}, means[:3])
	assert.True(t, math.IsNaN(means[3][0]))
}
