package overview

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	maxComponents = 10

	// leastShare is the share of the variance under which a component is rounding error.
	leastShare = 1e-12
)

// components are the samples' first principal components.
type components struct {
	scores [][]float64 // for each component, of each sample
	shares []float64   // of the variance

	probes   int  // that they come from
	isFilled bool // whether missing values counted as their probe's mean
}

// principalComponents gives what R's prcomp gives for samples as rows, with each probe centred
// and not scaled: the eigenvectors of the samples' cross-products, each times the root of its
// eigenvalue. A component's sign is free, and is chosen to make its largest score positive.
//
// Only the probes with a value in every sample are used, unless those are under half of all, as
// they soon are among many samples. Then a missing value counts as its probe's mean.
func principalComponents(ctx context.Context, columns [][]float64) (components, error) {
	c := components{shares: []float64{}}
	var means []float64
	means, c.probes, c.isFilled = probeMeans(columns)
	products, err := crossProducts(ctx, columns, func(dst []float64, column, first int) {
		floats.SubTo(dst, columns[column][first:first+len(dst)], means[first:first+len(dst)])
	})
	if err != nil {
		return components{}, err
	}

	samples := len(columns)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(samples, slices.Concat(products...)), true) {
		return components{}, errors.New("the principal components cannot be computed from these ratios")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil) // ascending
	total := floats.Sum(values)
	for k := samples - 1; k > 0 && len(c.scores) < maxComponents && values[k] > leastShare*total; k-- {
		scores := mat.Col(nil, k, &vectors)
		floats.Scale(math.Copysign(math.Sqrt(values[k]), floats.Max(scores)+floats.Min(scores)), scores)
		c.scores = append(c.scores, scores)
		c.shares = append(c.shares, values[k]/total)
	}
	return c, nil
}

// probeMeans returns the mean of each probe that is used, and NaN for the others.
func probeMeans(columns [][]float64) (means []float64, used int, isFilled bool) {
	means = make([]float64, len(columns[0]))
	missing := make([]int32, len(means))
	for _, column := range columns {
		for row, value := range column {
			if math.IsNaN(value) {
				missing[row]++
			} else {
				means[row] += value
			}
		}
	}
	complete := 0
	for _, count := range missing {
		if count == 0 {
			complete++
		}
	}
	isFilled = 2*complete < len(means)
	for row, count := range missing {
		present := len(columns) - int(count)
		if count == 0 || isFilled && present > 0 {
			means[row] /= float64(present)
			used++
		} else {
			means[row] = math.NaN()
		}
	}
	return means, used, isFilled
}
