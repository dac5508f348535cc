package table_test

import (
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/table"
)

// BenchmarkExport times decoding and formatting without a database or a network.
func BenchmarkExport(b *testing.B) {
	const rows, columns = 50_000, 40
	random := rand.New(rand.NewPCG(1, 1))
	for name, draw := range map[string]func() float64{
		"one_decimal": func() float64 { return math.Round(10*math.Exp2(11+random.NormFloat64())) / 10 },
		"every_digit": random.NormFloat64,
	} {
		var t table.Table
		for column := range columns {
			t.Columns = append(t.Columns, table.Of(strconv.Itoa(column), make([]struct{}, rows), func(struct{}) float64 { return draw() }))
		}
		s := stored(t)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, s.Export(b.Context(), io.Discard, table.Query{}, table.TSV))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows*columns), "ns/cell")
		})
	}
}
