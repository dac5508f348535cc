package simulate

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"dmh/internal/experiment"
	"dmh/internal/stats"
)

// Shares of the probes, and sizes in log2, that resemble the MLDA paper's arrays.
const (
	controlShare    = 0.008
	minControls     = 30
	methylatedShare = 0.12
	partialShare    = 0.70 // methylated on some copies, or cross-hybridising
	hypoShare       = 0.25 // of the planted loci
	weakShare       = 0.007

	digestionLoss = 1.3 // of a fully methylated probe
	spotNoise     = 0.19
	sampleNoise   = 0.12 // of a partly methylated probe's level between samples
)

// Digestion describes a simulated McrBC experiment: two classes of samples,
// each on a pair of arrays.
type Digestion struct {
	Seed    uint64
	Probes  int
	Samples int     // half in each class
	Loci    int     // probes that differ between the classes
	Missing float64 // the share of spots without values
}

// probe is the truth about one probe.
type probe struct {
	brightness float64
	level      [2]float64 // the methylated share of its DNA, by class
}

// Simulate returns the same experiment for the same description.
func (d Digestion) Simulate() (Simulation, error) {
	controls := max(minControls, int(controlShare*float64(d.Probes)))
	switch {
	case d.Samples < 1 || d.Loci < 0:
		return Simulation{}, errors.New("a simulation needs at least one sample, and a number of loci that is not negative")
	case d.Probes < controls+d.Loci:
		return Simulation{}, fmt.Errorf("%d probes are too few for %d controls and %d loci", d.Probes, controls, d.Loci)
	case !(d.Missing >= 0 && d.Missing < 1):
		return Simulation{}, errMissingShare
	}

	random := rand.New(rand.NewPCG(d.Seed, 0))
	e := &experiment.Experiment{
		Design: experiment.Design{Kind: experiment.Digestion, Scale: experiment.Raw},
		Probes: experiment.Probes{Names: make([]string, d.Probes), Control: make([]bool, d.Probes)},
		Arrays: map[experiment.ArrayID]experiment.Array{},
	}
	probes := make([]probe, d.Probes)
	loci := map[string]string{}
	for row, role := range random.Perm(d.Probes) {
		e.Probes.Names[row] = fmt.Sprintf("P%06d", row+1)
		probes[row].brightness = 10.5 + 1.2*random.NormFloat64()
		switch {
		case role < int(hypoShare*float64(d.Loci)):
			probes[row].level = [2]float64{1, 0}
			loci[e.Probes.Names[row]] = "hypo"
		case role < d.Loci:
			probes[row].level = [2]float64{0, 1}
			loci[e.Probes.Names[row]] = "hyper"
		case role < d.Loci+controls:
			e.Probes.Control[row] = true
		default:
			level := commonLevel(random)
			probes[row].level = [2]float64{level, level}
		}
	}
	for i := range d.Samples {
		d.addSample(e, i, probes, random)
	}
	return Simulation{Experiment: e, Unit: experiment.ColumnProbe, Loci: loci}, nil
}

func commonLevel(random *rand.Rand) float64 {
	switch u := random.Float64(); {
	case u < methylatedShare:
		return 1
	case u < methylatedShare+partialShare:
		return 0.8 * random.Float64()
	default:
		return 0
	}
}

func (d Digestion) addSample(e *experiment.Experiment, index int, probes []probe, random *rand.Rand) {
	sample := newSample(index, d.Samples-d.Samples/2, "1", "2")
	class := stats.Indicator(sample.Class == Case)
	e.Samples = append(e.Samples, sample)

	levels := make([]float64, len(probes))
	for row, p := range probes {
		levels[row] = p.level[class]
		if p.level[class] > 0 {
			levels[row] += sampleNoise * random.NormFloat64()
		}
	}
	for _, name := range sample.Arrays {
		e.Arrays[experiment.ArrayID{Sample: sample.Name, Array: name}] = d.hybridise(probes, levels, random)
	}
}

// hybridise makes one array, with a gain, a dye bias and a noise of its own.
func (d Digestion) hybridise(probes []probe, levels []float64, random *rand.Rand) experiment.Array {
	gain := 0.4 * random.NormFloat64()
	bias := 0.3 * random.NormFloat64()
	noise := spotNoise * math.Exp(0.15*random.NormFloat64())

	digested := make([]float64, len(probes))
	undigested := make([]float64, len(probes))
	flags := make([]int8, len(probes))
	for row, p := range probes {
		x := p.brightness + gain + 0.3*random.NormFloat64()
		spread := noise
		if random.Float64() < weakShare {
			flags[row] = experiment.FlagWeak
			spread = 3 * noise
		}
		y := x + bias - digestionLoss*levels[row] + spread*random.NormFloat64()

		// Scanners report whole counts.
		undigested[row] = math.Round(math.Exp2(x))
		digested[row] = math.Round(math.Exp2(y))
		if random.Float64() < d.Missing {
			undigested[row] = math.NaN()
			digested[row] = math.NaN()
		}
	}
	return experiment.Array{
		Values: map[experiment.Field][]float64{experiment.Digested: digested, experiment.Undigested: undigested},
		Flags:  flags,
	}
}
