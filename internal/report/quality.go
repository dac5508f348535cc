package report

import (
	"context"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/qc"
)

// describedProbes is enough to give a share or a percentile to the digits that are printed. Reading
// all of a large experiment would take longer than the rest of the report.
const describedProbes = 20_000

// Quality describes the arrays that took part.
type Quality struct {
	Arrays []ArrayQuality

	// EstimatedFrom is the number of probes that were examined, or 0 if all were.
	EstimatedFrom int

	// HasPartners says that some sample has several arrays.
	HasPartners bool
}

// ArrayQuality is one row of the table of arrays.
type ArrayQuality struct {
	qc.Array

	Class    string
	WarnedOf bool
}

// Spots is the number that were examined.
func (a ArrayQuality) Spots() int {
	return a.Good + a.Weak + a.Missing
}

func describeArrays(ctx context.Context, results *analysis.Finished) (Quality, error) {
	e, isWhole, err := results.Excerpt(ctx, describedProbes)
	if err != nil {
		return Quality{}, err
	}
	arrays, err := qc.Describe(ctx, e)
	if err != nil {
		return Quality{}, err
	}
	quality := Quality{HasPartners: slices.ContainsFunc(arrays, func(a qc.Array) bool { return !math.IsNaN(a.PartnerCorrelation) })}
	if !isWhole {
		quality.EstimatedFrom = describedProbes
	}
	for _, sample := range results.Samples {
		for _, name := range sample.Arrays {
			next := arrays[len(quality.Arrays)]
			quality.Arrays = append(quality.Arrays, ArrayQuality{Array: next, Class: sample.Class, WarnedOf: sample.Faults[name] != ""})
		}
	}
	return quality, nil
}
