package loci

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/stats"
)

const (
	// minNull is the fewest values that a null is fitted to.
	minNull = 50

	// nullRounds is ample for a null to settle.
	nullRounds = 40

	// Each term of a curve, after its constant, needs so many values.
	valuesPerTerm = 150

	// A fit to the middle of some values knows their scale about as well as a plain
	// estimate from one in valuesPerDF of them would.
	valuesPerDF = 10

	// maxDF keeps even a null that looks normal from being trusted to be so far out.
	maxDF = 60

	// ridge keeps a curve defined when the islands have few distinct sizes.
	ridge = 1e-9
)

// window is the part of a null, in its own σ from its centre, that it is fitted to.
type window struct {
	low, high float64
}

var (
	// Methylation only raises a spread, so all of its lower side is null.
	belowTheShoulder = window{low: -3.5, high: 1.25}

	middle = window{low: -2, high: 2}
)

// moments returns the mean and the mean square of a standard normal within the window.
func (w window) moments() (mean, square float64) {
	normal := distuv.UnitNormal
	mass := normal.CDF(w.high) - normal.CDF(w.low)
	mean = (normal.Prob(w.low) - normal.Prob(w.high)) / mass
	square = 1 + (w.low*normal.Prob(w.low)-w.high*normal.Prob(w.high))/mass
	return mean, square
}

// null is the distribution of one kind of evidence among unmethylated islands. Its centre
// and scale are smooth curves on an island's size.
type null struct {
	known       bool
	centre      curve
	logVariance curve

	// A value is only as far out as it is under the heaviest of its side's tails, which are in
	// units of the scale.
	lower, upper []distuv.StudentsT
}

// variance returns the square of the scale.
func (n null) variance(size int) float64 {
	return math.Exp(n.logVariance.at(size))
}

func (n null) scale(size int) float64 {
	return math.Sqrt(n.variance(size))
}

// sizeClass holds the values of the islands that have one number of probes.
type sizeClass struct {
	size   int
	values []float64
}

func sizeClasses(values []float64, sizes []int) []sizeClass {
	bySize := map[int][]float64{}
	for k, v := range values {
		if !math.IsNaN(v) {
			bySize[sizes[k]] = append(bySize[sizes[k]], v)
		}
	}
	var classes []sizeClass
	for _, size := range slices.Sorted(maps.Keys(bySize)) {
		classes = append(classes, sizeClass{size: size, values: bySize[size]})
	}
	return classes
}

// fitNull finds the normal distribution whose mean and variance within a window are those
// of the values there, as Efron's empirical null does (JASA 2004). NaN takes no part. The
// degrees of freedom allow for the error of the fit.
func fitNull(values []float64, sizes []int, within window) null {
	classes := sizeClasses(values, sizes)
	n := startNull(classes)
	if !n.known {
		return n
	}
	wantedMean, wantedSquare := within.moments()
	for range nullRounds {
		var shifts, stretches []observation
		for _, class := range classes {
			scale := n.scale(class.size)
			count, mean, square := momentsWithin(class.values, n.centre.at(class.size), scale, within)
			shifts = append(shifts, observation{size: class.size, value: (mean - wantedMean) * scale, weight: count / (scale * scale)})
			stretches = append(stretches, observation{size: class.size, value: square/wantedSquare - 1, weight: count})
		}
		n.centre.add(shifts)
		n.logVariance.add(stretches)
	}
	for _, class := range classes {
		if !(n.scale(class.size) > negligible) {
			return null{}
		}
	}
	return n
}

// startNull puts the centre through the medians of the sizes, and takes the MAD about it.
func startNull(classes []sizeClass) null {
	var medians []observation
	count := 0
	for _, class := range classes {
		medians = append(medians, observation{size: class.size, value: stats.Median(class.values), weight: float64(len(class.values))})
		count += len(class.values)
	}
	if count < minNull {
		return null{}
	}
	terms := 1 + count/valuesPerTerm
	n := null{centre: make(curve, min(terms+1, centreTerms)), logVariance: make(curve, min(terms, varianceTerms))}
	tail := distuv.StudentsT{Sigma: 1, Nu: min(float64(count)/valuesPerDF, maxDF)}
	n.lower = []distuv.StudentsT{tail}
	n.upper = []distuv.StudentsT{tail}
	n.centre.add(medians)

	distances := make([]float64, 0, count)
	for _, class := range classes {
		centre := n.centre.at(class.size)
		for _, v := range class.values {
			distances = append(distances, math.Abs(v-centre))
		}
	}
	scale := stats.MADToSD * stats.Median(distances)
	n.logVariance[0] = 2 * math.Log(scale)
	n.known = scale > negligible
	return n
}

// momentsWithin standardises values, and describes those that fall within a window.
func momentsWithin(values []float64, centre, scale float64, within window) (count, mean, square float64) {
	perScale := 1 / scale
	for _, v := range values {
		z := (v - centre) * perScale
		inside := float64(stats.Indicator(z > within.low) & stats.Indicator(z < within.high))
		count += inside
		mean += inside * z
		square += inside * z * z
	}
	return count, mean / max(count, 1), square / max(count, 1)
}

// scores returns the standard normal values that are as far out as the given ones are
// under the null. They are NaN where a value is, or if the null is not known.
func (n null) scores(values []float64, sizes []int) []float64 {
	scores := slices.Repeat([]float64{math.NaN()}, len(values))
	if !n.known {
		return scores
	}
	centres := make([]float64, slices.Max(sizes)+1)
	scales := make([]float64, len(centres))
	for size := 1; size < len(centres); size++ {
		centres[size] = n.centre.at(size)
		scales[size] = n.scale(size)
	}
	for k, v := range values {
		scores[k] = n.score((v - centres[sizes[k]]) / scales[sizes[k]])
	}
	return scores
}

func (n null) score(standardised float64) float64 {
	tails := n.upper
	if standardised < 0 {
		tails = n.lower
	}
	least := math.Inf(1)
	for _, tail := range tails {
		least = min(least, normalScore(math.Abs(standardised)/tail.Sigma, tail.Nu))
	}
	return math.Copysign(least, standardised)
}

// normalScore returns the normal value with the same tail as a positive value of Student's t,
// by Wallace's approximation (Annals of Mathematical Statistics 1959).
func normalScore(t, df float64) float64 {
	return (8*df + 1) / (8*df + 3) * math.Sqrt(df*math.Log1p(t*t/df))
}

// A curve is a function of an island's size P: the sum of its coefficients times the
// first few of 1, log P, 1/√P and 1/P.
type curve []float64

const (
	centreTerms   = 4
	varianceTerms = 3
)

func (c curve) terms(size int) []float64 {
	p := float64(size)
	return []float64{1, math.Log(p), 1 / math.Sqrt(p), 1 / p}[:len(c)]
}

func (c curve) at(size int) float64 {
	return floats.Dot(c, c.terms(size))
}

// observation is a value for a curve to pass near.
type observation struct {
	size          int
	value, weight float64
}

// add fits a curve to observations by weighted least squares, and adds it to c.
func (c curve) add(observations []observation) {
	gram := mat.NewSymDense(len(c), nil)
	target := mat.NewVecDense(len(c), nil)
	for _, o := range observations {
		terms := mat.NewVecDense(len(c), c.terms(o.size))
		gram.SymRankOne(gram, o.weight, terms)
		target.AddScaledVec(target, o.weight*o.value, terms)
	}
	for term := 1; term < len(c); term++ {
		gram.SetSym(term, term, gram.At(term, term)+ridge*gram.At(0, 0))
	}
	var step mat.VecDense
	// Only observations without any weight have no solution, and they ask for no change.
	if err := step.SolveVec(gram, target); err == nil {
		floats.Add(c, step.RawVector().Data)
	}
}
