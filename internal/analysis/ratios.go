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

// ScoreFlaggedParam chooses the spots of [Study.Ratios].
var ScoreFlaggedParam = Param{
	Name: "score_flagged", Type: Boolean, Default: false, Advanced: true,
	Description: "Use weak spots like good ones, as the R package MLDA does.",
}

// Ratios returns a column per sample: the mean over its arrays of their normalised log2
// ratios, where positive means methylated and NaN unusable. The columns may share memory
// with the experiment.
func (s *Study) Ratios(ctx context.Context, progress Progress) ([][]float64, error) {
	if s.Params.Text(NormalizationParam) == ByPrintTip && s.Data.Probes.Block == nil {
		return nil, errNoPrintTips
	}
	ratios := make([][]float64, len(s.Samples))
	failures := make([]error, len(s.Samples))
	sampleDone := progress.Ticker(len(s.Samples))
	err := parallel.EachWith(ctx, len(s.Samples), func(n *normalizer, i int) {
		ratios[i], failures[i] = s.sampleRatios(s.Samples[i], n)
		sampleDone()
	})
	if err != nil {
		return nil, err
	}
	return ratios, errors.Join(failures...)
}

func (s *Study) sampleRatios(sample experiment.Sample, n *normalizer) ([]float64, error) {
	arrays := make([][]float64, len(sample.Arrays))
	failures := make([]error, len(sample.Arrays))
	for i, name := range sample.Arrays {
		arrays[i], failures[i] = s.arrayRatios(experiment.ArrayID{Sample: sample.Name, Array: name}, n)
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return stats.RowMeans(arrays), nil
}

// HasValues reports whether a column of ratios has any that is usable.
func HasValues(ratios []float64) bool {
	return slices.ContainsFunc(ratios, func(ratio float64) bool { return !math.IsNaN(ratio) })
}

// ArrayRatios returns one array's normalised log2 ratios, which may share memory with the experiment.
func (s *Study) ArrayRatios(id experiment.ArrayID) ([]float64, error) {
	return s.arrayRatios(id, new(normalizer))
}

func (s *Study) arrayRatios(id experiment.ArrayID, n *normalizer) ([]float64, error) {
	spots := s.Spots(id)
	ratios, err := n.normalize(s.Params.Text(NormalizationParam), s.Data, spots, s.MeasuredRatios(spots))
	if err != nil {
		return nil, fmt.Errorf("array %s %w", id, err)
	}
	return ratios, nil
}

// MeasuredRatios returns the log2 ratios of the spots that the job uses, before normalisation.
func (s *Study) MeasuredRatios(spots experiment.Spots) []float64 {
	worst := experiment.Good
	if s.Params.Bool(ScoreFlaggedParam) {
		worst = experiment.Weak
	}
	return spots.Ratios(s.Data.Kind, worst)
}

// RatiosProse says how [Study.Ratios] were made.
func (s *Study) RatiosProse() string {
	normalised := "Log2 ratios were not normalised"
	switch s.Params.Text(NormalizationParam) {
	case ByLoess:
		normalised = "Each array's log2 ratios were normalised by loess on intensity"
	case ByPrintTip:
		normalised = "Each array's log2 ratios were normalised by loess on intensity within each print-tip block"
	case ByMedian:
		normalised = "Each array's log2 ratios were centred on their median"
	case ByControls:
		normalised = "Each array's log2 ratios were centred on the median of its unmethylated controls"
	}
	if len(s.ArrayIDs()) > len(s.Samples) {
		return normalised + ", and were averaged over each sample's arrays."
	}
	return normalised + "."
}
