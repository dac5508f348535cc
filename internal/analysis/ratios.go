package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// The ways to normalise an array's log ratios.
const (
	byLoess         = "loess"
	byControls      = "controls"
	noNormalization = "none"
)

var normalizationParam = Param{
	Name: "normalization", Type: String, Choices: []string{byLoess, byControls, noNormalization},
	Description: "What to subtract from each array's log ratios: limma's loess curve on intensity, the median of the controls, or nothing. " +
		"The default depends on the kind of experiment, and on whether it has controls.",
}

// resolveRatios settles the parameters of sampleRatios.
func resolveRatios(outline experiment.Outline, params Params, normalization string) error {
	resolveBackground(outline.Kind, params)
	params.setDefault(normalizationParam, normalization)
	switch chosen := params.text(normalizationParam); {
	case chosen == byLoess && outline.Kind == experiment.Ratios:
		return errors.New("normalization by loess needs intensities, and this experiment has only log ratios")
	case chosen == byControls && outline.Controls == 0:
		return errors.New("normalization by controls needs probes that are marked as controls, and this experiment has none")
	}
	return nil
}

// sampleRatios returns a column per sample: the mean over its arrays of their
// normalised log2 ratios, where positive means methylated and NaN unusable. The
// columns may share memory with the experiment.
func sampleRatios(ctx context.Context, e *experiment.Experiment, params Params, sampleDone func()) ([][]float64, error) {
	ratios, failures := make([][]float64, len(e.Samples)), make([]error, len(e.Samples))
	err := parallel.EachWith(ctx, len(e.Samples), func(lowess *stats.Lowess, i int) {
		defer sampleDone()
		var arrays [][]float64
		for _, name := range e.Samples[i].Arrays {
			array, err := arrayRatios(e, experiment.ArrayID{Sample: e.Samples[i].Name, Array: name}, params, lowess)
			arrays, failures[i] = append(arrays, array), errors.Join(failures[i], err)
		}
		ratios[i] = average(arrays)
	})
	if err != nil {
		return nil, err
	}
	return ratios, errors.Join(failures...)
}

func arrayRatios(e *experiment.Experiment, id experiment.ArrayID, params Params, lowess *stats.Lowess) ([]float64, error) {
	spots := e.Spots(id, experiment.Correction(params.text(backgroundParam)))
	worst := experiment.Good
	if params.boolean(scoreFlaggedParam) {
		worst = experiment.Weak
	}
	ratios := spots.Ratios(e.Kind, worst)

	switch params.text(normalizationParam) {
	case byLoess:
		lowess.Detrend(spots.Brightness(), ratios)
	case byControls:
		controls := e.Probes.OfControls(ratios)
		if len(controls) == 0 {
			return ratios, fmt.Errorf("array %s has no usable control to be normalised by; leave it out with exclude, or change normalization", id)
		}
		ratios = slices.Clone(ratios)
		centre := stats.Median(controls)
		for row := range ratios {
			ratios[row] -= centre
		}
	}
	return ratios, nil
}

// average returns each row's mean over the columns that have a value.
func average(columns [][]float64) []float64 {
	if len(columns) == 1 {
		return columns[0]
	}
	means := make([]float64, len(columns[0]))
	for row := range means {
		sum, n := 0.0, 0.0
		for _, column := range columns {
			if v := column[row]; !math.IsNaN(v) {
				sum, n = sum+v, n+1
			}
		}
		means[row] = sum / n
	}
	return means
}

// medians returns the median of each column's values, or NaN if it has none.
func medians(ctx context.Context, columns [][]float64) ([]float64, error) {
	centres := make([]float64, len(columns))
	err := parallel.EachWith(ctx, len(columns), func(scratch *[]float64, i int) {
		*scratch = stats.AppendPresent((*scratch)[:0], columns[i])
		centres[i] = stats.Median(*scratch)
	})
	return centres, err
}
