package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/simulate"
)

// BenchmarkReport times what follows a job in dmh run: the report alone, and the whole archive.
// Intensities cost more than log ratios, since the figures have to normalise them again.
func BenchmarkReport(b *testing.B) {
	designs := []struct {
		name, method string
		simulate     func() (simulate.Simulation, error)
	}{
		{"mlda_13056x16", "mlda", simulate.Digestion{Seed: 3, Probes: 13_056, Samples: 16, Loci: 40}.Simulate},
		{"quantile_27800x40", "quantile", simulate.Islands{Seed: 3, Islands: 27_800, Samples: 40, Hyper: 0.1, Differential: 0.03}.Simulate},
		{"quantile_27800x40_intensities", "quantile", simulate.Islands{
			Seed: 3, Islands: 27_800, Samples: 40, Hyper: 0.1, Differential: 0.03, Intensities: true,
		}.Simulate},
	}
	for _, design := range designs {
		b.Run(design.name, func(b *testing.B) {
			simulation, err := design.simulate()
			require.NoError(b, err)
			h := start(b).unchecked()
			job := h.run(h.store(simulation.Experiment), design.method, params{"baseline": simulate.Baseline})
			for _, part := range []struct{ name, path string }{
				{"report", "/report"},
				{"archive", "/archive?compress=false"},
				{"compressed", "/archive"},
			} {
				b.Run(part.name, func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						h.drain(jobPath(job) + part.path)
					}
					b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/job.FinishedAt.Sub(*job.StartedAt).Seconds(), "x-job")
				})
			}
		})
	}
}
