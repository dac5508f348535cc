package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/testing/reference"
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
			reference.Target(b, "sorts", 2)
		})
	}
}
