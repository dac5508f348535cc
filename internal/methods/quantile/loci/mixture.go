package loci

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/methods/quantile/centred"
)

const (
	// separation is the least distance, in the null's σ, of a kind of locus from the null.
	// A nearer kind could pass off a slight misfit of the null as methylation.
	separation = 2.5

	// levelOnlySeparation is the same for islands that only their level sets apart, which
	// the far tail of the null must not pass for.
	levelOnlySeparation = 4

	// priorIslands is the weight of a kind's starting values, and priorShare the islands
	// that each direction of a kind has for free. They steady kinds that have few islands.
	priorIslands = 2
	priorShare   = 0.05

	startingOdds  = 0.01
	mixtureRounds = 20

	// lowestSpread is where a lower spread stops counting against
	// methylation. Far below the null, a wide kind would again be likelier than the null is.
	lowestSpread = -2
)

// point is an island's evidence. Each measure is standard normal without methylation,
// or NaN if it is unknown.
type point [measures]float64

// mirrored returns the evidence that the island would have if its ratios were negated.
func (p point) mirrored() point {
	for m := level; m < measures; m++ {
		p[m] = -p[m]
	}
	return p
}

// kind is a group of loci whose measures are independent and normal. It describes those
// that gain methylation, and its mirror image those that lose it.
type kind struct {
	means, variances point

	levelOnly bool // methylated in all samples alike

	// restless islands vary between samples more than most, but in no direction. They are not loci.
	restless bool
}

// startingKinds run from faint to plain.
var startingKinds = [...]kind{
	{means: point{spread: 2, level: 1.5, contrast: 1}, variances: point{1, 1, 1, 1}},
	{means: point{spread: 4.5, level: 2.5, contrast: 1.5}, variances: point{2, 2, 1.5, 1}},
	{means: point{spread: 8, level: 3.5, contrast: 3}, variances: point{6, 2, 2, 1}},
	{means: point{level: 6}, variances: point{1, 2, 1, 1}, levelOnly: true},
	{means: point{spread: 3}, variances: point{2, 1, 1, 1}, restless: true},
}

const kinds = len(startingKinds)

// The directions.
const (
	gain = iota
	loss
	directions
)

// mixture says how the islands divide into the null and the kinds of loci.
type mixture struct {
	kinds [kinds]kind

	// logPriors are the log odds against the null.
	logPriors [directions][kinds]float64

	// The logarithm of a kind's density over the null's is the sum, over the known
	// measures x, of constant + linear·x + square·x².
	constant, linear, square [kinds]point
}

func (m *mixture) prepare() {
	for k, kind := range m.kinds {
		for j, mean := range kind.means {
			variance := kind.variances[j]
			m.constant[k][j] = -(mean*mean/variance + math.Log(variance)) / 2
			m.linear[k][j] = mean / variance
			m.square[k][j] = (1 - 1/variance) / 2
		}
	}
}

// logOddsByKind returns a point's log odds against the null.
func (m *mixture) logOddsByKind(p *point) [directions][kinds]float64 {
	var shared, directed [kinds]float64
	for j, x := range p {
		if math.IsNaN(x) {
			continue
		}
		linear := &directed
		if j == spread {
			x = max(x, lowestSpread)
			linear = &shared
		}
		for k := range kinds {
			shared[k] += m.constant[k][j] + m.square[k][j]*x*x
			linear[k] += m.linear[k][j] * x
		}
	}
	odds := m.logPriors
	for k := range kinds {
		odds[gain][k] += shared[k] + directed[k]
		odds[loss][k] += shared[k] - directed[k]
	}
	return odds
}

// logOdds returns the log odds that a point is a locus of the given sign, and neither
// null nor a locus of the opposite one.
func (m *mixture) logOdds(p *point, sign float64) float64 {
	odds := m.logOddsByKind(p)
	sought, opposite := odds[gain], odds[loss]
	if sign < 0 {
		sought, opposite = opposite, sought
	}
	var others [kinds + 1]float64 // The last is the null.
	for k := range kinds {
		others[k] = opposite[k]
		if m.kinds[k].restless { // Both of its directions are false, and they are equally likely.
			others[k] += math.Ln2
			sought[k] = math.Inf(-1)
		}
	}
	return floats.LogSumExp(sought[:]) - floats.LogSumExp(others[:])
}

// fitMixture estimates the kinds and their shares by expectation and maximisation
// (Dempster et al., JRSS B 1977), with the null held fixed.
func fitMixture(points []point) *mixture {
	m := &mixture{kinds: startingKinds}
	for d := range directions {
		for k := range kinds {
			m.logPriors[d][k] = math.Log(startingOdds)
		}
	}
	m.prepare()
	strata := stratify(points)
	for range mixtureRounds {
		var t tally
		for _, stratum := range strata {
			for i := range stratum.points {
				t.add(m, &stratum.points[i], stratum.weight)
			}
		}
		m.update(&t)
	}
	return m
}

// stratum is an even sample of some of the points, in which each stands for weight of them.
type stratum struct {
	points []point
	weight float64
}

// A mixture has few parameters, so it is fitted to at most so many of the points that lie
// within a squared distance from the null's centre. Those far from it say the most.
var strataLimits = []struct {
	squaredDistance float64
	points          int
}{{8, 600}, {14, 600}, {30, 1000}, {math.Inf(1), 1000}}

func stratify(points []point) []stratum {
	members := make([][]int, len(strataLimits))
	for i, p := range points {
		squared := 0.0
		for _, x := range p {
			if !math.IsNaN(x) {
				squared += x * x
			}
		}
		s := 0
		for squared > strataLimits[s].squaredDistance {
			s++
		}
		members[s] = append(members[s], i)
	}

	strata := make([]stratum, len(members))
	for s, all := range members {
		for _, i := range centred.Thin(all, strataLimits[s].points) {
			strata[s].points = append(strata[s].points, points[i])
		}
		strata[s].weight = float64(len(all)) / float64(len(strata[s].points))
	}
	return strata
}

// tally holds the islands that are expected in each part of a mixture.
type tally struct {
	nulls   float64
	loci    [directions][kinds]float64
	moments [kinds][measures]moments
}

// add shares out a point that stands for count islands, by its odds.
func (t *tally) add(m *mixture, p *point, count float64) {
	odds := m.logOddsByKind(p)
	largest := max(0, floats.Max(odds[gain][:]), floats.Max(odds[loss][:]))
	nullOdds := math.Exp(-largest)
	total := nullOdds
	for d := range directions {
		for k := range kinds {
			odds[d][k] = math.Exp(odds[d][k] - largest)
			total += odds[d][k]
		}
	}
	t.nulls += count * nullOdds / total
	for d, values := range [directions]point{gain: *p, loss: p.mirrored()} {
		for k := range kinds {
			share := count * odds[d][k] / total
			t.loci[d][k] += share
			for j, x := range values {
				t.moments[k][j].add(x, share)
			}
		}
	}
}

func (m *mixture) update(t *tally) {
	for k, start := range startingKinds {
		for d := range directions {
			m.logPriors[d][k] = math.Log((t.loci[d][k] + priorShare) / (t.nulls + 1))
		}
		m.kinds[k] = start.fittedTo(&t.moments[k])
	}
	m.prepare()
}

// fittedTo returns a starting kind as the moments of its islands make it.
func (start kind) fittedTo(moments *[measures]moments) kind {
	fitted := start
	for j := range measures {
		if start.isFree(j) {
			fitted.means[j], fitted.variances[j] = moments[j].normal(start.means[j], start.variances[j])
		}
		// A gain in most of the samples has a negative skew. Its other measures cannot be negative.
		if j != skew {
			fitted.means[j] = max(fitted.means[j], 0)
		}
	}
	if start.restless {
		fitted.means[level] = 0
	}
	least := separation
	if start.levelOnly {
		least = levelOnlySeparation
	}
	if distance := floats.Norm(fitted.means[:], 2); distance < least {
		floats.Scale(least/max(distance, negligible), fitted.means[:])
	}
	return fitted
}

// isFree reports whether one of a kind's measures may differ from the null's.
func (start kind) isFree(measure int) bool {
	switch {
	case start.levelOnly:
		return measure == level
	case start.restless:
		return measure == level || measure == spread
	}
	return true
}

// moments sums weighted values and their squares, without those that are NaN.
type moments struct {
	weight, sum, squares float64
}

func (m *moments) add(x, weight float64) {
	if !math.IsNaN(x) {
		m.weight += weight
		m.sum += weight * x
		m.squares += weight * x * x
	}
}

// normal returns the mean and variance of the values together with priorIslands from a
// prior. A kind is no narrower than the null, whose noise it shares.
func (m moments) normal(priorMean, priorVariance float64) (mean, variance float64) {
	weight := m.weight + priorIslands
	mean = (m.sum + priorIslands*priorMean) / weight
	square := (m.squares + priorIslands*(priorVariance+priorMean*priorMean)) / weight
	return mean, max(square-mean*mean, 1)
}

// squaresAbout returns the weighted sum of the squared distances from a centre.
func (m moments) squaresAbout(centre float64) float64 {
	return m.squares - 2*centre*m.sum + centre*centre*m.weight
}
