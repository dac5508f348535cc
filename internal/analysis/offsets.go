package analysis

import (
	"fmt"
	"math"
	"slices"

	"dmh/internal/stats"
	"dmh/internal/table"
)

const (
	// offsetProbes is enough to find a sample's median by.
	offsetProbes = 5000

	// Samples are offset if their medians lie further apart than this share of their ratios'
	// spread, and than this many times what chance gives a median.
	offsetShare  = 0.25
	offsetErrors = 8
)

// OffsetWarnings says so if [Study.Ratios] were not normalised, and plainly need to be. A method
// that compares samples probe by probe would take their offsets for differences in every probe.
func (s *Study) OffsetWarnings(ratios [][]float64) []string {
	if s.Params.Text(NormalizationParam) != NoNormalization {
		return nil
	}
	rows := stats.Subset(s.Data.Probes.Names, offsetProbes)
	var medians, spreads []float64
	fewest := len(rows)
	for _, column := range ratios {
		values := slices.DeleteFunc(table.Pick(column, rows), math.IsNaN)
		if len(values) == 0 {
			continue
		}
		median, spread := stats.MedianMAD(values)
		medians = append(medians, median)
		spreads = append(spreads, spread)
		fewest = min(fewest, len(values))
	}
	if len(medians) < 2 {
		return nil
	}
	low := slices.Min(medians)
	high := slices.Max(medians)
	if high-low <= stats.Median(spreads)*max(offsetShare, offsetErrors/math.Sqrt(float64(fewest))) {
		return nil
	}
	const message = "the log ratios are not normalised: the samples' medians run from %.2f to %.2f, which shifts every probe alike " +
		"and can make or hide loci; unless that shift is what you are measuring, run the job again with normalization median"
	return []string{fmt.Sprintf(message, low, high)}
}
