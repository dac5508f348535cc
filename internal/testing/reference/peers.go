package reference

import (
	"bytes"
	"embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/internal/table"
)

//go:embed peers/*.R
var peers embed.FS

// TimeR runs one of the scripts in peers/ on one core, and returns the time that
// it reports. Without R it returns 0.
func TimeR(b *testing.B, script string, args ...string) time.Duration {
	b.Helper()
	source, err := peers.ReadFile("peers/" + script + ".R")
	require.NoError(b, err)
	r := exec.CommandContext(b.Context(), "Rscript", append([]string{"-"}, args...)...)
	r.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
	r.Stdin = bytes.NewReader(source)
	r.Stderr = os.Stderr

	output, err := r.Output()
	if errors.Is(err, exec.ErrNotFound) {
		b.Log("R is not installed, so there is nothing to compare with")
		return 0
	}
	require.NoError(b, err)
	seconds, err := strconv.ParseFloat(string(output), 64)
	require.NoError(b, err)
	return time.Duration(seconds * float64(time.Second))
}

// Against times work, and reports how many times faster it is than R, and the
// peak memory of one more run.
func Against(b *testing.B, r time.Duration, work func()) time.Duration {
	b.Helper()
	var times []time.Duration
	for b.Loop() {
		started := time.Now()
		work()
		times = append(times, time.Since(started))
	}
	b.ReportMetric(median(times).Seconds()*1000, "median-ms")
	if r > 0 {
		b.ReportMetric(r.Seconds(), "R-s")
		b.ReportMetric(float64(r)/float64(median(times)), "x-faster")
	}
	b.ReportMetric(PeakMB(work), "peak-MB")
	return median(times)
}

// Target prints what a metric is to be at least or at most, beside it.
func Target(b *testing.B, metric string, bound float64) {
	b.Helper()
	b.ReportMetric(bound, metric+"-target")
}

// SaveTSV writes a table to a temporary file, and returns its path.
func SaveTSV(tb testing.TB, t table.Table) string {
	tb.Helper()
	file, err := os.Create(filepath.Join(tb.TempDir(), t.Name+".tsv"))
	require.NoError(tb, err)
	require.NoError(tb, errors.Join(t.Write(file, table.TSV), file.Close()))
	return file.Name()
}
