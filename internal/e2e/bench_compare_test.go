package e2e_test

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/internal/simulate"
	"dmh/internal/testing/reference"
)

// BenchmarkComparisonsThroughHTTP times jobs on the MLDA paper's data from posting
// them to holding their loci, beside one run of samr with as many permutations.
func BenchmarkComparisonsThroughHTTP(b *testing.B) {
	const labellings = 70 // of four samples against four
	data := reference.A2780(b)
	samr := reference.TimeR(b, "sam", reference.SaveTSV(b, data.Wide()), strconv.Itoa(labellings))
	h := start(b)
	e := h.store(data)
	targets := map[string]float64{"sam": 40, "compare": 1}
	for _, method := range []string{"sam", "pam", "ratio", "compare"} {
		b.Run(method, func(b *testing.B) {
			reference.Against(b, samr, func() { h.rows(h.run(e, method, params{"baseline": "sensitive"}), "loci") })
			if target, ok := targets[method]; ok {
				reference.Target(b, "x-faster", target)
			}
		})
	}
}

// BenchmarkCompareBySamples sets ten times the MLDA paper's samples beside their own number.
func BenchmarkCompareBySamples(b *testing.B) {
	h := start(b)
	var fewer time.Duration
	for _, samples := range []int{16, 160} {
		simulation, err := simulate.Digestion{Seed: rand.Uint64(), Probes: 13_056, Samples: samples, Loci: 100, Missing: 0.01}.Simulate()
		require.NoError(b, err)
		e := h.store(simulation.Experiment)
		b.Run(strconv.Itoa(samples), func(b *testing.B) {
			took := reference.Against(b, 0, func() { h.rows(h.run(e, "compare", params{"baseline": simulate.Baseline}), "loci") })
			if fewer > 0 {
				b.ReportMetric(float64(took)/float64(fewer), "growth")
				reference.Target(b, "growth", 10)
			}
			fewer = took
		})
	}
}

// BenchmarkSAMAtFullSize runs 1,000 permutations of about 244,000 probes × 40 samples.
func BenchmarkSAMAtFullSize(b *testing.B) {
	h := start(b)
	e, _ := h.storeIslands(b, simulate.Islands{Seed: 5, Islands: 28_200, Samples: 40, Differential: 0.02, Missing: 0.01}, "")
	reference.Against(b, 0, func() { h.rows(h.run(e, "sam", params{"baseline": simulate.Baseline}), "loci") })
	reference.Target(b, "peak-MB", 1000)
}
