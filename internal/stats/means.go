package stats

import "math"

// RowMeans returns each row's mean over the columns that have a value there, or NaN if none
// has. A lone column is returned as it is, not copied.
func RowMeans(columns [][]float64) []float64 {
	if len(columns) == 1 {
		return columns[0]
	}
	means := make([]float64, len(columns[0]))
	for row := range means {
		var sum, n float64
		for _, column := range columns {
			if v := column[row]; !math.IsNaN(v) {
				sum += v
				n++
			}
		}
		means[row] = sum / n
	}
	return means
}
