package qc_test

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/experiment"
	"dmh/internal/simulate"
)

var trialSeeds = flag.Uint64("seeds", 0, "the number of simulations of each design in TestTrials")

// TestTrials prints, for each design of islands, how often the check warns of a clean study and
// how often it names a spoilt array. Run it with -v -seeds 40.
func TestTrials(t *testing.T) {
	if *trialSeeds == 0 {
		t.Skip("it runs only with -seeds")
	}
	random := rand.New(rand.NewPCG(2, 2))
	spoilers := []func(own, other float64) float64{
		func(_, _ float64) float64 { return 0.35 * random.NormFloat64() },
		func(own, _ float64) float64 { return own + 0.85*random.NormFloat64() }, // about three times the noise
		func(_, other float64) float64 { return other + 0.1*random.NormFloat64() },
	}
	for _, name := range simulate.DesignNames() {
		warnings := 0
		named := make([]int, len(spoilers))
		for seed := range *trialSeeds {
			design, err := simulate.Design(name, 1000+seed)
			require.NoError(t, err)
			design.Islands = []int{200, 500, 1200}[seed%3]
			design.Samples = []int{4, 6, 10, 20, 40}[seed%5]
			design.Cases = 0
			simulation, err := design.Simulate()
			require.NoError(t, err)
			faults := marked(t, simulation.Experiment)
			warnings += len(faults)

			for i, spoil := range spoilers {
				e := singleArrays(simulation.Experiment)
				victim := spoilThird(e, spoil)
				marked(t, e)
				if strings.Contains(e.Samples[2].Faults[victim.Array], victim.String()) {
					named[i]++
				}
			}
		}
		t.Logf("%-22s %d warnings in %d clean studies; noise, noisy and copy named in %v", name, warnings, *trialSeeds, named)
	}
}

// spoilThird changes each ratio of the third array, given that of the first.
func spoilThird(e *experiment.Experiment, spoil func(own, other float64) float64) experiment.ArrayID {
	ids := e.ArrayIDs()
	victim := e.Arrays[ids[2]].Values[experiment.LogRatio]
	for row, other := range e.Arrays[ids[0]].Values[experiment.LogRatio] {
		victim[row] = spoil(victim[row], other)
	}
	return ids[2]
}
