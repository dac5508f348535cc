package differential

import (
	"context"
	"math"
	"slices"

	"dmh/internal/methods/quantile/centred"
	"dmh/internal/stats/linmod"
)

const (
	// Window is the number of adjacent probes in a part of an island.
	Window = 3

	// All the windows together are nearly as large as the experiment, so they are tested for
	// at most this many islands at a time. That is ample to estimate their prior variance.
	batchIslands = 6000
)

// testWindows returns the p-values of each island's windows. One that is no larger than a
// window has none.
func (t tester) testWindows(ctx context.Context, ratios centred.Ratios, islands []int) ([][]float64, error) {
	pValues := make([][]float64, 0, len(islands))
	columns := make([][]float64, len(ratios.Columns))
	batches := (len(islands) + batchIslands - 1) / batchIslands
	for b := range batches {
		batch := islands[b*len(islands)/batches : (b+1)*len(islands)/batches]
		starts, err := fillWindows(ctx, columns, ratios, batch)
		if err != nil {
			return nil, err
		}
		result, err := t.test(ctx, columns, linmod.Options{})
		if err != nil {
			return nil, err
		}
		for k := range batch {
			pValues = append(pValues, result.PValues[starts[k]:starts[k+1]])
		}
	}
	return pValues, nil
}

// fillWindows gives each sample's column its mean in each window of some islands. Those of
// the k-th island run from starts[k] up to starts[k+1].
func fillWindows(ctx context.Context, columns [][]float64, ratios centred.Ratios, islands []int) (starts []int, err error) {
	starts = make([]int, len(islands)+1)
	for k, i := range islands {
		starts[k+1] = starts[k]
		if probes := len(ratios.Islands[i]); probes > Window {
			starts[k+1] += probes - Window + 1
		}
	}
	windows := starts[len(islands)]
	for s := range columns {
		columns[s] = slices.Grow(columns[s][:0], windows)[:windows]
	}

	err = centred.EachIsland(ctx, len(islands), func(is *centred.Island, k int) {
		is.Load(ratios, islands[k])
		is.SubtractProbeMeans()
		for s, column := range columns {
			for first := range starts[k+1] - starts[k] {
				column[starts[k]+first] = is.SampleMean(s, first, first+Window)
			}
		}
	})
	return starts, err
}

// peak returns the row of the middle probe of the window with the least p-value, or −1.
func peak(rows []int, windows []float64) int {
	row := -1
	least := math.Inf(1)
	for first, p := range windows {
		if p < least {
			least = p
			row = rows[first+Window/2]
		}
	}
	return row
}
