package loci

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	groupRounds = 6

	// varianceDF is the weight of the expected variance of the scores, beside the observed one.
	varianceDF = 10
)

// twoGroups splits the samples of a locus into methylated and unmethylated ones. A sample's
// score is normal about the baseline, or about the baseline plus the change. The baseline
// is itself normal about 0, which is what shows an island to be methylated in every sample.
type twoGroups struct {
	scores     []float64
	precisions []float64 // the expected ones; 0 for a sample without a score

	baseline, change float64
	share            float64   // of the samples that are methylated
	variance         float64   // of the scores within the groups, over the expected one; at most 1
	chances          []float64 // that each sample is methylated
	adjustments      []float64 // what the blocks and covariates add to each score
}

func (g *twoGroups) reset(samples int) {
	for _, values := range []*[]float64{&g.scores, &g.precisions, &g.chances, &g.adjustments} {
		*values = resize(*values, samples)
		clear(*values)
	}
}

// fit finds the likeliest split by expectation and maximisation, and keeps it unless all
// the samples are more likely methylated.
func (g *twoGroups) fit(s *Study, baselineVariance float64) {
	var count, squares float64
	mean := floats.Dot(g.precisions, g.scores) / floats.Sum(g.precisions)
	for sample, precision := range g.precisions {
		if precision > 0 {
			count++
			squares += (g.scores[sample] - mean) * (g.scores[sample] - mean)
		}
	}
	sd := math.Sqrt(squares / count)

	g.start(mean-sd, 2*sd, 0.5)
	for range groupRounds {
		g.assign()
		g.estimate(count, baselineVariance)
		g.adjust(s)
	}
	split := *g
	splitFit := g.logLikelihood() - g.baseline*g.baseline/(2*baselineVariance)

	g.start(0, max(mean, 0), (count+0.5)/(count+1))
	if splitFit > g.logLikelihood() {
		*g = split
	}
	g.assign()
}

func (g *twoGroups) start(baseline, change, share float64) {
	g.baseline = baseline
	g.change = change
	g.share = share
	g.variance = 1
}

// distance returns how far a sample lies above the baseline.
func (g *twoGroups) distance(sample int) float64 {
	return g.scores[sample] - g.adjustments[sample] - g.baseline
}

func (g *twoGroups) assign() {
	priorAgainst := (1 - g.share) / g.share
	slope := g.change / g.variance
	for sample, precision := range g.precisions {
		logRatio := precision * slope * (g.distance(sample) - g.change/2)
		g.chances[sample] = 1 / (1 + priorAgainst*math.Exp(-logRatio))
	}
}

func (g *twoGroups) estimate(count, baselineVariance float64) {
	var low, high moments
	methylated := 0.0
	for sample, precision := range g.precisions {
		if precision > 0 {
			score := g.scores[sample] - g.adjustments[sample]
			low.add(score, precision*(1-g.chances[sample]))
			high.add(score, precision*g.chances[sample])
			methylated += g.chances[sample]
		}
	}
	g.share = (methylated + 0.5) / (count + 1)
	g.baseline = low.sum / (low.weight + g.variance/baselineVariance)
	top := high.sum / max(high.weight, negligible)
	g.change = max(top-g.baseline, 0)
	observed := low.squaresAbout(g.baseline) + high.squaresAbout(top)
	g.variance = min((observed+varianceDF)/(count+varianceDF), 1)
}

// adjust fits the blocks and covariates to what the groups leave of the scores.
func (g *twoGroups) adjust(s *Study) {
	for _, direction := range s.basis[1:] {
		coefficient := 0.0
		for sample, precision := range g.precisions {
			if precision > 0 {
				coefficient += direction[sample] * s.weights[sample] * (g.distance(sample) - g.change*g.chances[sample])
			}
		}
		for sample, noise := range s.noise {
			g.adjustments[sample] += coefficient * direction[sample] * noise
		}
	}
}

// logLikelihood is that of the scores, but for a constant.
func (g *twoGroups) logLikelihood() float64 {
	logVariance := math.Log(g.variance)
	logShare := math.Log(g.share)
	logRest := math.Log(1 - g.share)
	sum := 0.0
	for sample, precision := range g.precisions {
		if precision == 0 {
			continue
		}
		distance := g.distance(sample)
		low := logRest - precision*distance*distance/(2*g.variance)
		high := logShare - precision*(distance-g.change)*(distance-g.change)/(2*g.variance)
		sum += max(low, high) + math.Log1p(math.Exp(-math.Abs(high-low))) - logVariance/2
	}
	return sum
}
