package discriminant

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/stats"
	"dmh/internal/table"
)

func meansUnder(scores [][]Score, labels twoclass.Labels) Comparison {
	baseline, cases := labels.Split()
	return classMeans(len(scores[0]), table.Pick(scores, baseline), table.Pick(scores, cases))
}

// definedQValues follows the definition, with no shortcut.
func definedQValues(c Comparison, scores [][]Score, truth twoclass.Labels, wrong []twoclass.Labels) []float64 {
	strength := func(c Comparison, i int) float64 { return math.Abs(c.CaseMeans[i] - c.BaselineMeans[i]) }
	asStrong := func(labels twoclass.Labels, bar float64) (n float64) {
		relabelled := meansUnder(scores, labels)
		for i := range relabelled.Probes {
			n += float64(stats.Indicator(strength(relabelled, i) >= bar-1e-9))
		}
		return n
	}
	qValues := slices.Repeat([]float64{1}, len(c.Loci))
	for _, weaker := range c.Loci {
		var byChance []float64
		for _, labels := range wrong {
			byChance = append(byChance, asStrong(labels, strength(c, weaker)))
		}
		share := min(stat.Mean(byChance, nil), stats.Median(byChance)+1) / asStrong(truth, strength(c, weaker))
		for i, locus := range c.Loci {
			if strength(c, locus) >= strength(c, weaker)-1e-9 {
				qValues[i] = min(qValues[i], share)
			}
		}
	}
	return qValues
}

func TestQValuesFollowTheirDefinition(t *testing.T) {
	levels := []Score{-10000, -10000, -4500, -2000, 0, 1, 2000, 4500, 10000, NoScore}
	informative := 0
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 17))
		truth := slices.Concat(make(twoclass.Labels, 2+random.IntN(3)), slices.Repeat(twoclass.Labels{true}, 2+random.IntN(4)))
		scores := make([][]Score, len(truth))
		for sample, isCase := range truth {
			for probe := range 200 {
				score := levels[random.IntN(len(levels))]
				if probe < 15 && random.IntN(8) > 0 {
					score = Score(20000*stats.Indicator(isCase) - 10000)
				}
				scores[sample] = append(scores[sample], score)
			}
		}
		c := meansUnder(scores, truth)
		for i := range c.Probes {
			if math.Abs(c.CaseMeans[i]-c.BaselineMeans[i]) > 1.2 {
				c.Loci = append(c.Loci, i)
			}
		}

		labellings := truth.Labellings(nil, 1000, 1)
		got, err := c.QValues(t.Context(), scores, truth, labellings.WrongSplits())
		require.NoError(t, err)
		require.InDeltaSlice(t, definedQValues(c, scores, truth, labellings.Wrong()), got, 1e-12, "seed %d", seed)
		informative += stats.Indicator(slices.Min(got) < 0.5)
	}
	require.Greater(t, informative, 20)
}
