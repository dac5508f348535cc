package quantile_test

import (
	"maps"
	"math"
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
	name: "four-against-thirteen",
	design: simulate.Islands{
		Islands: 9500, Samples: 17, Cases: 13, Hyper: 0.13, Hypo: 0.06, Differential: 0.07, NoiseDF: 3.5, Missing: 0.12,
		Artefacts: simulate.Artefacts{Bias: 0.22, BiasDF: 3, CaseNoise: 0.7},
	},
}, {
	name: "seventy-rare",
	design: simulate.Islands{
		Islands: 4000, Samples: 70, Probes: 5, Hyper: 0.04, Hypo: 0.01, CaseOnly: 0.04, CaseChance: 0.4, NoiseDF: 8,
		Chance: simulate.Uniform{Low: 0.04, Width: 0.1}, Shift: simulate.Uniform{Low: 0.7, Width: 1.5},
		Artefacts: simulate.Artefacts{Segments: 90},
	},
}, {
	name: "three-pairs",
	design: simulate.Islands{
		Islands: 16_000, Samples: 6, Probes: 12, Hyper: 0.06, Hypo: 0.03, CaseOnly: 0.09, Shift: simulate.Uniform{Low: 0.6, Width: 1},
		Artefacts: simulate.Artefacts{Patient: 0.15, Neighbours: 0.35},
	},
}, {
	name: "half-methylated",
	design: simulate.Islands{
		Islands: 5500, Samples: 25, Hyper: 0.22, Hypo: 0.2, Differential: 0.08, Missing: 0.02,
		Artefacts: simulate.Artefacts{ProbeNoise: 0.35, Batch: 0.15},
	},
	params: methodtest.Params{"tau": 0.1},
}, {
	name: "six-hundred-islands",
	design: simulate.Islands{
		Islands: 600, Samples: 36, Cases: 12, Hyper: 0.14, Hypo: 0.05, CaseOnly: 0.12, Raised: 0.04, NoiseDF: 4, Missing: 0.15,
		Artefacts: simulate.Artefacts{Bias: 0.08, Neighbours: 0.4},
	},
}, {
	name:     "noise-grows-with-ratio",
	lociMiss: true,
	design:   simulate.Islands{Islands: 7500, Samples: 15, Hyper: 0.09, Hypo: 0.05, CaseOnly: 0.06, Artefacts: simulate.Artefacts{Bias: 0.2}},
	distort: func(e *experiment.Experiment, random *rand.Rand) {
		mapRatios(e, func(_, _ int, ratio float64) float64 { return ratio * (1 + 0.4*random.NormFloat64()) })
	},
}, {
	name:   "low-spots-missing",
	design: simulate.Islands{Islands: 7500, Samples: 21, Hyper: 0.09, Hypo: 0.05, CaseOnly: 0.06},
	distort: func(e *experiment.Experiment, random *rand.Rand) {
		mapRatios(e, func(_, _ int, ratio float64) float64 {
			if ratio < -0.3 && random.Float64() < 0.6 {
				return math.NaN()
			}
			return ratio
		})
	},
}}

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
