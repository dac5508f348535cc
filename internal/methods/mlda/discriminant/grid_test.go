package discriminant

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
)

func TestLadderCountsExactlyAtItsRungs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		l := newLadder(1+300*random.Float64(), 2+random.IntN(199))
		require.Zero(t, l.passed(0))
		require.Equal(t, l.len(), l.passed(1e300))
		for i := range l.len() {
			require.Equal(t, i, l.passed(math.Nextafter(l.rung(i), 0)))
			require.Equal(t, i, l.passed(l.rung(i)))
			require.Equal(t, i+1, l.passed(math.Nextafter(l.rung(i), math.Inf(1))))
		}
	}
}

// TestRatesEqualThePapersFormulas counts Table 3 afresh for every pair of cut-offs.
func TestRatesEqualThePapersFormulas(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 20 {
		var spots spotPairs
		const probes = 300
		for range probes {
			level := 20 * random.NormFloat64()
			for array := range 2 {
				// Whole numbers fall on the first rungs, and on zero.
				spots.ratios[array] = append(spots.ratios[array], math.Round(level+10*random.NormFloat64()))
				spots.quality[array] = append(spots.quality[array], experiment.Quality(random.IntN(12)/10*(1+array)))
			}
		}
		var work workspace
		work.reserve(probes)
		candidates, err := candidateCutoffs(spots, 2+random.IntN(12), &work)
		require.NoError(t, err)
		require.NotEmpty(t, candidates)

		for _, got := range candidates {
			state := func(ratio float64) int {
				switch {
				case ratio < got.Unmethylated:
					return 0
				case ratio > got.Methylated:
					return 2
				}
				return 1
			}
			var n [3][3]float64
			for probe := range probes {
				if spots.quality[0][probe] == experiment.Good && spots.quality[1][probe] == experiment.Good {
					n[state(spots.ratios[0][probe])][state(spots.ratios[1][probe])]++
				}
			}
			a, b, c, d, f, g, h, i := n[0][0], n[0][1], n[0][2], n[1][0], n[1][2], n[2][0], n[2][1], n[2][2]
			const halfAUnit = 0.0000500001
			require.InDelta(t, c/(c+f+i)+g/(g+h+i), got.IRMethylated, halfAUnit)
			require.InDelta(t, g/(a+d+g)+c/(a+b+c), got.IRUnmethylated, halfAUnit)
			require.InDelta(t, i/(c+f+i)+i/(g+h+i), got.CRMethylated, 1e-12)
			require.InDelta(t, a/(a+b+c)+a/(a+d+g), got.CRUnmethylated, 1e-12)
		}
	}
}

func TestEmptyGridIsRefused(t *testing.T) {
	good := make([]experiment.Quality, 3)
	for name, ratios := range map[string][]float64{"nothing methylated": {-9, -5, -7}, "all under 1": {-9, 0.5, 0.7}} {
		var work workspace
		work.reserve(3)
		_, err := candidateCutoffs(spotPairs{ratios: [2][]float64{ratios, ratios}, quality: [2][]experiment.Quality{good, good}}, 30, &work)
		assert.ErrorContains(t, err, "step 7", name)
	}
}

func TestScoreBands(t *testing.T) {
	const weak, missing = experiment.Weak, experiment.Missing
	spots := spotPairs{
		ratios: [2][]float64{
			{5, 5, 4.9, 1, -1, -3, -3, 9, 0, 9, 9},
			{5, 1, 4.9, -1, -2.9, -1, -3, -1, 9, 9, math.NaN()},
		},
		quality: [2][]experiment.Quality{make([]experiment.Quality, 11), {9: weak, 10: missing}},
	}
	cutoffs := Cutoffs{Unmethylated: -3, Methylated: 5}
	assert.Equal(t, []Score{10000, 4500, 2000, 1, -2000, -4500, -10000, 0, 0, NoScore, NoScore}, score(spots, cutoffs, false))
	assert.Equal(t, []Score{10000, NoScore}, score(spots, cutoffs, true)[9:])
}
