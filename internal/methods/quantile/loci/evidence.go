package loci

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/methods/quantile/centred"
)

// The measures of an island. Without methylation they are about independent of each
// other. All but the spread change their sign with the direction of methylation.
const (
	// spread says how far the same samples stand out on the island's probes, which no
	// bias that the samples share can fake.
	spread = iota

	// level is the island's mean. It alone shows one that is methylated in every sample.
	level

	// contrast says how far the probes on which samples stand out lie above the island's
	// other probes. That tells gain from loss even where the whole island is biased.
	contrast

	// skew says whether the samples that stand out are a few high ones or a few low ones.
	skew

	measures
)

const (
	// restDF is the weight of the samples' usual noise in that of an island.
	restDF = 10

	// minSkewDF is the fewest degrees of freedom, among an island's samples, that give its
	// scores a shape.
	minSkewDF = 3

	// negligible is the size under which a difference is mere rounding error.
	negligible = 1e-9
)

// evidence has an entry for each tested island.
type evidence struct {
	sizes  []int               // the numbers of probes with values
	values [measures][]float64 // NaN where one cannot be measured
}

func (s *Study) measure(ctx context.Context, islands []int) (evidence, error) {
	found := evidence{sizes: make([]int, len(islands))}
	for m := range measures {
		found.values[m] = slices.Repeat([]float64{math.NaN()}, len(islands))
	}
	err := centred.EachIsland(ctx, len(islands), func(is *island, k int) {
		is.load(s, islands[k])
		found.sizes[k] = len(is.means)
		found.values[level][k] = centred.Mean(is.means)
		if is.df < 1 || !is.findComponent(s.unevenness) {
			return
		}
		found.values[spread][k] = is.spread(s.shared)
		found.values[contrast][k] = is.contrast()
		if is.df >= minSkewDF {
			found.values[skew][k] = is.skew()
		}
	})
	return found, err
}

// findComponent finds the scores and loadings, and reports whether two probes or more vary.
//
// Each probe's residuals are first scaled by their length to the power −unevenness, which
// takes out the noise that is the probe's own. The loadings start as the probes' variances,
// and take one step of the power method towards the leading principal component, without
// going below 0. Further steps gain little, and give the null a long upper tail.
func (is *island) findComponent(unevenness float64) bool {
	is.scales = resize(is.scales, len(is.means))
	is.loadings = resize(is.loadings, len(is.means))
	is.varying = 0
	is.total = 0
	typical := floats.Sum(is.squares) / float64(len(is.squares))
	for p, squares := range is.squares {
		is.scales[p] = 0
		if squares > negligible {
			is.scales[p] = math.Exp(-unevenness / 2 * math.Log(squares/typical))
			is.varying++
		}
		is.loadings[p] = squares * is.scales[p] * is.scales[p]
		is.total += is.loadings[p]
	}
	is.score()
	if is.varying < 2 {
		return false
	}
	for p, scale := range is.scales {
		is.loadings[p] = max(scale*floats.Dot(is.probe(is.residuals, p), is.scores), 0)
	}
	is.score()
	return floats.Dot(is.scores, is.scores) > negligible
}

// score sums the scaled residuals of the probes, each times its loading.
func (is *island) score() {
	is.scores = resize(is.scores, is.samples)
	clear(is.scores)
	for p, loading := range is.loadings {
		floats.AddScaled(is.scores, loading*is.scales[p], is.probe(is.residuals, p))
	}
}

// spread returns the logarithm of the variance along the component, over what it would be
// without methylation: that in the other directions, plus what all the probes share.
func (is *island) spread(shared float64) float64 {
	sum := floats.Dot(is.loadings, is.scales)
	expected := is.rest() + shared*sum*sum/floats.Dot(is.loadings, is.loadings)
	return math.Log(is.along() / float64(is.df) / expected)
}

// along returns the sum of squares along the component.
func (is *island) along() float64 {
	return floats.Dot(is.scores, is.scores) / floats.Dot(is.loadings, is.loadings)
}

// rest returns the mean variance in the other directions. It is drawn towards the samples'
// usual noise, which is 1, so that probes which happen to agree do not make it vanish.
func (is *island) rest() float64 {
	return (is.total - is.along() + restDF) / (float64((is.varying-1)*is.df) + restDF)
}

// contrast returns Σ c m over the probes, where m is their mean, and c is their covariance
// with the scores, centred and scaled to unit length.
func (is *island) contrast() float64 {
	is.covariances = resize(is.covariances, len(is.means))
	for p := range is.covariances {
		is.covariances[p] = floats.Dot(is.probe(is.residuals, p), is.scores)
	}
	mean := centred.Mean(is.covariances)
	floats.AddConst(-mean, is.covariances)
	length := math.Sqrt(floats.Dot(is.covariances, is.covariances))
	if length < negligible*math.Abs(mean) {
		return math.NaN()
	}
	return floats.Dot(is.covariances, is.means) / length
}

// skew returns Σ t|t| / Σ t² over the scores t. One wild sample sways it less than it
// does the third moment.
func (is *island) skew() float64 {
	var signed, squares float64
	for _, t := range is.scores {
		signed += t * math.Abs(t)
		squares += t * t
	}
	return signed / squares
}
