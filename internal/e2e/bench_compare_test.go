package e2e_test

import (
	"strconv"
	"testing"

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
	for _, method := range []string{"sam", "pam", "ratio", "compare"} {
		b.Run(method, func(b *testing.B) {
			reference.Against(b, samr, func() { h.rows(h.run(e, method, params{"baseline": "sensitive"}), "loci") })
			if target, ok := map[string]float64{"sam": 30, "compare": 1}[method]; ok {
				reference.Target(b, "x-faster", target)
			}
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
