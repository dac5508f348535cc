// Package centred prepares log ratios for the tests on islands. It measures each
// from what is usual for its sample: the array's centre and, if asked, the copy
// number of its region.
package centred

import (
	"context"
	"math"

	"dmh/internal/methods/quantile/regional"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// Ratios are log ratios with what is to be subtracted from them. Each matrix has a
// column for each sample, and NaN where a value is missing.
type Ratios struct {
	Columns [][]float64 // by probe, as they were given
	Islands [][]int     // each island's rows, in their order along it

	Centres []float64   // by sample; NaN if it has no value
	Shifts  [][]float64 // by island: the copy number; nil if that is not corrected

	// Means are each sample's mean in each island, less its centre and shift. Where a
	// probe is missing, the sample is taken to differ from the others as it does on the rest.
	Means [][]float64
}

// New centres each column on its median. With chromosomes, which are runs of
// islands in their order along the genome, it corrects for copy number too.
func New(ctx context.Context, columns [][]float64, islands [][]int, chromosomes []regional.Span) (Ratios, error) {
	r := Ratios{Columns: columns, Islands: islands, Centres: make([]float64, len(columns))}
	err := parallel.EachWith(ctx, len(columns), func(scratch *[]float64, s int) {
		*scratch = stats.AppendPresent((*scratch)[:0], columns[s])
		r.Centres[s] = stats.Median(*scratch)
	})
	if err != nil {
		return Ratios{}, err
	}
	r.Means, err = r.islandMeans(ctx)
	if err != nil || len(chromosomes) == 0 {
		return r, err
	}

	r.Shifts, err = regional.Shifts(ctx, r.Means, chromosomes)
	if err != nil {
		return Ratios{}, err
	}
	for s, shifts := range r.Shifts {
		for i, shift := range shifts {
			r.Means[s][i] -= shift
		}
	}
	return r, nil
}

// Offset returns what is to be subtracted from a sample's ratios in an island.
func (r Ratios) Offset(sample, island int) float64 {
	if r.Shifts == nil {
		return r.Centres[sample]
	}
	return r.Centres[sample] + r.Shifts[sample][island]
}

// Gather copies an island's centred ratios into dst, probe by probe, and returns it.
func (r Ratios) Gather(dst []float64, island int) []float64 {
	rows := r.Islands[island]
	samples := len(r.Columns)
	if size := len(rows) * samples; cap(dst) < size {
		dst = make([]float64, size)
	}
	dst = dst[:len(rows)*samples]
	for s, column := range r.Columns {
		offset := r.Offset(s, island)
		for p, row := range rows {
			dst[p*samples+s] = column[row] - offset
		}
	}
	return dst
}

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

func (r Ratios) islandMeans(ctx context.Context) ([][]float64, error) {
	means := make([][]float64, len(r.Columns))
	err := parallel.Each(ctx, len(r.Columns), func(s int) {
		column := r.Columns[s]
		means[s] = make([]float64, len(r.Islands))
		for i, rows := range r.Islands {
			sum := 0.0
			for _, row := range rows {
				sum += column[row]
			}
			means[s][i] = sum/float64(len(rows)) - r.Centres[s]
		}
	})
	if err != nil {
		return nil, err
	}

	// A missing value has made its sample's mean NaN.
	err = EachIsland(ctx, len(r.Islands), func(g *gapFiller, i int) {
		g.cells = g.cells[:0]
		for s := range means {
			if !math.IsNaN(means[s][i]) {
				continue
			}
			if len(g.cells) == 0 {
				g.load(r, i)
			}
			means[s][i] = g.mean(s)
		}
	})
	return means, err
}

// gapFiller finds the means of the samples that lack some of an island's probes.
type gapFiller struct {
	samples    int
	cells      []float64 // probe by probe
	probeMeans []float64
	level      float64 // the mean of those
}

func (g *gapFiller) load(r Ratios, island int) {
	g.samples = len(r.Columns)
	g.cells = r.Gather(g.cells, island)
	g.probeMeans = g.probeMeans[:0]
	for p := range r.Islands[island] {
		g.probeMeans = append(g.probeMeans, Mean(g.cells[p*g.samples:][:g.samples]))
	}
	g.level = Mean(g.probeMeans)
}

func (g *gapFiller) mean(sample int) float64 {
	var sum, count float64
	for p, probeMean := range g.probeMeans {
		if v := g.cells[p*g.samples+sample]; !math.IsNaN(v) {
			sum += v - probeMean
			count++
		}
	}
	return g.level + sum/count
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

// MeansOf returns a copy of [Ratios.Means] with only some islands.
func (r Ratios) MeansOf(islands []int) [][]float64 {
	columns := make([][]float64, len(r.Means))
	for s, means := range r.Means {
		columns[s] = make([]float64, len(islands))
		for k, i := range islands {
			columns[s][k] = means[i]
		}
	}
	return columns
}

// Thin returns at most limit of some islands, evenly spread among them.
func Thin(islands []int, limit int) []int {
	kept := make([]int, min(limit, len(islands)))
	for k := range kept {
		kept[k] = islands[k*len(islands)/len(kept)]
	}
	return kept
}
