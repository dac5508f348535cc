package simulate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/experiment"
)

// Artefacts are what real arrays add to methylation. Sizes are in log2, and the
// zero value adds nothing.
type Artefacts struct {
	// Bias scales a t variable with BiasDF degrees of freedom (4 if zero), which an
	// island has alike in every sample, as from its sequence.
	Bias, BiasDF float64

	Neighbours float64 // the correlation of the noise of an island's adjacent probes
	ProbeNoise float64 // the sd of the logarithm of a factor on each probe's noise
	CaseNoise  float64 // a factor on the noise of the case class; 1 if zero

	// Segments is the mean number of islands in a sample's stretch of one copy
	// number. With it, chromosome 8 also gains in all samples, and chromosome 5 loses
	// in the case class.
	Segments float64

	// Batch is the sd of an effect on each island that the samples of the second batch
	// share. Batches alternate, unless they are Confounded: the second then has a
	// quarter of the baseline class and three quarters of the case class.
	Batch      float64
	Confounded bool

	// Patient is the sd of an effect on each island that a patient's two samples share,
	// one in each class.
	Patient float64
}

const (
	biasDF = 4

	segmentShift     = 0.3
	chromosomeShift  = 0.4
	gainedChromosome = 8
	lostChromosome   = 5
)

// distortion is what the artefacts do to one sample.
type distortion struct {
	shifts     []float64 // by island
	noise      float64   // a factor
	probeNoise []float64 // a factor, by probe
}

// artefactSource has random numbers of its own, so that a design with artefacts
// has the same truth and noise as the one without.
type artefactSource struct {
	design  Islands
	islands []island
	random  *rand.Rand

	bias, batch []float64         // by island
	patients    map[int][]float64 // by patient and island
	probeNoise  []float64
}

func newArtefactSource(design Islands, islands []island) *artefactSource {
	a := &artefactSource{design: design, islands: islands, random: rand.New(rand.NewPCG(design.Seed, 2)), patients: map[int][]float64{}}
	student := distuv.StudentsT{Sigma: 1, Nu: cmp.Or(design.BiasDF, biasDF), Src: a.random}
	for _, is := range islands {
		a.bias = append(a.bias, design.Bias*student.Rand())
		for range is.probes {
			a.probeNoise = append(a.probeNoise, math.Exp(design.ProbeNoise*a.random.NormFloat64()))
		}
	}
	a.batch = a.islandEffects(design.Batch)
	return a
}

func (a *artefactSource) islandEffects(sd float64) []float64 {
	effects := make([]float64, len(a.islands))
	for i := range effects {
		effects[i] = sd * a.random.NormFloat64()
	}
	return effects
}

// next returns the distortion of a sample, and notes its batch and patient in its metadata.
func (a *artefactSource) next(index int, sample *experiment.Sample) distortion {
	result := distortion{shifts: slices.Clone(a.bias), noise: 1, probeNoise: a.probeNoise}
	inClass := index
	if sample.Class == Case {
		inClass -= a.design.baselines()
		result.noise = cmp.Or(a.design.CaseNoise, 1)
	}
	metadata := map[string]string{}

	if a.design.Batch > 0 {
		metadata["batch"] = "A"
		if a.inSecondBatch(inClass, sample.Class) {
			metadata["batch"] = "B"
			floats.Add(result.shifts, a.batch)
		}
	}
	if a.design.Patient > 0 {
		metadata["patient"] = fmt.Sprintf("P%02d", inClass+1)
		if a.patients[inClass] == nil {
			a.patients[inClass] = a.islandEffects(a.design.Patient)
		}
		floats.Add(result.shifts, a.patients[inClass])
	}
	if a.design.Segments > 0 {
		floats.Add(result.shifts, a.copyNumber(sample.Class))
	}
	if len(metadata) > 0 {
		sample.Metadata = metadata
	}
	return result
}

func (a *artefactSource) inSecondBatch(inClass int, class string) bool {
	switch {
	case !a.design.Confounded:
		return inClass%2 == 1
	case class == Case:
		return inClass%4 != 0
	default:
		return inClass%4 == 0
	}
}

// copyNumber draws one sample's gains and losses, by island.
func (a *artefactSource) copyNumber(class string) []float64 {
	levels := []float64{-segmentShift, 0, 0, 0, segmentShift}
	shifts := make([]float64, len(a.islands))
	level := 0.0
	for i, is := range a.islands {
		if i == 0 || a.random.Float64() < 1/a.design.Segments {
			level = levels[a.random.IntN(len(levels))]
		}
		shifts[i] = level
		if is.chromosome == gainedChromosome {
			shifts[i] += chromosomeShift
		}
		if is.chromosome == lostChromosome && class == Case {
			shifts[i] -= chromosomeShift
		}
	}
	return shifts
}
