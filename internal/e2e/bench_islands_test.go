package e2e_test

import (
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

// BenchmarkQuantileBesideR times the whole trial design from posting the job to holding
// its loci. With R installed, it first spends some minutes on quantreg.
func BenchmarkQuantileBesideR(b *testing.B) {
	h := start(b)
	e, r := h.storeIslands(b, simulate.Trial(2011), "quantile")
	reference.Against(b, r, func() { require.NotEmpty(b, h.rows(h.run(e, "quantile", nil), "loci")) })
	reference.Target(b, "x-faster", 100)
	reference.Target(b, "peak-MB", 3*8*float64(e.ProbeCount*len(e.Samples))/1e6+100)
}
