package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis/confounding"
	"dmh/internal/qc"
	"dmh/internal/stats"
)

const (
	// minNoiseRatio is how much noisier one group must be than another to matter. Arrays of
	// equal quality often fall in the order of a few samples' classes by chance.
	minNoiseRatio = 1.2

	// minRangeRatio is the same for the dynamic range. It is low because a tenth more range
	// already makes false loci, and [qc.Range] shows only about two thirds of a stretch.
	minRangeRatio = 1.04

	// Two ranges differ if they are this many standard errors apart.
	rangeErrors = 4

	// A half of the range follows the whole if it gains this much of its share, or falls short of
	// its share by less than this many standard errors.
	halfShare  = 0.6
	halfErrors = 1.5
)

// medians returns each group's median of a measure of the samples, and the groups with the least
// and the greatest. It returns false if a group has no value, or the measure does not separate them.
func (g grouping) medians(values []float64) (medians []float64, least, greatest int, separates bool) {
	medians = make([]float64, len(g.names))
	for group := range medians {
		medians[group] = stats.Median(g.valuesOf(group, values))
	}
	least = slices.Index(medians, slices.Min(medians))
	greatest = slices.Index(medians, slices.Max(medians))
	return medians, least, greatest, least >= 0 && confounding.ByNumbers(values, g.of)
}

// valuesOf returns a group's values that are not NaN.
func (g grouping) valuesOf(group int, values []float64) []float64 {
	var own []float64
	for i, value := range values {
		if g.of[i] == group && !math.IsNaN(value) {
			own = append(own, value)
		}
	}
	return own
}

func (g grouping) noiseWarnings(noise []float64) []string {
	medians, best, worst, separates := g.medians(noise)
	if !separates || medians[worst] < minNoiseRatio*medians[best] {
		return nil
	}
	const message = "array quality separates %s: the samples of %s are noisier than those of %s (a median standard deviation of %.2g " +
		"against %.2g), so a difference found may be one of quality"
	return []string{fmt.Sprintf(message, g.subject, g.names[worst], g.names[best], medians[worst], medians[best])}
}

func (g grouping) rangeWarnings(ranges []qc.Range) []string {
	var wholes, lowers, errs []float64
	for _, r := range ranges {
		wholes = append(wholes, r.Whole())
		lowers = append(lowers, r.Lower)
		errs = append(errs, r.Error)
	}
	medians, narrow, wide, separates := g.medians(wholes)
	if !separates || medians[narrow] <= 0 {
		return nil
	}
	standardError := math.Hypot(errorOfMean(g.valuesOf(narrow, errs)), errorOfMean(g.valuesOf(wide, errs)))
	gain := medians[wide] - medians[narrow]
	ratio := medians[wide] / medians[narrow]
	if ratio < minRangeRatio || gain < rangeErrors*standardError {
		return nil
	}

	// A true change in one direction stretches one half more than the other.
	narrowLower := stats.Median(g.valuesOf(narrow, lowers))
	lowerGain := stats.Median(g.valuesOf(wide, lowers)) - narrowLower
	follows := func(half, halfGain float64) bool {
		share := (ratio - 1) * half
		return halfGain > halfShare*share || share-halfGain < halfErrors*standardError
	}
	if !follows(narrowLower, lowerGain) || !follows(medians[narrow]-narrowLower, gain-lowerGain) {
		return nil
	}
	const message = "array quality separates %s: the ratios of %s span at least %.2f times the range of those of %s, " +
		"so a probe that is high or low in every sample will look like a difference; unless much of the genome truly differs, " +
		"check how they were labelled and scanned, and doubt a locus whose means differ by about that factor"
	return []string{fmt.Sprintf(message, g.subject, g.names[wide], ratio, g.names[narrow])}
}

// errorOfMean returns the standard error of a mean, from those of its terms.
func errorOfMean(errs []float64) float64 {
	return floats.Norm(errs, 2) / float64(len(errs))
}
