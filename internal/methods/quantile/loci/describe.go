package loci

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/methods/quantile/centred"
)

// Locus says where a called island is methylated.
type Locus struct {
	// Chances has, for each sample, the chance that it is methylated there. It is NaN for
	// a sample without a value in the island.
	Chances []float64

	Change     float64 // in the log2 ratio of the responding probes of a methylated sample
	Responding []int   // the rows of those probes, in their order along the island
}

// Samples returns the number of samples that are more likely methylated than not.
func (l Locus) Samples() int {
	return floats.Count(func(chance float64) bool { return chance > 0.5 }, l.Chances)
}

// Describe tells the methylated samples of some islands from the others. The islands must
// be among those that were tested, and the calls calibrated.
func (c Calls) Describe(ctx context.Context, islands []int) ([]Locus, error) {
	loci := make([]Locus, len(islands))
	err := centred.EachIsland(ctx, len(islands), func(d *describer, k int) {
		loci[k] = d.describe(&c, islands[k])
	})
	return loci, err
}

// describer is the memory in which one goroutine describes a locus after another. It
// works on ratios times the sign that is sought, so that methylation always raises them.
type describer struct {
	island island
	groups twoGroups

	weights []float64 // of the probes

	// What is usual for an unmethylated island of this size.
	levelVariance float64
	probeVariance float64 // of a probe's mean about its island's
	noise         float64 // the variance of a cell, over that of its sample in other islands
	inflation     float64 // of the variance of a mean of probes, since neighbours share some of their noise
}

// describe fits two groups to each sample's weighted mean of the probes. The weights are
// first the loadings, and then the chances that the probes follow those groups.
func (d *describer) describe(c *Calls, index int) Locus {
	d.load(c, index)
	d.fitGroups(c.study)
	d.weighProbes(c.study)
	d.fitGroups(c.study)
	d.weighProbes(c.study)

	locus := Locus{Chances: slices.Clone(d.groups.chances), Change: c.sign * d.groups.change}
	for s, precision := range d.groups.precisions {
		if precision == 0 {
			locus.Chances[s] = math.NaN()
		}
	}
	threshold := min(0.5, floats.Max(d.weights))
	for p, weight := range d.weights {
		if weight >= threshold {
			locus.Responding = append(locus.Responding, d.island.rows[p])
		}
	}
	return locus
}

func (d *describer) load(c *Calls, index int) {
	is := &d.island
	is.load(c.study, index)
	size := len(is.means)
	floats.AddConst(-c.nulls[level].centre.at(size), is.cells)
	floats.Scale(c.sign, is.cells)

	d.levelVariance = c.nulls[level].variance(size)
	d.probeVariance = d.levelVariance * float64(size)
	if c.nulls[contrast].known {
		d.probeVariance = c.nulls[contrast].variance(size)
	}
	d.noise = 1
	d.inflation = 1
	if !math.IsNaN(c.Spreads[index]) {
		is.findComponent(c.study.unevenness)
		d.noise = is.rest()
		d.inflation = max(math.Exp(c.nulls[spread].centre.at(size)), 1)
	}
	d.weights = is.probeWeights(d.weights, c.Spreads[index] > ClearSpread)
}

func (d *describer) fitGroups(s *Study) {
	is, g := &d.island, &d.groups
	g.reset(is.samples)
	total := floats.Sum(d.weights)
	for sample := range is.samples {
		var sum, weights, squares float64
		for p, weight := range d.weights {
			if v := is.cells[p*is.samples+sample]; !math.IsNaN(v) {
				sum += weight * v
				weights += weight
				squares += weight * weight
			}
		}
		if weights > 0 {
			g.scores[sample] = sum / weights
			variance := d.inflation * (d.noise*squares/(weights*weights) + s.shared)
			g.precisions[sample] = s.weights[sample] * s.weights[sample] / variance
		}
	}
	// A mean of some of the probes strays further from 0 than that of all of them.
	surplus := floats.Dot(d.weights, d.weights)/(total*total) - 1/float64(len(d.weights))
	g.fit(s, d.levelVariance+d.probeVariance*surplus)
}

// weighProbes finds the chance that each probe rises by the groups' change in the methylated
// samples, and not by 0. Its mean in the others is normal about the groups' baseline.
func (d *describer) weighProbes(s *Study) {
	is, g := &d.island, &d.groups
	for p := range d.weights {
		// These are sums over the samples, each times its precision, of 1, z, z², y and zy.
		ones := 1 / d.probeVariance
		var z, zz, y, zy float64
		for sample, v := range is.probe(is.cells, p) {
			if math.IsNaN(v) {
				continue
			}
			precision := s.weights[sample] * s.weights[sample] / d.noise
			chance := g.chances[sample]
			v -= g.baseline + g.adjustments[sample]
			ones += precision
			z += precision * chance
			zz += precision * chance * chance
			y += precision * v
			zy += precision * chance * v
		}
		logOdds := g.change*(zy-z*y/ones) - g.change*g.change*(zz-z*z/ones)/2
		d.weights[p] = max(1/(1+math.Exp(-logOdds)), leastWeight)
	}
}
