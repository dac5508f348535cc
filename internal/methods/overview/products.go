package overview

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/parallel"
)

// blockValues is the number of values, over all samples, that are multiplied at a time: few
// enough to stay in the processor's cache. Blocks of many samples still get minBlockRows.
const (
	blockValues  = 1 << 18
	minBlockRows = 1024
)

// crossProducts returns the dot product of every two columns, as centre gives them: it fills dst
// with the centred values of one column, from a row on. NaN counts as 0.
func crossProducts(ctx context.Context, columns [][]float64, centre func(dst []float64, column, firstRow int)) ([][]float64, error) {
	rows := len(columns[0])
	blockRows := min(max(blockValues/len(columns), minBlockRows), rows)
	block := newMatrix(len(columns), blockRows)
	products := newMatrix(len(columns), len(columns))

	for start := 0; start < rows; start += blockRows {
		length := min(blockRows, rows-start)
		err := parallel.Each(ctx, len(columns), func(i int) {
			centred := block[i][:length]
			centre(centred, i, start)
			for row, value := range centred {
				if math.IsNaN(value) {
					centred[row] = 0
				}
			}
		})
		if err != nil {
			return nil, err
		}
		err = parallel.Each(ctx, len(columns), func(turn int) {
			i := len(columns) - 1 - turn // The longest rows go first, so that the cores end together.
			for j := range i + 1 {
				products[i][j] += floats.Dot(block[i][:length], block[j][:length])
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for i := range products {
		for j := range i {
			products[j][i] = products[i][j]
		}
	}
	return products, nil
}

func newMatrix(rows, columns int) [][]float64 {
	matrix := make([][]float64, rows)
	for row := range matrix {
		matrix[row] = make([]float64, columns)
	}
	return matrix
}
