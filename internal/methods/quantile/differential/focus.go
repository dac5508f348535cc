package differential

import (
	"context"
	"math"
	"slices"

	"dmh/internal/stats/linmod"
	"dmh/internal/table"
)

// Focus is what the tested islands show without regard to what is tested.
type Focus struct {
	// Means has a column for each sample, with a mean of each island that favours its varying probes.
	Means [][]float64

	// Varying lists the islands whose samples plainly differ, as indices of those tested.
	Varying []int
}

const (
	// The varying islands are tested apart only if there are enough to estimate their prior variance,
	// and the model has the degrees of freedom for a test to lean little on that.
	minVarying   = 30
	minVaryingDF = 20

	// neutral is the p-value that adds nothing to Cauchy's combination.
	neutral = 0.5
)

func (t tester) canTestVarying(focus Focus) bool {
	df := len(t.offsets) - 1 - len(t.Model.Adjusted) - len(t.Model.Tested)
	return len(focus.Varying) >= minVarying && df >= minVaryingDF
}

// testVarying tests the focused means of the varying islands among themselves, and multiplies
// their p-values by their share of the islands. A true difference is far likelier among them, and
// this weighs the tests accordingly (Genovese et al., Biometrika 2006). The other islands get a
// neutral p-value, and all get NaN if there is no such test.
func (t tester) testVarying(ctx context.Context, focus Focus, islands int) ([]float64, error) {
	if !t.canTestVarying(focus) {
		return slices.Repeat([]float64{math.NaN()}, islands), nil
	}
	columns := make([][]float64, len(focus.Means))
	for s, means := range focus.Means {
		columns[s] = table.Pick(means, focus.Varying)
	}
	result, err := t.test(ctx, columns, linmod.Options{})
	if err != nil {
		return nil, err
	}
	pValues := slices.Repeat([]float64{neutral}, islands)
	share := float64(len(focus.Varying)) / float64(islands)
	for v, k := range focus.Varying {
		pValues[k] = share * result.PValues[v]
	}
	return pValues, nil
}
