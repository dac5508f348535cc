// Package differential tests each CpG island for a difference between samples, in the
// whole island or in a part of it.
package differential

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/methods/quantile/centred"
	"dmh/internal/stats"
	"dmh/internal/stats/linmod"
)

// surveyedIslands is the most islands that the samples' weights and offsets are estimated from.
const surveyedIslands = 15_000

// Design says what is tested.
type Design struct {
	// Pool turns a column for each sample into a column for each row of the model.
	Pool  func(columns [][]float64) [][]float64
	Model linmod.Model

	Weighted bool // whether to weigh the model's rows by their estimated precision

	// Cautious takes the weaker of each test with and without weights. That is for samples
	// that share something which the model lacks: weights play down the few that stand apart
	// from their class, and so turn it into a difference between the classes.
	Cautious bool
}

// Result has an entry for each tested island in each slice but the last two. It is NaN where an
// island's values cannot estimate what is tested.
type Result struct {
	// Coefficients and Statistics are those of the islands' means, as in [linmod.Result].
	Coefficients [][]float64
	Statistics   []float64

	// PValues and QValues are of all the views of an island together.
	PValues, QValues []float64

	// Peaks are the rows of the middle probes of the windows with the least p-values, or −1
	// for an island with no window.
	Peaks []int

	FavoursVarying bool // whether the varying islands were also tested apart

	Weights []float64 // of the model's rows; nil unless they were asked for
	Offsets []float64 // what was subtracted from each of those rows
}

// Test applies the moderated linear model to three views of each of some islands: its mean,
// its focused mean, and each of its windows if it is larger than one. The focused means of
// the varying islands are also tested apart, which makes a fourth.
//
// The prior variance of a mean follows the island's size. An island's p-values are joined,
// and adjusted by Benjamini and Hochberg's method. Test overwrites the focused means.
func Test(ctx context.Context, ratios centred.Ratios, islands []int, focus Focus, design Design) (Result, error) {
	t, err := newTester(ctx, ratios, islands, design)
	if err != nil {
		return Result{}, err
	}
	bySize := linmod.Options{VarianceCovariate: make([]float64, len(islands))}
	for k, i := range islands {
		bySize.VarianceCovariate[k] = math.Log(float64(len(ratios.Islands[i])))
	}
	means, err := ratios.Means(ctx, islands)
	if err != nil {
		return Result{}, err
	}
	whole, err := t.test(ctx, means, bySize)
	if err != nil {
		return Result{}, err
	}
	varying, err := t.testVarying(ctx, focus, len(islands))
	if err != nil {
		return Result{}, err
	}
	responding, err := t.test(ctx, focus.Means, bySize)
	if err != nil {
		return Result{}, err
	}
	windows, err := t.testWindows(ctx, ratios, islands)
	if err != nil {
		return Result{}, err
	}

	result := Result{Coefficients: whole.Coefficients, Statistics: whole.Statistics, Weights: t.Model.Weights, Offsets: t.offsets}
	result.FavoursVarying = t.canTestVarying(focus)
	for k, i := range islands {
		p := math.NaN()
		if !math.IsNaN(whole.PValues[k]) {
			p = combine(whole.PValues[k:k+1], responding.PValues[k:k+1], varying[k:k+1], windows[k])
		}
		result.PValues = append(result.PValues, p)
		result.Peaks = append(result.Peaks, peak(ratios.Islands[i], windows[k]))
	}
	result.QValues = stats.QValues(result.PValues)
	return result, nil
}

// tester is a design with the weights and offsets of its model's rows.
type tester struct {
	Design

	offsets []float64
}

func newTester(ctx context.Context, ratios centred.Ratios, islands []int, design Design) (tester, error) {
	t := tester{Design: design}
	means, err := ratios.Means(ctx, centred.Thin(islands, surveyedIslands))
	if err != nil {
		return tester{}, err
	}
	means = design.Pool(means)
	if design.Weighted {
		t.Model.Weights, err = linmod.SampleWeights(ctx, means, design.Model)
		if err != nil {
			return tester{}, err
		}
	}
	first, err := linmod.Test(ctx, means, t.Model, linmod.Options{})
	if err != nil {
		return tester{}, err
	}
	t.offsets = offsets(first.Coefficients, t.Model.Tested)
	return t, nil
}

// test overwrites columns, of which there is one for each sample.
func (t tester) test(ctx context.Context, columns [][]float64, options linmod.Options) (linmod.Result, error) {
	pooled := t.Pool(columns)
	for row, column := range pooled {
		floats.AddConst(-t.offsets[row], column)
	}
	options.Cautious = t.Cautious
	return linmod.Test(ctx, pooled, t.Model, options)
}
