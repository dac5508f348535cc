package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/experiment"
)

// Sizes in log2, and counts, that resemble a 244K CpG island array.
const (
	medianProbes    = 7
	probesSpread    = 0.65 // of the logarithm of an island's number of probes
	minProbes       = 2
	maxProbes       = 120
	respondingShare = 0.6 // of a methylated island's probes

	probeEffect  = 0.15
	sampleEffect = 0.08 // of a sample on an island
	cellNoise    = 0.25
	noiseDF      = 5
	noiseSpread  = 0.2 // of the logarithm of an array's or an island's noise
	raisedShift  = 2

	probeLength = 50 // in bases, like the two steps
	probeStep   = 100
	islandStep  = 50_000
	chromosomes = 22
)

// Uniform is the uniform distribution from Low to Low + Width.
type Uniform struct {
	Low, Width float64
}

func (u Uniform) draw(random *rand.Rand) float64 {
	return u.Low + u.Width*random.Float64()
}

// Islands describes a simulated CpG island array, as log ratios with one array a
// sample.
type Islands struct {
	Seed    uint64
	Islands int
	Samples int
	Cases   int     // how many of the samples are in the case class; half if zero
	Probes  float64 // in the median island; 7 if zero
	Missing float64 // the share of cells without a value

	// These shares of the islands are methylated more, and less, in some of the
	// samples of both classes.
	Hyper, Hypo float64

	// Differential is the share that is methylated more in every sample of one class.
	Differential float64

	// CaseOnly is the share that is methylated more in the case class alone, in
	// CaseShare of its samples, or in all of them if that is zero.
	CaseOnly, CaseShare float64

	// Raised is the share that is higher by 2 on every probe of every sample.
	Raised float64

	Chance Uniform // that a sample is affected in a hyper or hypo island; 0.2 to 0.8 if zero
	Shift  Uniform // of an affected sample's responding probes; 0.3 to 1.2 if zero

	NoiseDF          float64 // of the t distribution of each cell's noise; 5 if zero
	Offset, OffsetSD float64 // of the normal distribution of the arrays' centres
	Intensities      bool    // whether to give test and reference channels, with a dye bias

	Artefacts
}

// Simulate returns the same experiment for the same description. Its truth is
// hyper or hypo, or for an island that differs between the classes case_hyper or
// case_hypo.
func (d Islands) Simulate() (Simulation, error) {
	if err := d.check(); err != nil {
		return Simulation{}, err
	}
	random := rand.New(rand.NewPCG(d.Seed, 1))
	e := &experiment.Experiment{
		Design: experiment.Design{Kind: experiment.Ratios, Scale: experiment.Log2},
		Arrays: map[experiment.ArrayID]experiment.Array{},
	}
	if d.Intensities {
		e.Kind = experiment.Reference
		e.Scale = experiment.Raw
	}
	simulation := Simulation{Experiment: e, Unit: experiment.ColumnIsland, Loci: map[string]string{}, Affected: map[string][]string{}}

	islands := make([]island, d.Islands)
	for i := range islands {
		islands[i] = d.newIsland(i, random)
		islands[i].annotate(&e.Probes)
		if islands[i].truth != "" {
			simulation.Loci[islands[i].name()] = islands[i].truth
		}
	}

	artefacts := newArtefactSource(d, islands)
	for i := range d.Samples {
		sample := newSample(i, d.baselines(), "1")
		distortion := artefacts.next(i, &sample)
		ratios, affected := d.hybridise(islands, i, sample.Class, distortion, random)
		values := map[experiment.Field][]float64{experiment.LogRatio: ratios}
		if d.Intensities {
			values = intensities(ratios, random)
		}
		e.Samples = append(e.Samples, sample)
		e.Arrays[experiment.ArrayID{Sample: sample.Name, Array: "1"}] = experiment.Array{Values: values}
		for _, name := range affected {
			simulation.Affected[name] = append(simulation.Affected[name], sample.Name)
		}
	}
	return simulation, nil
}

func (d Islands) check() error {
	smallestShare := min(d.Hyper, d.Hypo, d.Differential, d.CaseOnly, d.CaseShare, d.Raised)
	totalShare := d.Hyper + d.Hypo + d.Differential + d.CaseOnly + d.Raised
	switch {
	case d.Islands < 1 || d.Samples < 1:
		return errors.New("a simulation needs at least one island and one sample")
	case d.Cases < 0 || d.Cases > d.Samples:
		return fmt.Errorf("%d of %d samples cannot be in the case class", d.Cases, d.Samples)
	case !(smallestShare >= 0 && max(totalShare, d.CaseShare) <= 1):
		return errors.New("the shares of methylated islands cannot be negative, or come to more than 1")
	case !(d.Missing >= 0 && d.Missing < 1):
		return errMissingShare
	}
	return nil
}

// baselines returns the number of samples in the baseline class, which come first.
func (d Islands) baselines() int {
	return d.Samples - cmp.Or(d.Cases, d.Samples/2)
}

// island is the truth about one island.
type island struct {
	number     int // from 1, along the genome
	chromosome int // from 1
	position   int // from 1, among the islands of its chromosome

	truth  string
	shift  float64            // of the responding probes in an affected sample
	chance map[string]float64 // of being affected, by class
	spared []int              // the samples that are not affected in any case
	noise  float64
	probes []islandProbe
}

type islandProbe struct {
	effect   float64
	responds bool
}

func (d Islands) newIsland(index int, random *rand.Rand) island {
	perChromosome := (d.Islands + chromosomes - 1) / chromosomes
	is := island{number: index + 1, chromosome: index/perChromosome + 1, position: index%perChromosome + 1}

	size := math.Round(cmp.Or(d.Probes, medianProbes) * math.Exp(probesSpread*random.NormFloat64()))
	is.probes = make([]islandProbe, int(min(max(size, minProbes), maxProbes)))
	is.shift = cmp.Or(d.Shift, Uniform{Low: 0.3, Width: 0.9}).draw(random)
	is.noise = math.Exp(noiseSpread * random.NormFloat64())
	for p := range is.probes {
		is.probes[p].effect = probeEffect * random.NormFloat64()
		is.probes[p].responds = random.Float64() < respondingShare
	}
	d.plant(&is, random)
	return is
}

// plant decides whether an island is methylated, and in which classes.
func (d Islands) plant(is *island, random *rand.Rand) {
	chance := cmp.Or(d.Chance, Uniform{Low: 0.2, Width: 0.6}).draw(random)
	lot := random.Float64()
	common := d.Hyper + d.Hypo
	switch {
	case lot < d.Hyper:
		is.truth = "hyper"
		is.chance = map[string]float64{Baseline: chance, Case: chance}
	case lot < common:
		is.truth = "hypo"
		is.chance = map[string]float64{Baseline: chance, Case: chance}
		is.shift = -is.shift
	case lot < common+d.Differential/2:
		is.truth = "case_hyper"
		is.chance = map[string]float64{Case: 1}
	case lot < common+d.Differential:
		is.truth = "case_hypo"
		is.chance = map[string]float64{Baseline: 1}
	case lot < common+d.Differential+d.CaseOnly:
		is.truth = "case_hyper"
		is.chance = map[string]float64{Case: 1}
		is.spared = d.spareCases(random)
	case lot < common+d.Differential+d.CaseOnly+d.Raised:
		is.truth = "hyper"
		is.chance = map[string]float64{Baseline: 1, Case: 1}
		is.shift = raisedShift
		for p := range is.probes {
			is.probes[p].responds = true
		}
	}
}

// spareCases draws the samples of the case class that lie outside CaseShare.
func (d Islands) spareCases(random *rand.Rand) []int {
	if d.CaseShare == 0 {
		return nil
	}
	cases := random.Perm(d.Samples - d.baselines())
	spared := cases[int(math.Round(d.CaseShare*float64(len(cases)))):]
	for i := range spared {
		spared[i] += d.baselines()
	}
	return spared
}

func (is island) name() string {
	return fmt.Sprintf("CGI%05d", is.number)
}

// annotate adds the island's probes.
func (is island) annotate(p *experiment.Probes) {
	name := is.name()
	gene := fmt.Sprintf("GENE%05d", is.number)
	chrom := "chr" + strconv.Itoa(is.chromosome)
	for i := range is.probes {
		start := float64(is.position*islandStep + i*probeStep + 1)
		p.Names = append(p.Names, name+"_"+strconv.Itoa(i+1))
		p.Island = append(p.Island, name)
		p.Gene = append(p.Gene, gene)
		p.Chrom = append(p.Chrom, chrom)
		p.Start = append(p.Start, start)
		p.End = append(p.End, start+probeLength-1)
	}
}

// hybridise returns one sample's ratios, and the names of the islands in which it
// is affected.
func (d Islands) hybridise(
	islands []island, sample int, class string, distortion distortion, random *rand.Rand,
) (ratios []float64, affected []string) {
	offset := d.Offset + d.OffsetSD*random.NormFloat64()
	sigma := cellNoise * math.Exp(noiseSpread*random.NormFloat64()) * distortion.noise
	student := distuv.StudentsT{Sigma: sigma, Nu: cmp.Or(d.NoiseDF, noiseDF), Src: random}
	innovation := math.Sqrt(1 - d.Neighbours*d.Neighbours)

	ratios = make([]float64, 0, len(distortion.probeNoise))
	for i, is := range islands {
		level := offset + sampleEffect*random.NormFloat64() + distortion.shifts[i]
		isAffected := random.Float64() < is.chance[class] && !slices.Contains(is.spared, sample)
		if isAffected {
			affected = append(affected, is.name())
		}
		noise := 0.0
		for p, probe := range is.probes {
			if p == 0 {
				noise = student.Rand()
			} else {
				noise = d.Neighbours*noise + innovation*student.Rand()
			}
			ratio := level + probe.effect + is.noise*noise*distortion.probeNoise[len(ratios)]
			if isAffected && probe.responds {
				ratio += is.shift
			}
			if random.Float64() < d.Missing {
				ratio = math.NaN()
			}
			// Six decimals keep files short, and ±20 keeps heavy tails within a scanner's range.
			ratios = append(ratios, math.Round(min(max(ratio, -20), 20)*1e6)/1e6)
		}
	}
	return ratios, affected
}

// intensities spreads ratios over two channels, and bends them by brightness.
func intensities(ratios []float64, random *rand.Rand) map[experiment.Field][]float64 {
	test := make([]float64, len(ratios))
	reference := make([]float64, len(ratios))
	bias := 0.3 * random.NormFloat64()
	bend := 0.04 * random.NormFloat64()
	for i, ratio := range ratios {
		brightness := 1.2 * random.NormFloat64()
		ratio += bias + bend*brightness*brightness
		test[i] = math.Round(math.Exp2(11 + brightness + ratio/2))
		reference[i] = math.Round(math.Exp2(11 + brightness - ratio/2))
	}
	return map[experiment.Field][]float64{experiment.Test: test, experiment.CommonReference: reference}
}
