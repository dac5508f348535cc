package e2e_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/simulate"
	"dmh/internal/testing/reference"
)

// storeIslands uploads a simulation, and times an R script on it if one is named.
func (h *harness) storeIslands(b *testing.B, design simulate.Islands, script string) (*api.Experiment, time.Duration) {
	b.Helper()
	simulation, err := design.Simulate()
	require.NoError(b, err)
	var r time.Duration
	if script != "" {
		r = reference.TimeR(b, script, reference.SaveTSV(b, simulation.Experiment.Wide()))
	}
	return h.store(simulation.Experiment), r
}

// BenchmarkQuantileBesideR times a whole job, from posting it to holding its loci, beside
// quantreg's fits and standard errors alone.
func BenchmarkQuantileBesideR(b *testing.B) {
	for _, size := range []struct{ islands, samples int }{{12_000, 26}, {27_800, 40}} {
		b.Run(fmt.Sprintf("%dx%d", size.islands, size.samples), func(b *testing.B) {
			design := simulate.Trial(2011)
			design.Islands = size.islands
			design.Samples = size.samples
			simulation, err := design.Simulate()
			require.NoError(b, err)
			r := reference.TimeQuantreg(b, simulation.Experiment)
			h := start(b)
			e := h.store(simulation.Experiment)

			reference.Against(b, r, func() { require.NotEmpty(b, h.rows(h.run(e, "quantile", nil), "loci")) })
			reference.Target(b, "x-faster", 150)
			reference.Target(b, "peak-MB", 3*8*float64(e.ProbeCount*len(e.Samples))/1e6+100)
		})
	}
}
