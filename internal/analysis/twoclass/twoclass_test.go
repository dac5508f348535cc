package twoclass_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/stats"
)

func TestHalfOfMirroredLabellingsStandsForAll(t *testing.T) {
	labels := twoclass.Labels{false, true, true, false, true, false, false, true}
	batches := twoclass.Blocks{{0, 0, 0}, {1, 0, 1}, {2, 0, 2}, {3, 0, 3}, {4, 1, 4}, {5, 1, 5}, {6, 1, 6}, {7, 1, 7}}
	for want, blocks := range map[int]twoclass.Blocks{70: nil, 36: batches} {
		labellings := labels.Labellings(blocks, 1000, 1)
		require.True(t, labellings.Mirrored)
		seen := map[string]bool{}
		for i := range labellings.Count / 2 {
			baseline, cases := labellings.At(i).Split()
			seen[fmt.Sprint(baseline)] = true
			seen[fmt.Sprint(cases)] = true
		}
		assert.Len(t, seen, want)
		assert.Len(t, labellings.Wrong(), want-2)
		assert.Len(t, labellings.WrongSplits(), want/2-1)
	}
}

func TestUnequalClassesAndRandomLabellingsAreNotMirrored(t *testing.T) {
	assert.False(t, twoclass.Labels{false, true, true, false, true}.Labellings(nil, 1000, 1).Mirrored)
	assert.False(t, twoclass.Labels{false, true, true, false, true, false}.Labellings(nil, 10, 1).Mirrored)
}

func TestLabellingsKeepUnitsWholeAndStayWithinStrata(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			labels twoclass.Labels
			blocks twoclass.Blocks
		)
		for unit := range rapid.IntRange(2, 9).Draw(t, "units") {
			block := twoclass.Block{Unit: unit, Stratum: rapid.IntRange(0, 2).Draw(t, "stratum")}
			isCase := rapid.Bool().Draw(t, "case")
			for range rapid.IntRange(1, 2).Draw(t, "samples") {
				labels = append(labels, isCase)
				blocks = append(blocks, block)
			}
		}
		caseUnits := func(labels twoclass.Labels) map[int]int {
			labelOf := map[twoclass.Block]bool{}
			for sample, block := range blocks {
				earlier, seen := labelOf[block]
				require.True(t, !seen || earlier == labels[sample], "a unit was split")
				labelOf[block] = labels[sample]
			}
			counts := map[int]int{}
			for block, isCase := range labelOf {
				counts[block.Stratum] += stats.Indicator(isCase)
			}
			return counts
		}

		most := rapid.SampledFrom([]int{3, 1000}).Draw(t, "most")
		labellings := labels.Labellings(blocks, most, 1)
		seen := map[string]bool{}
		for i := range labellings.Count {
			require.Equal(t, caseUnits(labels), caseUnits(labellings.At(i)))
			seen[fmt.Sprint(labellings.At(i))] = true
		}
		if labellings.Count < most {
			require.Len(t, seen, labellings.Count)
			require.True(t, seen[fmt.Sprint(labels)])
		}
	})
}

func TestUnitsArePooledAndPairsFound(t *testing.T) {
	data := twoclass.Data{
		Columns: [][]float64{{1, 1}, {3, math.NaN()}, {5, 5}, {9, 9}, {6, 6}, {7, 7}},
		Labels:  twoclass.Labels{true, true, false, true, false, true},
		Blocks:  twoclass.Blocks{{0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {2, 1, 1}, {3, 2, 2}, {4, 2, 2}},
	}
	assert.Nil(t, data.Pairs())
	assert.Equal(t, [][]int{{0, 1, 2}, {3}, {4, 5}}, data.Inseparable())

	tested := data.Tested()
	assert.Equal(t, [][]float64{{2, 1}, {5, 5}, {6, 6}, {7, 7}}, tested.Columns, "the sample without a partner is left out")
	assert.Equal(t, []twoclass.Pair{{Baseline: 1, Case: 0}, {Baseline: 2, Case: 3}}, tested.Pairs())
}
