// Package heavy makes inputs that take far more memory than their size or their rows suggest.
package heavy

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/require"

	"dmh/internal/testing/labfiles"
)

// LargeSheet returns a table of log ratios with few probes, and its sheet, which has 20 further columns.
func LargeSheet(samples int) (table, sheet string) {
	var text strings.Builder
	text.WriteString("sample\tclass")
	for column := range 20 {
		fmt.Fprintf(&text, "\tcharacteristic_%d", column)
	}
	classes := []string{"sensitive", "resistant"}
	for sample := range samples {
		fmt.Fprintf(&text, "\nS%d\t%s", sample, classes[sample%2])
		for column := range 20 {
			fmt.Fprintf(&text, "\tvalue %d", sample*column%97)
		}
	}
	return ratios(30, samples), text.String() + "\n"
}

func ratios(probes, samples int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("probe")
	for sample := range samples {
		fmt.Fprintf(&text, "\tS%d", sample)
	}
	for probe := range probes {
		fmt.Fprintf(&text, "\np%d", probe)
		for range samples {
			fmt.Fprintf(&text, "\t%.3f", random.NormFloat64())
		}
	}
	return text.String() + "\n"
}

// PivotWorkbook returns a small sound workbook, with a pivot cache that unpacks to that many bytes.
func PivotWorkbook(tb testing.TB, cacheBytes int) []byte {
	tb.Helper()
	plain := labfiles.Workbook(tb, ratios(1000, 6))
	source, err := zip.NewReader(strings.NewReader(plain), int64(len(plain)))
	require.NoError(tb, err)

	var packed bytes.Buffer
	workbook := zip.NewWriter(&packed)
	for _, part := range source.File {
		require.NoError(tb, workbook.Copy(part))
	}
	cache, err := workbook.Create("xl/pivotCache/pivotCacheRecords1.xml")
	require.NoError(tb, err)
	random := rand.New(rand.NewPCG(1, 2))
	for written := 0; written < cacheBytes; {
		record := fmt.Sprintf(`<r><n v="%d"/>%s</r>`, random.Int64(), strings.Repeat(`<x v="0"/>`, 40))
		_, err := io.WriteString(cache, record)
		require.NoError(tb, err)
		written += len(record)
	}
	require.NoError(tb, workbook.Close())
	return packed.Bytes()
}

// LongGenes returns a gzipped table of log ratios, with 8 kB in each row's gene, and no two alike.
func LongGenes(tb testing.TB, probes int) []byte {
	tb.Helper()
	var packed bytes.Buffer
	file := gzip.NewWriter(&packed)
	filler := strings.Repeat("ABCDEFG;", 1000)
	row := 0
	for line := range strings.Lines(ratios(probes, 6)) {
		gene := fmt.Sprint(filler, "G", row)
		if row == 0 {
			gene = "gene"
		}
		_, err := fmt.Fprintf(file, "%s\t%s\n", strings.TrimSpace(line), gene)
		require.NoError(tb, err)
		row++
	}
	require.NoError(tb, file.Close())
	return packed.Bytes()
}
