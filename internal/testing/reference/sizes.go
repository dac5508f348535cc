package reference

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/simulate"
)

// Size is a simulated experiment of one paper's kind.
type Size struct {
	Name     string
	Method   string // the paper's
	Simulate func(testing.TB) simulate.Simulation
}

// Sizes returns, for each paper, a tiny experiment, one of its own size, and ones of ten
// times its probes and of ten times its samples. Their seeds are new on each run.
func Sizes() (sizes []Size) {
	add := func(method string, rows, samples int, run func() (simulate.Simulation, error)) {
		sizes = append(sizes, Size{Name: fmt.Sprintf("%s_%dx%d", method, rows, samples), Method: method, Simulate: func(tb testing.TB) simulate.Simulation {
			tb.Helper()
			simulation, err := run()
			require.NoError(tb, err)
			return simulation
		}})
	}
	for _, size := range [][2]int{{1000, 6}, {13_056, 16}, {130_560, 16}, {13_056, 160}} {
		design := simulate.Digestion{Seed: rand.Uint64(), Probes: size[0], Samples: size[1], Loci: size[0] / 100, Missing: 0.01}
		add("mlda", size[0], size[1], design.Simulate)
	}
	for _, size := range [][2]int{{300, 6}, {27_800, 40}, {278_000, 40}, {27_800, 400}} {
		design := simulate.Trial(rand.Uint64())
		design.Islands, design.Samples = size[0], size[1]
		add("quantile", size[0], size[1], design.Simulate)
	}
	return sizes
}
