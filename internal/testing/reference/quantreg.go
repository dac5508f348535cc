package reference

import (
	"slices"
	"testing"
	"time"

	"dmh/internal/experiment"
)

// quantregStride is how many islands each one that quantreg is timed on stands for.
const quantregStride = 10

// TimeQuantreg estimates how long quantreg takes to fit every island of an experiment of log
// ratios, on one core. Since that is minutes, it times every tenth island in the order of their
// sizes, and multiplies by ten. Without R it returns 0.
func TimeQuantreg(b *testing.B, e *experiment.Experiment) time.Duration {
	b.Helper()
	islands := e.Probes.Islands().Rows
	slices.SortStableFunc(islands, func(x, y []int) int { return len(x) - len(y) })
	var rows []int
	for i := quantregStride / 2; i < len(islands); i += quantregStride {
		rows = append(rows, islands[i]...)
	}
	b.Logf("quantreg's time is that of one island in %d, evenly spread over the sizes, times %[1]d", quantregStride)
	return quantregStride * TimeR(b, "quantile", SaveTSV(b, e.Pick(rows).Wide()))
}
