// Package confounding tells whether something other than the class sorts the samples into
// the same groups. No test of the classes can see that: wrong labellings break up both alike.
package confounding

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/stats"
)

const (
	// level is the p-value under which an imbalance is too great to be chance. It is strict,
	// because a sheet may have many columns.
	level = 0.01

	// Numbers set groups of fewer than minGroupSize wholly apart by chance one time in three.
	minGroupSize = 3
)

// ByNumbers reports whether the groups' values do not overlap, or differ by the test of
// Kruskal and Wallis (JASA 1952). groups numbers each value's group from 0. NaN is left out.
func ByNumbers(values []float64, groups []int) bool {
	var present []int
	for i, v := range values {
		if !math.IsNaN(v) {
			present = append(present, i)
		}
	}
	slices.SortFunc(present, func(a, b int) int { return cmp.Compare(values[a], values[b]) })

	sizes := map[int]float64{}
	rankSums := map[int]float64{}
	var rankSquares float64
	n := float64(len(present))
	overlap := false
	for from := 0; from < len(present); {
		to := from + 1
		for to < len(present) && values[present[to]] == values[present[from]] {
			to++
		}
		rank := float64(from+to-1)/2 - (n-1)/2 // the mean rank of ties, from the middle
		for _, i := range present[from:to] {
			overlap = overlap || groups[i] != groups[present[from]]
			sizes[groups[i]]++
			rankSums[groups[i]] += rank
			rankSquares += rank * rank
		}
		from = to
	}
	if len(sizes) < 2 || rankSquares == 0 {
		return false
	}

	var between float64
	smallest := n
	for group, size := range sizes {
		between += rankSums[group] * rankSums[group] / size
		smallest = min(smallest, size)
	}
	runs := 1
	for k := 1; k < len(present); k++ {
		runs += stats.Indicator(groups[present[k]] != groups[present[k-1]])
	}
	isApart := !overlap && runs == len(sizes) && smallest >= minGroupSize
	return isApart || isUnlikely((n-1)*between/rankSquares, len(sizes)-1)
}

// ByCategories reports whether no category has samples of two groups, or Pearson's χ² test
// finds the categories unevenly spread. Both are numbered from 0, and a category of −1 is left
// out. Categories that have fewer than two samples on average are names, and separate nothing.
func ByCategories(categories, groups []int) bool {
	type cell struct{ category, group int }
	cells := map[cell]float64{}
	inCategory := map[int]float64{}
	inGroup := map[int]float64{}
	var n float64
	for i, category := range categories {
		if category >= 0 {
			cells[cell{category, groups[i]}]++
			inCategory[category]++
			inGroup[groups[i]]++
			n++
		}
	}
	if len(inCategory) < 2 || len(inGroup) < 2 || n < 2*float64(len(inCategory)) {
		return false
	}

	// χ² = n (Σ O²/(row × column) − 1), a sum over only the cells that are not empty.
	var sum float64
	for c, observed := range cells {
		sum += observed * observed / (inCategory[c.category] * inGroup[c.group])
	}
	isApart := len(cells) == len(inCategory)
	return isApart || isUnlikely(n*(sum-1), (len(inCategory)-1)*(len(inGroup)-1))
}

// AlongTrend reports whether categories, numbered as for [ByCategories], differ in the numbers
// of a trend, by the rule of [ByNumbers].
func AlongTrend(categories []int, trend []float64) bool {
	var values []float64
	var groups []int
	for i, category := range categories {
		if category >= 0 {
			values = append(values, trend[i])
			groups = append(groups, category)
		}
	}
	return ByNumbers(values, groups)
}

func isUnlikely(chiSquared float64, df int) bool {
	return distuv.ChiSquared{K: float64(df)}.Survival(max(chiSquared, 0)) < level
}
