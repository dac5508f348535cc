package e2e_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/simulate"
	"dmh/internal/testing/methodtest"
	"dmh/internal/testing/reference"
)

// storeFullSize uploads about 244,000 probes × 40 samples, and times an R script on their ratios.
func (h *harness) storeFullSize(b *testing.B, missing float64, script string) (*api.Experiment, time.Duration) {
	b.Helper()
	simulation, err := simulate.Islands{Seed: 14, Islands: 28_200, Samples: 40, Differential: 0.02, Missing: missing}.Simulate()
	require.NoError(b, err)
	ratios := methodtest.Matrix(methodtest.RatiosOf(b, simulation.Experiment))
	r := reference.TimeR(b, script, reference.SaveTSV(b, ratios))
	return h.store(simulation.Experiment), r
}

func targetMemory(b *testing.B, e *api.Experiment) {
	b.Helper()
	reference.Target(b, "peak-MB", 3*8*float64(e.ProbeCount*len(e.Samples))/1e6+100)
}

// BenchmarkLinearBesideR times a job with its defaults, weights included, from posting it to
// holding all its loci. limma's time is that of lmFit and eBayes alone.
func BenchmarkLinearBesideR(b *testing.B) {
	for _, c := range []struct {
		name            string
		missing, target float64
	}{{"complete", 0, 3}, {"missing", 0.01, 25}} {
		b.Run(c.name, func(b *testing.B) {
			h := start(b)
			e, r := h.storeFullSize(b, c.missing, "linear")
			reference.Against(b, r, func() {
				job := h.run(e, "linear", params{"baseline": simulate.Baseline})
				require.NotEmpty(b, h.tsv(job, "loci"))
			})
			reference.Target(b, "x-faster", c.target)
			targetMemory(b, e)
		})
	}
}

// BenchmarkOverviewBesideR times a job, which also stores the whole matrix of ratios, from
// posting it to holding its components.
func BenchmarkOverviewBesideR(b *testing.B) {
	h := start(b)
	e, r := h.storeFullSize(b, 0, "prcomp")
	reference.Against(b, r, func() {
		require.Len(b, h.rows(h.run(e, "overview", nil), "components"), len(e.Samples))
	})
	reference.Target(b, "x-faster", 2)
	targetMemory(b, e)
}
