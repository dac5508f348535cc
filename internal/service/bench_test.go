package service_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/reference"
)

// BenchmarkMLDAThroughHTTP times a job from posting it to holding its loci, with
// the Go client, against a PostgreSQL with its default, durable settings.
func BenchmarkMLDAThroughHTTP(b *testing.B) {
	for _, input := range reference.MLDAInputs() {
		b.Run(input.Name, func(b *testing.B) {
			e := input.Load(b)
			h := start(b)
			stored := h.store(e)

			b.ReportAllocs()
			reference.AgainstSorting(b, e, func() {
				require.NotEmpty(b, h.rows(h.mlda(stored, params{"baseline": "sensitive"}), "loci"))
			})
		})
	}
}

// BenchmarkResultTable times the ways to read the largest table of a job.
func BenchmarkResultTable(b *testing.B) {
	for _, input := range reference.MLDAInputs()[1:3] {
		e := input.Load(b)
		h := start(b)
		link := h.mlda(h.store(e), params{"baseline": "sensitive"}).Tables["likelihood_ratios"]
		for _, read := range [][2]string{{"page", "offset=10000"}, {"filtered", "filter=S01.1>50"}, {"sorted", "sort=-S01.1"}, {"tsv", "format=" + string(api.TableFormatTSV)}} {
			b.Run(input.Name+"/"+read[0], func(b *testing.B) {
				reference.AgainstSorting(b, e, func() { h.get(link.URL + "?" + read[1]) })
			})
		}
	}
}
