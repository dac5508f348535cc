package loci

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/methods/quantile/centred"
)

// leastWeight is the least that a probe counts for, beside the best. It gives a mean to
// a sample that lacks the responding probes.
const leastWeight = 1e-3

// FocusedMeans returns a column for each sample, with its mean in each of some islands over
// the probes on which the samples differ: each probe counts by its loading, and is measured
// from its own mean. It is NaN where a sample has no value.
//
// The loadings know nothing of the samples' classes. A test of those on these means is
// therefore as valid as one on plain means (Läuter, Biometrics 1996).
func (c Calls) FocusedMeans(ctx context.Context, islands []int) ([][]float64, error) {
	columns := make([][]float64, len(c.study.weights))
	for s := range columns {
		columns[s] = make([]float64, len(islands))
	}
	type scratch struct {
		island  island
		weights []float64
	}
	err := centred.EachIsland(ctx, len(islands), func(memory *scratch, k int) {
		is := &memory.island
		is.load(c.study, islands[k])
		memory.weights = is.probeWeights(memory.weights, is.findComponent(c.study.unevenness))
		for s, column := range columns {
			var sum, weights float64
			for p, weight := range memory.weights {
				if v := is.cells[p*is.samples+s]; !math.IsNaN(v) {
					sum += weight * (v - is.means[p])
					weights += weight
				}
			}
			column[k] = sum / weights
		}
	})
	return columns, err
}

// probeWeights returns what each probe counts for in a sample's mean: by the component if
// that is to be used, and otherwise the same. It reuses the memory of dst.
func (is *island) probeWeights(dst []float64, useComponent bool) []float64 {
	dst = resize(dst, len(is.means))
	if !useComponent {
		clear(dst)
		floats.AddConst(1, dst)
		return dst
	}
	floats.MulTo(dst, is.loadings, is.scales)
	floats.AddConst(leastWeight*floats.Max(dst), dst)
	return dst
}
