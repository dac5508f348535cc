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
	name: "five-against-fourteen",
	design: simulate.Islands{
		Islands: 8500, Samples: 19, Cases: 14, Hyper: 0.11, Hypo: 0.07, Differential: 0.05, NoiseDF: 3, Missing: 0.06,
		Artefacts: simulate.Artefacts{Bias: 0.13, BiasDF: 3, Segments: 70},
	},
}, {
	name: "eighty-samples",
	design: simulate.Islands{
		Islands: 3500, Samples: 80, Probes: 9, Hyper: 0.05, Hypo: 0.09, CaseOnly: 0.05, CaseShare: 0.35, NoiseDF: 7,
		Chance: simulate.Uniform{Low: 0.08, Width: 0.85}, Shift: simulate.Uniform{Low: 0.25, Width: 0.6},
		Artefacts: simulate.Artefacts{Neighbours: 0.25, Batch: 0.1},
	},
	params: methodtest.Params{"tau": 0.25},
}, {
	name: "seven-samples",
	design: simulate.Islands{
		Islands: 18_000, Samples: 7, Probes: 6, Hyper: 0.16, Hypo: 0.02, CaseOnly: 0.06, Raised: 0.05,
		Shift: simulate.Uniform{Low: 0.5, Width: 1.3}, Artefacts: simulate.Artefacts{Bias: 0.2, BiasDF: 8},
	},
}, {
	name: "small-paired-array",
	design: simulate.Islands{
		Islands: 1100, Samples: 26, Hyper: 0.12, Hypo: 0.06, Differential: 0.1, Missing: 0.2, Intensities: true,
		Artefacts: simulate.Artefacts{Patient: 0.3, ProbeNoise: 0.2},
	},
}, {
	name:   "lognormal-bias",
	design: simulate.Islands{Islands: 7000, Samples: 30, Hyper: 0.07, Hypo: 0.03, CaseOnly: 0.04},
	distort: byIsland(func(random *rand.Rand) func() float64 {
		bias := 0.25 * math.Exp(0.6*random.NormFloat64())
		return func() float64 { return bias }
	}),
}, {
	name:   "a-fifth-of-islands-variable",
	design: simulate.Islands{Islands: 7000, Samples: 24, Hyper: 0.09, Hypo: 0.03, CaseOnly: 0.05},
	distort: byIsland(func(random *rand.Rand) func() float64 {
		sd := 0.0
		if random.Float64() < 0.2 {
			sd = 0.2
		}
		return func() float64 { return sd * random.NormFloat64() }
	}),
}, {
	name:   "focal-gains",
	design: simulate.Islands{Islands: 9000, Samples: 16, Hyper: 0.08, Hypo: 0.04, CaseOnly: 0.05},
	distort: func(e *experiment.Experiment, random *rand.Rand) {
		rows := e.Probes.Islands().Rows
		for s := range e.Samples {
			for range 4 {
				start := random.IntN(len(rows) - 100)
				for _, row := range slices.Concat(rows[start : start+10+random.IntN(90)]...) {
					ratiosOf(e, s)[row] += 0.58
				}
			}
		}
	},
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
