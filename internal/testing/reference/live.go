package reference

import (
	"bytes"
	"errors"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FromR runs an R script that prints vectors as [Vectors] reads them. Without R it skips the test:
// values that come from others' data cannot be committed, so such a comparison runs only beside R.
func FromR(tb testing.TB, script string, args ...string) map[string][]float64 {
	tb.Helper()
	var complaints bytes.Buffer
	r := exec.CommandContext(tb.Context(), "Rscript", append([]string{script}, args...)...)
	r.Stderr = &complaints
	output, err := r.Output()
	if errors.Is(err, exec.ErrNotFound) {
		tb.Skip("R is not installed")
	}
	require.NoError(tb, err, complaints.String())
	return Vectors(tb, string(output))
}

// Vectors reads lines that each have a name and then numbers, with NA for NaN.
func Vectors(tb testing.TB, text string) map[string][]float64 {
	tb.Helper()
	vectors := map[string][]float64{}
	for line := range strings.Lines(text) {
		words := strings.Fields(strings.ReplaceAll(line, " NA", " NaN"))
		for _, word := range words[1:] {
			value, err := strconv.ParseFloat(word, 64)
			require.NoError(tb, err)
			vectors[words[0]] = append(vectors[words[0]], value)
		}
	}
	return vectors
}

// LargestGap returns the largest difference between two vectors. It is infinite if a value is
// NaN in only one of them.
func LargestGap(tb testing.TB, want, got []float64) float64 {
	tb.Helper()
	require.NotEmpty(tb, want)
	require.Len(tb, got, len(want))
	largest := 0.0
	for i := range want {
		if math.IsNaN(want[i]) != math.IsNaN(got[i]) {
			return math.Inf(1)
		}
		if !math.IsNaN(want[i]) {
			largest = max(largest, math.Abs(want[i]-got[i]))
		}
	}
	return largest
}
