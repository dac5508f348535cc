package quantile

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/stats"
	"dmh/internal/stats/linmod"
)

// notableShift is the least difference in what was subtracted as copy number, in log2, that the
// findings tell of.
const notableShift = 0.2

// findRemovedDifferences applies the job's test to the copy number that was subtracted, and
// returns the places of the islands at which that differs. The test of the islands cannot see
// such a difference, and it may be methylation of a long stretch.
func (o *outcome) findRemovedDifferences(ctx context.Context, pool func([][]float64) [][]float64) ([]int, error) {
	if !o.isCorrected() {
		return nil, nil
	}
	shifts := make([][]float64, len(o.ratios.Segments))
	for s, segments := range o.ratios.Segments {
		shifts[s] = make([]float64, len(o.fitted))
		hint := 0
		for k, place := range o.fitted {
			shifts[s][k] = segments.Shift(place, &hint)
		}
		if math.IsNaN(o.ratios.Centres[s]) {
			floats.AddConst(math.NaN(), shifts[s])
		}
	}
	model := o.design.Model
	result, err := linmod.Test(ctx, pool(shifts), model, linmod.Options{})
	if err != nil {
		return nil, err
	}

	qValues := stats.QValues(result.PValues)
	ranges := make([]float64, len(model.Tested))
	for t, term := range model.Tested {
		ranges[t] = floats.Max(term) - floats.Min(term)
	}
	var places []int
	for k, place := range o.fitted {
		size := 0.0
		for t, coefficients := range result.Coefficients {
			size = max(size, ranges[t]*math.Abs(coefficients[k]))
		}
		if qValues[k] <= o.fdr() && size >= notableShift {
			places = append(places, place)
		}
	}
	return places, nil
}

// regionsFinding is empty unless what was subtracted as copy number differs.
func (o *outcome) regionsFinding() string {
	places := o.comparison.removed
	if len(places) == 0 {
		return ""
	}
	var chromosomes []string
	for _, place := range places {
		chrom := o.islands.Places.Chrom[o.layout.islands[place]]
		if len(chromosomes) == 0 || chrom != chromosomes[len(chromosomes)-1] {
			chromosomes = append(chromosomes, chrom)
		}
	}
	const finding = "Long stretches of %s also differ %s, at %d of the islands. That was subtracted as copy number, so it is not in the list, " +
		"but methylation of a whole stretch would look the same: see the table copy_number, or set copy_number to false to list it."
	return fmt.Sprintf(finding, nameSome(chromosomes), testPhrase(o.design), len(places))
}
