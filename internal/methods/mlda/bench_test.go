package mlda_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/methods"
	"dmh/internal/testing/reference"
)

// BenchmarkMLDAOnOneCore times the computation, from the experiment in memory to
// its result tables.
func BenchmarkMLDAOnOneCore(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, input := range reference.MLDAInputs() {
		b.Run(input.Name, func(b *testing.B) {
			runtime.GOMAXPROCS(1)
			e := input.Load(b)
			plan, err := methods.Prepare(e.Outline(), "mlda", map[string]any{"baseline": "sensitive"})
			require.NoError(b, err)

			b.ReportAllocs()
			reference.AgainstSorting(b, e, func() {
				_, err := methods.Run(b.Context(), plan, e, func(float64) {})
				require.NoError(b, err)
			})
			reference.Target(b, "sorts", 0.5)
		})
	}
}
