// Package reference gives tests and benchmarks the published data and values that
// the project is held to. They belong to others and are not in the repository:
// they are looked for in shared/reference beside it.
package reference

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/ingest"
)

// Format returns one of the real files in shared/formats.
func Format(tb testing.TB, name string) string {
	tb.Helper()
	return string(Raw(tb, filepath.Join("..", "formats", name)))
}

// Raw returns a file as it is stored. If the reference folder is absent it skips
// the test, or fails it when CI is true.
func Raw(tb testing.TB, name string) []byte {
	tb.Helper()
	_, source, _, _ := runtime.Caller(0)
	folder := filepath.Join(filepath.Dir(source), "..", "..", "..", "..", "shared", "reference")
	if _, err := os.Stat(folder); err != nil && os.Getenv("CI") != "true" {
		tb.Skip("no reference data:", err)
	}
	data, err := os.ReadFile(filepath.Join(folder, name))
	require.NoError(tb, err)
	return data
}

// Text returns a file, unpacked.
func Text(tb testing.TB, name string) string {
	tb.Helper()
	data := Raw(tb, name)
	if strings.HasSuffix(name, ".gz") {
		unpacked, err := gzip.NewReader(bytes.NewReader(data))
		require.NoError(tb, err)
		data, err = io.ReadAll(unpacked)
		require.NoError(tb, err)
	}
	return string(data)
}

// A2780 returns the MLDA paper's data: eight cell lines, by Dai, Teodoridis,
// Brown and colleagues (ArrayExpress E-TABM-210).
func A2780(tb testing.TB) *experiment.Experiment {
	tb.Helper()
	upload := ingest.NewUpload(ingest.DefaultLimits())
	_, err := upload.Add(tb.Context(), ingest.Data, "intensities", bytes.NewReader(Raw(tb, "a2780/intensities.tsv.gz")))
	require.NoError(tb, err)
	_, err = upload.Add(tb.Context(), ingest.Samples, "samples", bytes.NewReader(Raw(tb, "a2780/samples.tsv")))
	require.NoError(tb, err)
	read, err := upload.Assemble(tb.Context(), ingest.Options{})
	require.NoError(tb, err)
	return read.Experiment
}
