package stats_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/stats"
)

func TestSorterEqualsAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var sorter stats.Sorter
	for trial := range 400 {
		x, want := make([]float64, random.IntN(1+trial*5)), []stats.Ranked{}
		for i := range x {
			normal := random.NormFloat64()
			if x[i] = []float64{normal, math.Round(normal), 1 / normal, 7}[trial%4]; random.IntN(20) == 0 {
				x[i] = math.NaN()
			} else {
				want = append(want, stats.Ranked{Value: x[i], Row: int32(i)})
			}
		}
		slices.SortStableFunc(want, func(a, b stats.Ranked) int { return cmp.Compare(a.Value, b.Value) })
		require.True(t, slices.Equal(want, sorter.Sort(x)), "trial %d", trial)
	}
}

// The expected values are those of R 4.2's dist and hclust, on the same numbers.
func TestAverageLinkageMatchesHclust(t *testing.T) {
	columns := make([][]float64, 9)
	for j := range columns {
		for i, k := 1.0, float64(j+1); i <= 5; i++ {
			columns[j] = append(columns[j], math.Sin(i*k*k+k))
		}
	}
	columns[2][1] = math.NaN()
	merges := stats.AverageLinkage(stats.Distances(columns, []int{0, 1, 2, 3, 4}))
	var heights []float64
	for _, merge := range merges {
		heights = append(heights, merge.Height)
	}
	assert.ElementsMatch(t, []int{0, 1, 3, 5, 8}, merges[7].Left)
	assert.InDeltaSlice(t, []float64{1.38589588703, 1.44482676517, 1.90591001268, 2.10015019711, 2.10735949158, 2.29753723218, 2.47027514951, 2.71492883113},
		slices.Sorted(slices.Values(heights)), 1e-10)
}
