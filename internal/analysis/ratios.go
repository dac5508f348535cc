package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
	"dmh/internal/stats"
)

// The ways to normalise an array's log ratios.
const (
	ByLoess         = "loess"
	ByControls      = "controls"
	NoNormalization = "none"
)

// The parameters of [Study.Ratios], besides [BackgroundParam].
var (
	NormalizationParam = Param{
		Name: "normalization", Type: String, Choices: []string{ByLoess, ByControls, NoNormalization},
		Description: "What to subtract from each array's log ratios: limma's loess curve on intensity, the median of the controls, or nothing. " +
			"The default depends on the kind of experiment, and on whether it has controls.",
	}
	ScoreFlaggedParam = Param{
		Name: "score_flagged", Type: Boolean, Default: false, Advanced: true,
		Description: "Use weak spots like good ones, as the R package MLDA does.",
	}
)

// ResolveRatios settles the parameters of [Study.Ratios].
func ResolveRatios(outline experiment.Outline, params Params, defaultNormalization string) error {
	ResolveBackground(outline.Kind, params)
	params.SetDefault(NormalizationParam, defaultNormalization)
	chosen := params.Text(NormalizationParam)
	if chosen == ByLoess && outline.Kind == experiment.Ratios {
		return errors.New("normalization by loess needs intensities, and this experiment has only log ratios")
	}
	if chosen == ByControls && outline.Controls == 0 {
		return errors.New("normalization by controls needs probes that are marked as controls, and this experiment has none")
	}
	return nil
}

// Ratios returns a column per sample: the mean over its arrays of their normalised log2
// ratios, where positive means methylated and NaN unusable. The columns may share memory
// with the experiment.
func (s *Study) Ratios(ctx context.Context, progress Progress) ([][]float64, error) {
	ratios := make([][]float64, len(s.Samples))
	failures := make([]error, len(s.Samples))
	sampleDone := progress.Ticker(len(s.Samples))
	err := parallel.EachWith(ctx, len(s.Samples), func(lowess *stats.Lowess, i int) {
		ratios[i], failures[i] = s.sampleRatios(s.Samples[i], lowess)
		sampleDone()
	})
	if err != nil {
		return nil, err
	}
	return ratios, errors.Join(failures...)
}

func (s *Study) sampleRatios(sample experiment.Sample, lowess *stats.Lowess) ([]float64, error) {
	arrays := make([][]float64, len(sample.Arrays))
	failures := make([]error, len(sample.Arrays))
	for i, name := range sample.Arrays {
		arrays[i], failures[i] = s.arrayRatios(experiment.ArrayID{Sample: sample.Name, Array: name}, lowess)
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return average(arrays), nil
}

func (s *Study) arrayRatios(id experiment.ArrayID, lowess *stats.Lowess) ([]float64, error) {
	spots := s.Spots(id)
	worst := experiment.Good
	if s.Params.Bool(ScoreFlaggedParam) {
		worst = experiment.Weak
	}
	ratios := spots.Ratios(s.Data.Kind, worst)

	switch s.Params.Text(NormalizationParam) {
	case ByLoess:
		lowess.Detrend(spots.Brightness(), ratios)
	case ByControls:
		controls := s.Data.Probes.OfControls(ratios)
		if len(controls) == 0 {
			return nil, fmt.Errorf("array %s has no usable control to be normalised by; leave it out with exclude, or change normalization", id)
		}
		ratios = slices.Clone(ratios)
		floats.AddConst(-stats.Median(controls), ratios)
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

// RatiosProse says how [Study.Ratios] were made.
func (s *Study) RatiosProse() string {
	normalised := "Log2 ratios were not normalised"
	switch s.Params.Text(NormalizationParam) {
	case ByLoess:
		normalised = "Each array's log2 ratios were normalised by loess on intensity"
	case ByControls:
		normalised = "Each array's log2 ratios were centred on the median of its unmethylated controls"
	}
	if len(s.ArrayIDs()) > len(s.Samples) {
		return normalised + ", and were averaged over each sample's arrays."
	}
	return normalised + "."
}
