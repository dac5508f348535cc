package quantile_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/testing/methodtest"
)

// seenDesigns were known while the method could still change, so they prove less than unseenDesigns.
var seenDesigns = []furtherDesign{{
	name: "unequal-classes",
	design: simulate.Islands{
		Islands: 7000, Samples: 23, Cases: 5, Hyper: 0.06, Hypo: 0.06, CaseOnly: 0.04, Missing: 0.08,
		Artefacts: simulate.Artefacts{CaseNoise: 1.8, Bias: 0.1},
	},
}, {
	name: "heavy-tails",
	design: simulate.Islands{
		Islands: 9000, Samples: 16, Hyper: 0.08, Hypo: 0.02, Differential: 0.06, NoiseDF: 2.8, Probes: 4,
		Artefacts: simulate.Artefacts{Bias: 0.25, BiasDF: 2.5, ProbeNoise: 0.3},
	},
}, {
	name: "many-faint",
	design: simulate.Islands{
		Islands: 5000, Samples: 64, Hyper: 0.25, Hypo: 0.1, CaseOnly: 0.1, CaseShare: 0.7, Probes: 11,
		Shift: simulate.Uniform{Low: 0.15, Width: 0.35}, Chance: simulate.Uniform{Low: 0.05, Width: 0.9},
	},
}, {
	name: "few-strong",
	design: simulate.Islands{
		Islands: 20_000, Samples: 8, Hyper: 0.01, Hypo: 0.01, CaseOnly: 0.01, Shift: simulate.Uniform{Low: 1, Width: 2},
		Artefacts: simulate.Artefacts{Neighbours: 0.7, Bias: 0.2},
	},
}, {
	name: "short-segments",
	design: simulate.Islands{
		Islands: 8000, Samples: 18, Hyper: 0.07, Hypo: 0.03, CaseOnly: 0.05, Missing: 0.25,
		Artefacts: simulate.Artefacts{Segments: 40, Neighbours: 0.3},
	},
}, {
	name: "small-array-loss",
	design: simulate.Islands{
		Islands: 900, Samples: 30, Hyper: 0.15, Hypo: 0.08, CaseOnly: 0.08, Intensities: true,
		Artefacts: simulate.Artefacts{Bias: 0.12, Batch: 0.3, Confounded: true},
	},
	params: methodtest.Params{"tau": 0.15},
}, {
	name:   "skewed-noise",
	design: simulate.Islands{Islands: 8000, Samples: 24, Hyper: 0.08, Hypo: 0.04, CaseOnly: 0.05},
	distort: func(e *experiment.Experiment, random *rand.Rand) {
		mapRatios(e, func(_, _ int, ratio float64) float64 { return ratio + 0.3*(random.ExpFloat64()-1) })
	},
}, {
	name:   "dust",
	design: simulate.Islands{Islands: 8000, Samples: 14, Hyper: 0.08, Hypo: 0.04, CaseOnly: 0.05},
	distort: func(e *experiment.Experiment, random *rand.Rand) {
		mapRatios(e, func(_, _ int, ratio float64) float64 {
			if random.Float64() < 0.005 {
				ratio += 3 * random.NormFloat64()
			}
			return math.Round(10*ratio) / 10
		})
	},
}, {
	name: "dynamic-range",
	design: simulate.Islands{
		Islands: 8000, Samples: 20, Hyper: 0.08, Hypo: 0.04, CaseOnly: 0.05, OffsetSD: 0.3,
		Artefacts: simulate.Artefacts{Bias: 0.3},
	},
	distort: func(e *experiment.Experiment, random *rand.Rand) {
		gains := make([]float64, len(e.Samples))
		for s := range gains {
			gains[s] = math.Exp(0.2 * random.NormFloat64())
		}
		mapRatios(e, func(sample, _ int, ratio float64) float64 { return gains[sample] * ratio })
	},
}, {
	name: "three-against-nine",
	design: simulate.Islands{
		Islands: 14_000, Samples: 12, Cases: 3, Hyper: 0.05, Hypo: 0.1, Differential: 0.04, NoiseDF: 4, Missing: 0.03,
		Artefacts: simulate.Artefacts{Bias: 0.18, BiasDF: 6, Segments: 150},
	},
}, {
	name: "large-cohort",
	design: simulate.Islands{
		Islands: 3000, Samples: 110, Cases: 35, Hyper: 0.12, Hypo: 0.05, CaseOnly: 0.06, CaseShare: 0.3, NoiseDF: 12,
		Chance: simulate.Uniform{Low: 0.03, Width: 0.4}, Artefacts: simulate.Artefacts{Bias: 0.1, Batch: 0.12, Neighbours: 0.2},
	},
}, {
	name: "dense-tiling",
	design: simulate.Islands{
		Islands: 2500, Samples: 10, Probes: 28, Hyper: 0.09, Hypo: 0.03, CaseOnly: 0.07, Shift: simulate.Uniform{Low: 0.2, Width: 0.6},
		Artefacts: simulate.Artefacts{Neighbours: 0.6, ProbeNoise: 0.25},
	},
}, {
	name: "sparse-with-gaps",
	design: simulate.Islands{
		Islands: 12_000, Samples: 28, Probes: 3, Hyper: 0.18, Hypo: 0.02, CaseOnly: 0.03, Missing: 0.35, NoiseDF: 3.2,
		Shift: simulate.Uniform{Low: 0.6, Width: 1.2},
	},
}, {
	name: "pairs-with-loss",
	design: simulate.Islands{
		Islands: 6000, Samples: 32, Hyper: 0.04, Hypo: 0.12, Differential: 0.08, Raised: 0.03, Missing: 0.05,
		Artefacts: simulate.Artefacts{Patient: 0.25, CaseNoise: 1.3, Segments: 500, Bias: 0.1},
	},
	params: methodtest.Params{"tau": 0.2},
}, {
	name:   "three-bad-arrays",
	design: simulate.Islands{Islands: 7000, Samples: 18, Hyper: 0.07, Hypo: 0.07, CaseOnly: 0.05},
	distort: func(e *experiment.Experiment, random *rand.Rand) {
		mapRatios(e, func(sample, _ int, ratio float64) float64 {
			if sample >= 15 {
				ratio += 0.8 * random.NormFloat64()
			}
			return ratio
		})
	},
}, {
	name:   "waves",
	design: simulate.Islands{Islands: 7000, Samples: 22, Hyper: 0.1, Hypo: 0.03, CaseOnly: 0.05},
	distort: func(e *experiment.Experiment, random *rand.Rand) {
		for s := range e.Samples {
			period := 300 + 1500*random.Float64() // in probes
			height := 0.15 * random.Float64()
			for row := range ratiosOf(e, s) {
				ratiosOf(e, s)[row] += height * math.Sin(2*math.Pi*float64(row)/period)
			}
		}
	},
}, {
	name:   "cross-hybridising-probes",
	design: simulate.Islands{Islands: 7000, Samples: 26, Hyper: 0.06, Hypo: 0.06, CaseOnly: 0.04},
	distort: func(e *experiment.Experiment, random *rand.Rand) {
		effects := make([]float64, len(e.Probes.Names))
		for row := range effects {
			if random.Float64() < 0.04 {
				effects[row] = random.NormFloat64()
			}
		}
		mapRatios(e, func(_, row int, ratio float64) float64 { return 2 * math.Tanh((ratio+effects[row])/2) })
	},
}, {
	name: "four-against-thirteen",
	design: simulate.Islands{
		Islands: 9500, Samples: 17, Cases: 13, Hyper: 0.13, Hypo: 0.06, Differential: 0.07, NoiseDF: 3.5, Missing: 0.12,
		Artefacts: simulate.Artefacts{Bias: 0.22, BiasDF: 3, CaseNoise: 0.7},
	},
}, {
	name: "seventy-rare",
	design: simulate.Islands{
		Islands: 4000, Samples: 70, Probes: 5, Hyper: 0.04, Hypo: 0.01, CaseOnly: 0.04, CaseShare: 0.4, NoiseDF: 8,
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
	name:   "noise-grows-with-ratio",
	design: simulate.Islands{Islands: 7500, Samples: 15, Hyper: 0.09, Hypo: 0.05, CaseOnly: 0.06, Artefacts: simulate.Artefacts{Bias: 0.2}},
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
}, {
	name:   "skewed-bias",
	design: simulate.Islands{Islands: 4000, Samples: 20, Hyper: 0.1, CaseOnly: 0.04},
	distort: byIsland(func(random *rand.Rand) func() float64 {
		bias := 0.15 * (random.ExpFloat64() - 1)
		return func() float64 { return bias }
	}),
}, {
	name:   "restless-islands",
	design: simulate.Islands{Islands: 4000, Samples: 20, Hyper: 0.1, CaseOnly: 0.04},
	distort: byIsland(func(random *rand.Rand) func() float64 {
		sd := 0.1 * math.Exp(0.6*random.NormFloat64())
		return func() float64 { return sd * random.NormFloat64() }
	}),
}, {
	name:     "wild-samples-in-islands",
	lociMiss: true,
	design:   simulate.Islands{Islands: 4000, Samples: 20, Hyper: 0.1, CaseOnly: 0.04},
	distort: byIsland(func(random *rand.Rand) func() float64 {
		return distuv.StudentsT{Sigma: 0.08, Nu: 3, Src: random}.Rand
	}),
}, {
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
