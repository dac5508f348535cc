// Package loci finds the islands that are methylated in some or all samples, with a
// false discovery rate, and says in which samples. docs/quantile.md explains the method.
//
// It measures four things in each island (evidence.go), learns from the bulk of the
// islands how each behaves without methylation (null.go), and learns from the rest how
// they behave with it (mixture.go). No result depends on the number of cores.
package loci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/methods/quantile/centred"
	"dmh/internal/parallel"
)

// MinIslands is the fewest islands from which a null can be estimated.
const MinIslands = 200

var errSameLevel = errors.New("most islands have the same level")

// ClearSpread is the spread above which an island's probes plainly vary together. A locus
// with less rests mostly on its level.
const ClearSpread = 2

// Calls says how far each island stands out. Its slices have an entry for every
// island, which is NaN where it is unknown.
type Calls struct {
	Levels []float64 // the mean of the probes' mean centred ratios

	// Spreads are the evidence that the same samples stand out on several probes. Like
	// Z, they are about standard normal among unmethylated islands.
	Spreads []float64

	Z       []float64 // the rank by all the evidence, positive on the side sought
	QValues []float64 // the expected share of false calls among the islands that rank as high

	// Patterns counts those among the samples that most islands follow and the adjusted terms do
	// not explain. They were taken out too. SharedPatterns lists the ones that are more than
	// one odd sample, strongest first, each with a value for every sample.
	Patterns       int
	SharedPatterns [][]float64

	// UnequalRanges says that the samples plainly differ in their dynamic range, which the
	// calls allow for.
	UnequalRanges bool

	// Uncalibrated says why there are only Levels, and is nil otherwise.
	Uncalibrated error

	study *Study
	sign  float64
	nulls [measures]null
}

// Call tests some islands for methylation, taking most of them to have none. sign is +1 to
// look for its gain, and −1 for its loss.
func (s *Study) Call(ctx context.Context, islands []int, sign float64) (Calls, error) {
	unknown := slices.Repeat([]float64{math.NaN()}, len(s.ratios.Islands))
	calls := Calls{
		Levels: slices.Clone(unknown), Spreads: slices.Clone(unknown), Z: slices.Clone(unknown), QValues: unknown,
		Patterns: s.patterns, SharedPatterns: s.sharedPatterns, UnequalRanges: s.hasUnequalGains(),
		study: s, sign: sign,
	}
	found, err := s.measure(ctx, islands)
	if err != nil {
		return Calls{}, err
	}
	for k, i := range islands {
		calls.Levels[i] = found.values[level][k]
	}
	if len(islands) < MinIslands {
		calls.Uncalibrated = fmt.Errorf("calibration needs %d fitted islands, and the job has %d", MinIslands, len(islands))
		return calls, nil
	}

	points, err := calls.standardise(ctx, found)
	if err != nil {
		return Calls{}, err
	}
	if !calls.nulls[level].known {
		calls.Uncalibrated = errSameLevel
		return calls, nil
	}
	fitted := fitMixture(points)
	logOdds := make([]float64, len(points))
	err = centred.EachIsland(ctx, len(points), func(_ *struct{}, k int) {
		logOdds[k] = fitted.logOdds(&points[k], sign)
	})
	if err != nil {
		return Calls{}, err
	}
	z, q := rank(logOdds)
	for k, i := range islands {
		calls.Spreads[i] = points[k][spread]
		calls.Z[i] = z[k]
		calls.QValues[i] = q[k]
	}
	return calls, nil
}

// standardise puts each kind of evidence on the scale of a standard normal null.
func (c *Calls) standardise(ctx context.Context, found evidence) ([]point, error) {
	c.nulls[spread] = fitNull(found.values[spread], found.sizes, belowTheShoulder)
	spreads := c.nulls[spread].scores(found.values[spread], found.sizes)

	// Without methylation the spread says nothing about the other measures, so islands of
	// little spread show their null with few methylated ones among them.
	quiet := func(values []float64) []float64 {
		kept := slices.Clone(values)
		for k, spread := range spreads {
			if spread > quietSpread {
				kept[k] = math.NaN()
			}
		}
		return kept
	}
	scores := [measures][]float64{spread: spreads}
	err := parallel.Each(ctx, measures, func(m int) {
		if m != spread {
			c.nulls[m] = fitHeavyNull(quiet(found.values[m]), found.sizes)
			scores[m] = c.nulls[m].scores(found.values[m], found.sizes)
		}
	})
	points := make([]point, len(spreads))
	for m := range measures {
		for k, score := range scores[m] {
			points[k][m] = score
		}
	}
	return points, err
}

// quietSpread is the largest spread of an island that the other measures' nulls are fitted to.
const quietSpread = 0.5

// rank turns the log odds of being a locus into z and q.
//
// With F the summed chance of being false over the islands that rank as high as one,
// its q is F over their number (Newton et al., Biostatistics 2004). Its z is the normal
// quantile of F's share of all that are false. Equal odds get equal results.
func rank(logOdds []float64) (z, q []float64) {
	order := make([]int, len(logOdds))
	chances := make([]float64, len(logOdds)) // of being false
	for k, odds := range logOdds {
		order[k] = k
		chances[k] = max(1/(1+math.Exp(odds)), smallestChance)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(logOdds[b], logOdds[a]) })
	allFalse := floats.Sum(chances)

	z = make([]float64, len(order))
	q = make([]float64, len(order))
	sum, tieStart := 0.0, 0
	for place, k := range order {
		sum += chances[k]
		if place+1 < len(order) && logOdds[order[place+1]] == logOdds[k] {
			continue
		}
		for _, tied := range order[tieStart : place+1] {
			z[tied] = -distuv.UnitNormal.Quantile(sum / (allFalse + 1))
			q[tied] = sum / float64(place+1)
		}
		tieStart = place + 1
	}
	return z, q
}

// smallestChance keeps normal quantiles finite.
const smallestChance = 1e-300
