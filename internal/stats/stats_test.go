package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/stats"
)

// sample draws up to 2,000 values: continuous, heavily tied, constant or ordered.
func sample(random *rand.Rand) []float64 {
	x := make([]float64, 1+random.IntN([]int{5, 50, 2000}[random.IntN(3)]))
	levels := []int{1, 2, 7, 1 << 30}[random.IntN(4)]
	for i := range x {
		x[i] = float64(random.IntN(levels)-levels/2) / 8
	}
	if random.IntN(4) == 0 {
		slices.Sort(x)
		slices.Reverse(x[random.IntN(len(x)):])
	}
	return x
}

func TestSelectEqualsSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		x := sample(random)
		sorted := slices.Sorted(slices.Values(x))
		k := []int{0, len(x) - 1, random.IntN(len(x))}[random.IntN(3)]

		require.Equal(t, sorted[k], stats.Select(x, k))
		require.Equal(t, sorted[k], slices.Max(x[:k+1]))
		require.Equal(t, sorted[k], slices.Min(x[k:]))
		slices.Sort(x)
		require.True(t, slices.Equal(sorted, x), "the values are only reordered")
	}
}

func TestQuantileIsType7(t *testing.T) {
	for p, want := range map[float64]float64{0: 1, 0.1: 1.4, 0.25: 2, 0.5: 4, 0.9: 12.8, 1: 16} {
		assert.InDelta(t, want, stats.Quantile([]float64{8, 1, 16, 4, 2}, p), 1e-12, p)
		assert.InDelta(t, want, stats.SortedQuantile([]float64{1, 2, 4, 8, 16}, p), 1e-12, p)
	}
	assert.True(t, math.IsNaN(stats.Median(nil)))
}

func TestQuantileAtAWholeRankIsExact(t *testing.T) {
	x := make([]float64, 101)
	for i := range x {
		x[i] = math.Exp(float64(i) / 7)
	}
	for percent := range 101 { // 100 × 0.29 is 28.999999999999996.
		assert.Equal(t, x[percent], stats.Quantile(slices.Clone(x), float64(percent)/100), percent)
	}
}

// resistantLineBySorting follows the definition word for word.
func resistantLineBySorting(x, y []float64) stats.Line {
	median := func(v []float64) float64 {
		slices.Sort(v)
		return (v[(len(v)-1)/2] + v[len(v)/2]) / 2
	}
	sorted := slices.Sorted(slices.Values(x))
	boundary := func(thirds float64) float64 {
		at := float64(len(x)-1) * thirds / 3
		return (sorted[int(math.Floor(at))] + sorted[int(math.Ceil(at))]) / 2
	}
	var leftX, leftY, rightX, rightY, intercepts []float64
	for i := range x {
		if x[i] <= boundary(1) {
			leftX, leftY = append(leftX, x[i]), append(leftY, y[i])
		}
		if x[i] >= boundary(2) {
			rightX, rightY = append(rightX, x[i]), append(rightY, y[i])
		}
	}
	slope := (median(rightY) - median(leftY)) / (median(rightX) - median(leftX))
	for i := range x {
		intercepts = append(intercepts, y[i]-slope*x[i])
	}
	return stats.Line{Intercept: median(intercepts), Slope: slope}
}

func TestResistantLineEqualsItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	vertical := 0
	for range 500 {
		x := sample(random)
		y := make([]float64, len(x))
		for i := range y {
			y[i] = 0.7*x[i] + random.NormFloat64()
		}
		want := resistantLineBySorting(x, y)
		got, err := stats.ResistantLine(x, y)
		if math.IsNaN(want.Slope) || math.IsInf(want.Slope, 0) {
			require.ErrorIs(t, err, stats.ErrVerticalLine)
			vertical++
			continue
		}
		require.NoError(t, err)
		require.InDelta(t, want.Slope, got.Slope, 1e-12)
		require.InDelta(t, want.Intercept, got.Intercept, 1e-6)
	}
	assert.True(t, vertical > 50 && vertical < 400, "both outcomes are tried: %d", vertical)
}

func TestBinomialMedianEqualsAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		n, p := 1+random.IntN(3000), math.Pow(random.Float64(), 6)
		want, mass := -1, 0.0
		for mass < 0.5 {
			want++
			mass += distuv.Binomial{N: float64(n), P: p}.Prob(float64(want))
		}
		require.Equal(t, want, stats.BinomialMedian(n, p), "n %d, p %g", n, p)
	}
	assert.Equal(t, 0, stats.BinomialMedian(10, 0))
	assert.Equal(t, 10, stats.BinomialMedian(10, 1))
}
