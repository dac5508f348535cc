package discriminant

import (
	"math"

	"dmh/internal/experiment"
	"dmh/internal/stats"
)

// Score is a probe's methylation score in units of 0.0001, from −10,000
// (unmethylated on both arrays) to 10,000 (methylated on both).
type Score = int16

// NoScore stands for a probe with a missing or untrusted spot.
const NoScore Score = math.MinInt16

// weights gives the score by the bands of a probe's two likelihood ratios:
// U (≤ the unmethylated cut-off), u, exactly zero, m, M (≥ the methylated one).
var weights = [5][5]Score{
	{-10000, -4500, 0, 0, 0},
	{-4500, -2000, 0, 1, 0},
	{0, 0, 0, 0, 0},
	{0, 1, 0, 2000, 4500},
	{0, 0, 0, 4500, 10000},
}

// score runs step 10.
func score(spots spotPairs, cutoffs Cutoffs, scoreFlagged bool) []Score {
	band := func(ratio float64) int {
		return stats.Indicator(ratio > cutoffs.Unmethylated) + stats.Indicator(ratio >= 0) +
			stats.Indicator(ratio > 0) + stats.Indicator(ratio >= cutoffs.Methylated)
	}
	worstScored := experiment.Good
	if scoreFlagged {
		worstScored = experiment.Weak
	}
	scores := make([]Score, len(spots.ratios[0]))
	for probe := range scores {
		if spots.worse(probe) > worstScored {
			scores[probe] = NoScore
		} else {
			scores[probe] = weights[band(spots.ratios[0][probe])][band(spots.ratios[1][probe])]
		}
	}
	return scores
}
