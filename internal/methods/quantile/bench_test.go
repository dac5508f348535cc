package quantile_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/simulate"
	"dmh/internal/testing/methodtest"
)

// BenchmarkAnalysis times the method alone on a 244K array, without a server or a database.
func BenchmarkAnalysis(b *testing.B) {
	simulation, err := simulate.Trial(2011).Simulate()
	require.NoError(b, err)
	for _, job := range []struct {
		name   string
		params methodtest.Params
	}{
		{"loci", nil},
		{"differential", methodtest.Params{"baseline": simulate.Baseline}},
	} {
		b.Run(job.name, func(b *testing.B) {
			for b.Loop() {
				_, err := methodtest.Run(b, "quantile", simulation.Experiment, job.params)
				require.NoError(b, err)
			}
		})
	}
}
