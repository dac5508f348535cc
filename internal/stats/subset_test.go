package stats_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"dmh/internal/stats"
	"dmh/internal/table"
)

func TestSubsetChoosesByName(t *testing.T) {
	names := make([]string, 20_000)
	for i := range names {
		names[i] = fmt.Sprint("P", i)
	}
	chosen := table.Pick(names, stats.Subset(names, 2000))
	assert.InDelta(t, 2000, len(chosen), 150)
	assert.Len(t, stats.Subset(names, len(names)), len(names))

	slices.Reverse(names)
	slices.Reverse(chosen)
	assert.Equal(t, chosen, table.Pick(names, stats.Subset(names, 2000)))
}

func TestCorrelationPassesOverMissingRows(t *testing.T) {
	nan := math.NaN()
	assert.InDelta(t, 0.5, stats.Correlation([]float64{nan, 1, 2, 3, 9}, []float64{7, 1, 3, 2, nan}), 1e-15)
	assert.True(t, math.IsNaN(stats.Correlation([]float64{0.1, 0.1, 0.1}, []float64{1, 3, 2})))
	assert.True(t, math.IsNaN(stats.Correlation([]float64{nan, 1}, []float64{1, nan})))
}
