package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// rowChunk is as many rows as keep their sums in the nearest cache, while the columns are
// read one after another.
const rowChunk = 512

// RowMeans returns each row's mean over the columns that have a value there, or NaN if none
// has. A lone column is returned as it is, not copied.
func RowMeans(columns [][]float64) []float64 {
	if len(columns) == 1 {
		return columns[0]
	}
	means := make([]float64, len(columns[0]))
	var counts [rowChunk]float64
	for from := 0; from < len(means); from += rowChunk {
		sums := means[from:min(from+rowChunk, len(means))]
		clear(counts[:])
		for _, column := range columns {
			for i, v := range column[from : from+len(sums)] {
				if !math.IsNaN(v) {
					sums[i] += v
					counts[i]++
				}
			}
		}
		floats.Div(sums, counts[:len(sums)])
	}
	return means
}
