package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/experiment"
)

// Sizes in log2, and counts, that resemble a 244K CpG island array.
const (
	medianProbes, probesSpread = 7, 0.65
	minProbes, maxProbes       = 2, 120
	respondingShare            = 0.6 // of a methylated island's probes

	probeEffect  = 0.15
	sampleEffect = 0.08 // of a sample on an island
	cellNoise    = 0.25
	noiseSpread  = 0.2 // of the logarithm of an array's or an island's noise

	probeLength, probeStep, islandStep = 50, 100, 50_000 // in bases
	chromosomes                        = 22
)

// Islands describes a simulated CpG island array, as log ratios with one array a
// sample.
type Islands struct {
	Seed    uint64
	Islands int
	Samples int     // half in each class
	Missing float64 // the share of cells without a value

	// These shares of the islands are methylated more, and less, in some of the
	// samples of both classes.
	Hyper, Hypo float64

	// Differential is the share that is methylated more in every sample of one class.
	Differential float64

	NoiseDF          float64 // of the t distribution of each cell's noise; 5 if zero
	Offset, OffsetSD float64 // of the normal distribution of the arrays' centres
	Intensities      bool    // whether to give test and reference channels, with a dye bias
}

// Trial returns the design that the method's figures are measured on.
func Trial(seed uint64) Islands {
	return Islands{Seed: seed, Islands: 27_800, Samples: 40, Hyper: 0.10, Hypo: 0.04}
}

// Simulate returns the same experiment for the same description. Its truth is
// hyper or hypo, or for a differential island case_hyper or case_hypo.
func (d Islands) Simulate() (Simulation, error) {
	switch {
	case d.Islands < 1 || d.Samples < 1:
		return Simulation{}, errors.New("a simulation needs at least one island and one sample")
	case !(min(d.Hyper, d.Hypo, d.Differential) >= 0 && d.Hyper+d.Hypo+d.Differential <= 1):
		return Simulation{}, errors.New("the shares of methylated islands cannot be negative, or come to more than 1")
	case !(d.Missing >= 0 && d.Missing < 1):
		return Simulation{}, errMissingShare
	}
	random := rand.New(rand.NewPCG(d.Seed, 1))
	e := &experiment.Experiment{
		Design: experiment.Design{Kind: experiment.Ratios, Scale: experiment.Log2},
		Arrays: map[experiment.ArrayID]experiment.Array{},
	}
	islands, truth := make([]island, d.Islands), map[string]string{}
	for i := range islands {
		islands[i] = d.newIsland(random)
		if name := annotate(&e.Probes, i, d.Islands, len(islands[i].probes)); islands[i].truth != "" {
			truth[name] = islands[i].truth
		}
	}
	if d.Intensities {
		e.Kind, e.Scale = experiment.Reference, experiment.Raw
	}
	for i := range d.Samples {
		sample := newSample(i, d.Samples, "1")
		e.Samples = append(e.Samples, sample)
		ratios := d.ratios(islands, len(e.Probes.Names), sample.Class, random)
		values := map[experiment.Field][]float64{experiment.LogRatio: ratios}
		if d.Intensities {
			values = intensities(ratios, random)
		}
		e.Arrays[experiment.ArrayID{Sample: sample.Name, Array: "1"}] = experiment.Array{Values: values}
	}
	return Simulation{Experiment: e, Unit: experiment.ColumnIsland, Loci: truth}, nil
}

// island is the truth about one island.
type island struct {
	truth  string
	shift  float64            // of the responding probes in an affected sample
	chance map[string]float64 // of being affected, by class
	noise  float64
	probes []islandProbe
}

type islandProbe struct {
	effect   float64
	responds bool
}

func (d Islands) newIsland(random *rand.Rand) island {
	size := min(max(math.Round(medianProbes*math.Exp(probesSpread*random.NormFloat64())), minProbes), maxProbes)
	is := island{shift: 0.3 + 0.9*random.Float64(), noise: math.Exp(noiseSpread * random.NormFloat64()), probes: make([]islandProbe, int(size))}
	for p := range is.probes {
		is.probes[p] = islandProbe{effect: probeEffect * random.NormFloat64(), responds: random.Float64() < respondingShare}
	}
	chance := 0.2 + 0.6*random.Float64()
	switch u := random.Float64(); {
	case u < d.Hyper:
		is.truth, is.chance = "hyper", map[string]float64{Baseline: chance, Case: chance}
	case u < d.Hyper+d.Hypo:
		is.truth, is.chance, is.shift = "hypo", map[string]float64{Baseline: chance, Case: chance}, -is.shift
	case u < d.Hyper+d.Hypo+d.Differential/2:
		is.truth, is.chance = "case_hyper", map[string]float64{Case: 1}
	case u < d.Hyper+d.Hypo+d.Differential:
		is.truth, is.chance = "case_hypo", map[string]float64{Baseline: 1}
	}
	return is
}

// annotate adds the probes of one island, and returns its name.
func annotate(p *experiment.Probes, index, islands, size int) string {
	perChromosome := (islands + chromosomes - 1) / chromosomes
	name, gene, chrom := fmt.Sprintf("CGI%05d", index+1), fmt.Sprintf("GENE%05d", index+1), "chr"+strconv.Itoa(index/perChromosome+1)
	for i := range size {
		start := float64((index%perChromosome+1)*islandStep + i*probeStep + 1)
		p.Names, p.Island, p.Gene = append(p.Names, name+"_"+strconv.Itoa(i+1)), append(p.Island, name), append(p.Gene, gene)
		p.Chrom, p.Start, p.End = append(p.Chrom, chrom), append(p.Start, start), append(p.End, start+probeLength-1)
	}
	return name
}

func (d Islands) ratios(islands []island, probes int, class string, random *rand.Rand) []float64 {
	offset := d.Offset + d.OffsetSD*random.NormFloat64()
	noise := distuv.StudentsT{Sigma: cellNoise * math.Exp(noiseSpread*random.NormFloat64()), Nu: cmp.Or(d.NoiseDF, 5), Src: random}
	ratios := make([]float64, 0, probes)
	for _, is := range islands {
		level, affected := offset+sampleEffect*random.NormFloat64(), random.Float64() < is.chance[class]
		for _, p := range is.probes {
			ratio := level + p.effect + is.noise*noise.Rand()
			if affected && p.responds {
				ratio += is.shift
			}
			if random.Float64() < d.Missing {
				ratio = math.NaN()
			}
			// Six decimals keep files short, and ±20 keeps heavy tails within a scanner's range.
			ratios = append(ratios, math.Round(min(max(ratio, -20), 20)*1e6)/1e6)
		}
	}
	return ratios
}

// intensities spreads ratios over two channels, and bends them by brightness.
func intensities(ratios []float64, random *rand.Rand) map[experiment.Field][]float64 {
	test, reference := make([]float64, len(ratios)), make([]float64, len(ratios))
	bias, bend := 0.3*random.NormFloat64(), 0.04*random.NormFloat64()
	for i, ratio := range ratios {
		brightness := 1.2 * random.NormFloat64()
		ratio += bias + bend*brightness*brightness
		test[i], reference[i] = math.Round(math.Exp2(11+brightness+ratio/2)), math.Round(math.Exp2(11+brightness-ratio/2))
	}
	return map[experiment.Field][]float64{experiment.Test: test, experiment.CommonReference: reference}
}
