package overview

import (
	"context"
	"math"
	"slices"

	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// sums are those of some of a column's values, measured from an origin.
type sums struct {
	count, values, squares float64
}

// add passes over NaN.
func (s *sums) add(value float64) {
	if !math.IsNaN(value) {
		s.count++
		s.values += value
		s.squares += value * value
	}
}

func (s sums) less(part sums) sums {
	return sums{count: s.count - part.count, values: s.values - part.values, squares: s.squares - part.squares}
}

// spread returns the sum of squares about the mean.
func (s sums) spread() float64 {
	return s.squares - s.values*s.values/s.count
}

// columnSummary is what a column's correlations need, besides its cross-products.
type columnSummary struct {
	origin  float64 // its first value, from which a constant column measures exactly 0
	total   sums
	missing []int32 // rows
}

func summarize(column []float64) columnSummary {
	var summary columnSummary
	first := slices.IndexFunc(column, func(value float64) bool { return !math.IsNaN(value) })
	if first >= 0 {
		summary.origin = column[first]
	}
	for row, value := range column {
		summary.total.add(value - summary.origin)
		if math.IsNaN(value) {
			summary.missing = append(summary.missing, int32(row))
		}
	}
	return summary
}

// correlations returns Pearson's correlation between every two columns, over the rows where both
// have a value, as R's cor does with pairwise.complete.obs. It is NaN where that is undefined.
//
// Each pair's sums are the columns' totals less the few rows that the other lacks, so missing
// values cost little.
func correlations(ctx context.Context, columns [][]float64) ([][]float64, error) {
	summaries := make([]columnSummary, len(columns))
	err := parallel.Each(ctx, len(columns), func(i int) { summaries[i] = summarize(columns[i]) })
	if err != nil {
		return nil, err
	}
	products, err := crossProducts(ctx, columns, func(dst []float64, column, first int) {
		origin := summaries[column].origin
		for i, value := range columns[column][first : first+len(dst)] {
			dst[i] = value - origin
		}
	})
	if err != nil {
		return nil, err
	}

	// shared[i][j] holds the sums of column i over the rows where column j has a value.
	shared := make([][]sums, len(columns))
	err = parallel.Each(ctx, len(columns), func(i int) {
		for _, other := range summaries {
			var lacking sums
			for _, row := range other.missing {
				lacking.add(columns[i][row] - summaries[i].origin)
			}
			shared[i] = append(shared[i], summaries[i].total.less(lacking))
		}
	})
	if err != nil {
		return nil, err
	}

	result := newMatrix(len(columns), len(columns))
	for i := range result {
		for j := range result {
			result[i][j] = pearson(shared[i][j], shared[j][i], products[i][j])
		}
		if !math.IsNaN(result[i][i]) {
			result[i][i] = 1
		}
	}
	return result, nil
}

func pearson(x, y sums, product float64) float64 {
	if x.count < 2 || x.spread() <= 0 || y.spread() <= 0 {
		return math.NaN()
	}
	r := (product - x.values*y.values/x.count) / math.Sqrt(x.spread()*y.spread())
	return min(max(r, -1), 1)
}

// cluster joins the samples by average linkage on 1 − r. Those without a correlation are as far
// apart as any can be. It returns the order of the tree's leaves.
func cluster(correlations [][]float64) []int {
	const furthest = 2
	distances := newMatrix(len(correlations), len(correlations))
	for i, row := range correlations {
		for j, r := range row {
			distances[i][j] = 1 - r
			if math.IsNaN(r) {
				distances[i][j] = furthest
			}
		}
	}
	merges := stats.AverageLinkage(distances)
	if len(merges) == 0 {
		return []int{0}
	}
	root := merges[len(merges)-1]
	return slices.Concat(root.Left, root.Right)
}
