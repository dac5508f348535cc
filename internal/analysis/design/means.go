package design

import (
	"context"

	"dmh/internal/parallel"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// Pool turns a column for each of [Design.Samples] into a column for each unit: each row's mean
// over the unit's samples that have a value, or NaN. A unit of one sample shares its column.
func (d Design) Pool(columns [][]float64) [][]float64 {
	pooled := make([][]float64, len(d.Units))
	for i, unit := range d.Units {
		pooled[i] = stats.RowMeans(table.Pick(columns, unit.Samples))
	}
	return pooled
}

// GroupMeans turns a column for each unit into a column for each of [Design.Groups], likewise.
func (d Design) GroupMeans(ctx context.Context, pooled [][]float64) ([][]float64, error) {
	means := make([][]float64, len(d.Groups))
	err := parallel.Each(ctx, len(d.Groups), func(group int) {
		var members [][]float64
		for i, unit := range d.Units {
			if unit.Group == group {
				members = append(members, pooled[i])
			}
		}
		means[group] = stats.RowMeans(members)
	})
	return means, err
}
