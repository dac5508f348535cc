package quantile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/testing/methodtest"
	"dmh/internal/testing/reference"
)

// TestTrialsBesideLimma uses one seed, since R takes seconds to read each simulation.
func TestTrialsBesideLimma(t *testing.T) {
	if !*fullTrial {
		t.Skip("run with -trial")
	}
	differs := func(truth string) bool { return strings.HasPrefix(truth, "case_") }
	for _, design := range []string{"5-against-5", "half", "noisy", "confounded", "paired", "copy-number-half"} {
		simulation := named(t, design, trialSeeds()[0])
		e := simulation.Experiment
		var own tally
		own.addDifferential(methodtest.Succeed(t, "quantile", e, methodtest.Params{"baseline": simulate.Baseline}), simulation)
		t.Logf("%s: dmh has %.1f%% false calls and a recall of %.2f", design, 100*own.falseShares[0], own.right/own.planted)

		names := e.Probes.Islands().Places.Names
		limma := reference.FromR(t, "testdata/limma.R", reference.SaveTSV(t, e.Wide()), reference.SaveTSV(t, experiment.Sheet(e.Samples)))
		for _, recipe := range []string{"means", "simes"} {
			called := analysis.AtMost(limma[recipe], 0.05)
			var c tally
			c.add(countPlanted(simulation, differs), len(called), func(row int) bool { return differs(simulation.Loci[names[called[row]]]) })
			t.Logf("%s: limma by %s has %.1f%% and %.2f", design, recipe, 100*c.falseShares[0], c.right/c.planted)
			assert.Greater(t, own.right, c.right, design)
		}
	}
}
