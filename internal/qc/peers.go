package qc

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// searchLength is enough probes to find an array's nearest neighbour by. The search takes time
// in the square of the number of arrays.
const searchLength = 1500

// peer says how one array relates to the others.
type peer struct {
	array int // an index among all arrays

	// agreement is its correlation with the mean of the other arrays, over this many spots.
	agreement float64
	spots     int

	// nearest is the array of another sample that is most like it, and earlier is that among
	// the samples whose names sort before its own.
	nearest, earlier neighbour

	// noise is the spread of its ratios about the best that the other samples predict.
	noise float64
}

type neighbour struct {
	array       int
	correlation float64 // NaN if there is no such array
}

type peers []peer

// compareWithPeers compares each of some arrays with the rest of them.
func compareWithPeers(ctx context.Context, p profiles, arrays []Array, chosen []int) (peers, error) {
	if len(chosen) < 2 {
		return nil, nil
	}
	chosen = slices.Clone(chosen)
	slices.SortFunc(chosen, func(a, b int) int {
		return cmp.Or(cmp.Compare(arrays[a].Sample, arrays[b].Sample), cmp.Compare(arrays[a].Array, arrays[b].Array))
	})
	c := newComparison(p, arrays, chosen)
	compared := make(peers, len(chosen))
	err := parallel.EachWith(ctx, len(chosen), func(scratch *[]float64, i int) {
		*scratch = slices.Grow((*scratch)[:0], len(c.sums))[:len(c.sums)]
		compared[i] = c.compare(chosen[i], *scratch)
	})
	return compared, err
}

// comparison holds what every array is compared with.
type comparison struct {
	profiles

	arrays       []Array
	chosen       []int       // in the order of their names
	sums, counts []float64   // of each probe's standardised ratios
	sketches     [][]float64 // for each array, a few of those, as a unit vector
}

func newComparison(p profiles, arrays []Array, chosen []int) comparison {
	probes := len(p.byArray[0].ratios)
	c := comparison{
		profiles: p,
		arrays:   arrays,
		chosen:   chosen,
		sums:     make([]float64, probes),
		counts:   make([]float64, probes),
		sketches: make([][]float64, len(arrays)),
	}
	for _, i := range chosen {
		floats.Add(c.sums, p.byArray[i].standardized)
		for row, ratio := range p.byArray[i].ratios {
			c.counts[row] += float64(stats.Indicator(!math.IsNaN(ratio)))
		}
		sketch := evenlySpaced(p.byArray[i].standardized, searchLength)
		c.sketches[i] = floats.ScaleTo(make([]float64, len(sketch)), 1/floats.Norm(sketch, 2), sketch)
	}
	return c
}

func (c comparison) compare(array int, scratch []float64) peer {
	own := c.byArray[array]
	result := peer{array: array}

	others := scratch
	for row, ratio := range own.ratios {
		others[row] = math.NaN()
		if !math.IsNaN(ratio) && c.counts[row] > 1 {
			others[row] = (c.sums[row] - own.standardized[row]) / (c.counts[row] - 1)
			result.spots++
		}
	}
	result.agreement = stats.Correlation(own.ratios, others)
	result.earlier, result.nearest = c.neighbours(array)

	// A sample of a small, distinct class is far from the mean and near its like.
	predictor := others
	if result.nearest.correlation > result.agreement {
		predictor = c.byArray[result.nearest.array].ratios
	}
	result.noise = residualSpread(own.ratios, predictor, scratch)
	return result
}

func (c comparison) neighbours(array int) (earlier, nearest neighbour) {
	sample := c.arrays[array].Sample
	earlier.array = -1
	nearest.array = -1
	best := math.Inf(-1)
	for _, other := range c.chosen {
		if c.arrays[other].Sample == sample {
			earlier.array = nearest.array
			continue
		}
		likeness := floats.Dot(c.sketches[array], c.sketches[other])
		if likeness > best {
			best = likeness
			nearest.array = other
		}
	}
	earlier.correlation = c.correlation(array, earlier.array)
	nearest.correlation = c.correlation(array, nearest.array)
	return earlier, nearest
}

func (c comparison) correlation(array, other int) float64 {
	if other < 0 {
		return math.NaN()
	}
	return stats.Correlation(c.byArray[array].ratios, c.byArray[other].ratios)
}

// residualSpread returns the scaled MAD of y about its least-squares line on x, over the rows
// where neither is NaN. It overwrites scratch, which may be x.
func residualSpread(y, x, scratch []float64) float64 {
	var n, sumX, sumY, sumXX, sumXY float64
	for row := range y {
		if !math.IsNaN(x[row] + y[row]) {
			n++
			sumX += x[row]
			sumY += y[row]
			sumXX += x[row] * x[row]
			sumXY += x[row] * y[row]
		}
	}
	slope := (sumXY - sumX*sumY/n) / (sumXX - sumX*sumX/n)
	residuals := scratch[:0]
	for row := range y {
		residual := y[row] - slope*x[row]
		if !math.IsNaN(residual) {
			residuals = append(residuals, residual)
		}
	}
	_, spread := stats.MedianMAD(residuals)
	return spread
}

// median returns that of a measure over the peers that are not left out, and NaN if fewer than
// two have it.
func (p peers) median(measure func(peer) float64, isLeftOut func(array int) bool) float64 {
	var values []float64
	for _, other := range p {
		value := measure(other)
		if !isLeftOut(other.array) && !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	if len(values) < 2 {
		return math.NaN()
	}
	return stats.Median(values)
}
