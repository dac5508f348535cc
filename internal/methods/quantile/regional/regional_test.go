package regional_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/methods/quantile/regional"
)

func noise(samples, islands int, sd float64) [][]float64 {
	random := rand.New(rand.NewPCG(1, 2))
	means := make([][]float64, samples)
	for s := range means {
		for range islands {
			means[s] = append(means[s], sd*random.NormFloat64())
		}
	}
	return means
}

func raise(values []float64, by float64) {
	for i := range values {
		values[i] += by
	}
}

func shiftsOf(t *testing.T, means [][]float64, chromosomes []regional.Span) [][]float64 {
	t.Helper()
	segments, err := regional.Find(t.Context(), means, chromosomes)
	require.NoError(t, err)
	shifts := make([][]float64, len(means))
	hint := 0
	for s := range shifts {
		for island := range means[s] {
			shifts[s] = append(shifts[s], segments[s].Shift(island, &hint))
		}
	}
	return shifts
}

func TestStepsArePlacedToTheIsland(t *testing.T) {
	means := noise(6, 5000, 0.05)
	want := noise(6, 5000, 0)
	for _, matrix := range [][][]float64{means, want} {
		raise(matrix[0][103:141], 0.6)
		raise(matrix[1][250:400], -0.5) // to the end of its chromosome
		for s := range matrix {
			raise(matrix[s][1011:3007], 0.4)
		}
	}
	means[0][120] = math.NaN()
	shifts := shiftsOf(t, means, []regional.Span{{From: 0, To: 400}, {From: 400, To: 5000}})
	for s := range want {
		assert.InDeltaSlice(t, want[s], shifts[s], 0.1, "sample %d", s)
	}
}

func TestMethylatedIslandsAreLeftAlone(t *testing.T) {
	means := noise(6, 1000, 0.1)
	for s := range means {
		raise(means[s][500:505], 2)
	}
	raise(means[0][702:707], 1)
	for i := 0; i < 1000; i += 10 {
		means[1][i]++
	}
	shifts := shiftsOf(t, means, []regional.Span{{From: 0, To: 1000}})
	for s := range shifts {
		assert.InDeltaSlice(t, make([]float64, 1000), shifts[s], 0.1, "sample %d", s)
	}
}

func TestShortChromosomesAndEmptySamplesGetNoShift(t *testing.T) {
	means := noise(3, 60, 0)
	raise(means[0], 1)
	raise(means[1], math.NaN())
	shifts := shiftsOf(t, means, []regional.Span{{From: 0, To: regional.MinIslands - 1}, {From: 20, To: 50}})
	want := noise(3, 60, 0)
	raise(want[0][20:50], 1)
	assert.Equal(t, want, shifts)
}

func TestARunInSomeSamplesIsKeptOrRemovedAndNeverSpreadToTheOthers(t *testing.T) {
	for length := 4; length <= 60; length += 2 {
		for _, carriers := range []int{3, 6, 12} {
			means := noise(12, 600, 0.1)
			start := 100 + 3*length
			for s := range carriers {
				raise(means[s][start:start+length], 1)
			}
			for s, shifts := range shiftsOf(t, means, []regional.Span{{From: 0, To: 600}}) {
				want := 0.0
				if s < carriers && length > 21 {
					want = 1
				}
				assert.InDelta(t, want, shifts[start+length/2], 0.15, "%d islands in %d samples: sample %d", length, carriers, s)
			}
		}
	}
}
