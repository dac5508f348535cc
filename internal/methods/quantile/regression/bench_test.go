package regression_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/simulate"
	"dmh/internal/testing/reference"
)

func ratiosOf(e *experiment.Experiment) (ratios [][]float64) {
	for _, id := range e.ArrayIDs() {
		ratios = append(ratios, e.Arrays[id].Values[experiment.LogRatio])
	}
	return ratios
}

// BenchmarkFitOnOneCore times fits, standard errors and p-values on a tenth of
// the trial design, beside quantreg on the same islands.
func BenchmarkFitOnOneCore(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	design := simulate.Trial(2011)
	design.Islands /= 10
	simulation, err := design.Simulate()
	require.NoError(b, err)
	e := simulation.Experiment
	ratios := ratiosOf(e)
	islands := e.Probes.Islands().Rows

	reference.Against(b, reference.TimeR(b, "quantile", reference.SaveTSV(b, e.Wide())), func() {
		_, err := regression.FitIslands(b.Context(), ratios, islands, regression.Options{Tau: 8500, MinProbes: 2}, func(int) {})
		require.NoError(b, err)
	})
	reference.Target(b, "x-faster", 100)
}
