package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/reference"
	"dmh/internal/simulate"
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

// BenchmarkQuantileThroughHTTP times jobs from posting them to holding their
// results. With R installed, it first spends some minutes on quantreg.
func BenchmarkQuantileThroughHTTP(b *testing.B) {
	for _, input := range []struct {
		islands     int
		intensities bool
		script      string
	}{{2780, false, ""}, {27_800, false, "quantile"}, {27_800, true, ""}} {
		design := simulate.Trial(2011)
		design.Islands, design.Intensities = input.islands, input.intensities
		b.Run(fmt.Sprintf("%dx40_intensities_%t", input.islands, input.intensities), func(b *testing.B) {
			h := start(b)
			e, r := h.storeIslands(b, design, input.script)
			b.Run("job", func(b *testing.B) {
				reference.Against(b, r, func() { require.NotEmpty(b, h.rows(h.run(e, "quantile", nil), "loci")) })
			})

			// The paper has 30 methylated genes and 47 housekeeping ones.
			var genes []string
			for i := range 77 {
				genes = append(genes, fmt.Sprintf("GENE%05d", 1+30*i))
			}
			b.Run("sweep", func(b *testing.B) {
				reference.Against(b, 0, func() {
					h.rows(h.run(e, "quantile-sweep", params{"methylated": genes[:30], "unmethylated": genes[30:]}), "evaluation")
				})
			})
		})
	}
}
