package quantile_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/testing/methodtest"
)

// furtherDesign has islands for both lists. It may distort the simulation in a way that the
// simulator knows nothing of.
type furtherDesign struct {
	name    string
	design  simulate.Islands
	distort func(e *experiment.Experiment, random *rand.Rand)
	params  methodtest.Params

	// lociMiss marks a design whose false loci are known to exceed the bound. They are only reported.
	lociMiss bool
}

// unseenDesigns were written after the method was fixed. Whoever changes the method moves them
// to seenDesigns, and writes new ones.
var unseenDesigns = []furtherDesign{{
	name: "eight-against-twenty-five",
	design: simulate.Islands{
		Islands: 6500, Samples: 33, Cases: 8, Hyper: 0.14, Hypo: 0.05, CaseOnly: 0.05, CaseShare: 0.6, NoiseDF: 3.6, Missing: 0.1,
		Artefacts: simulate.Artefacts{Bias: 0.17, BiasDF: 3.5, CaseNoise: 1.3},
	},
}, {
	name: "fifty-with-segments",
	design: simulate.Islands{
		Islands: 5000, Samples: 50, Probes: 6, Hyper: 0.07, Hypo: 0.02, CaseOnly: 0.03, CaseShare: 0.4, NoiseDF: 10,
		Chance: simulate.Uniform{Low: 0.06, Width: 0.3}, Shift: simulate.Uniform{Low: 0.5, Width: 1},
		Artefacts: simulate.Artefacts{Segments: 120, Neighbours: 0.3},
	},
}, {
	name: "nine-samples",
	design: simulate.Islands{
		Islands: 15_000, Samples: 9, Probes: 10, Hyper: 0.03, Hypo: 0.13, Differential: 0.06, Missing: 0.18,
		Artefacts: simulate.Artefacts{Bias: 0.1, ProbeNoise: 0.3},
	},
	params: methodtest.Params{"tau": 0.15},
}, {
	name: "twenty-four-pairs",
	design: simulate.Islands{
		Islands: 2000, Samples: 48, Hyper: 0.2, Hypo: 0.08, CaseOnly: 0.08, CaseShare: 0.5, Raised: 0.02, NoiseDF: 4.5,
		Artefacts: simulate.Artefacts{Patient: 0.2, Bias: 0.25},
	},
}, {
	name:   "two-humped-bias",
	design: simulate.Islands{Islands: 7000, Samples: 27, Hyper: 0.08, Hypo: 0.04, CaseOnly: 0.04},
	distort: byIsland(func(random *rand.Rand) func() float64 {
		bias := 0.1 * random.NormFloat64()
		if random.Float64() < 0.25 {
			bias += 0.3
		}
		return func() float64 { return bias }
	}),
}, {
	name:     "variation-grows-with-bias",
	lociMiss: true,
	design:   simulate.Islands{Islands: 7000, Samples: 32, Hyper: 0.1, Hypo: 0.04, CaseOnly: 0.05},
	distort: byIsland(func(random *rand.Rand) func() float64 {
		bias := 0.2 * random.NormFloat64()
		return func() float64 { return bias * (1 + 0.3*random.NormFloat64()) }
	}),
}}

// byIsland adds a value to each sample's ratios in each island. For each island, source returns
// what draws those values.
func byIsland(source func(random *rand.Rand) func() float64) func(*experiment.Experiment, *rand.Rand) {
	return func(e *experiment.Experiment, random *rand.Rand) {
		columns := make([][]float64, len(e.Samples))
		for s := range columns {
			columns[s] = ratiosOf(e, s)
		}
		for _, rows := range e.Probes.Islands().Rows {
			draw := source(random)
			for _, column := range columns {
				value := draw()
				for _, row := range rows {
					column[row] += value
				}
			}
		}
	}
}

func TestTrialsOfFurtherDesigns(t *testing.T) {
	if !*fullTrial {
		t.Skip("run with -trial")
	}
	for _, further := range slices.Concat(unseenDesigns, seenDesigns) {
		given := methodtest.Params{"baseline": simulate.Baseline}
		maps.Copy(given, further.params)
		var loci, differential tally
		for _, seed := range trialSeeds() {
			design := further.design
			design.Seed = seed
			simulation := islands(t, design)
			if further.distort != nil {
				further.distort(simulation.Experiment, rand.New(rand.NewPCG(seed, 3)))
			}
			result := methodtest.Succeed(t, "quantile", simulation.Experiment, given)
			loci.addLoci(result, simulation)
			differential.addDifferential(result, simulation)
		}
		t.Run(further.name+"/loci", func(t *testing.T) {
			if further.lociMiss {
				loci.report(t)
				t.Skip("a known limit, which docs/quantile.md states")
			}
			loci.check(t, 0.1, 0.1)
		})
		t.Run(further.name+"/differential", func(t *testing.T) { differential.check(t, 0.1, 0.1) })
	}
}
