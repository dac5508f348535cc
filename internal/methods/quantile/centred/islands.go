package centred

import (
	"context"
	"math"

	"dmh/internal/parallel"
)

// batchSize is how many islands a goroutine takes at once. Neighbours share cache lines.
const batchSize = 64

// EachIsland calls do for every index under count, on all cores. The calls on one
// goroutine share a scratch value.
func EachIsland[Scratch any](ctx context.Context, count int, do func(scratch *Scratch, i int)) error {
	return parallel.EachWith(ctx, (count+batchSize-1)/batchSize, func(scratch *Scratch, batch int) {
		for i := batch * batchSize; i < min((batch+1)*batchSize, count); i++ {
			do(scratch, i)
		}
	})
}

// Thin returns at most limit of some islands, evenly spread among them.
func Thin(islands []int, limit int) []int {
	kept := make([]int, min(limit, len(islands)))
	for k := range kept {
		kept[k] = islands[k*len(islands)/len(kept)]
	}
	return kept
}

// Mean returns the mean of the values that are not NaN, or NaN if there are none.
func Mean(values []float64) float64 {
	var sum, count float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum += v
			count++
		}
	}
	return sum / count
}
