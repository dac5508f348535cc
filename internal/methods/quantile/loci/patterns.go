package loci

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/stats"
)

const (
	// At most maxPatterns are taken out, and each must leave minPatternDF.
	maxPatterns  = 5
	minPatternDF = 3

	// pervasive is how many times more even the quiet islands must vary along a pattern than in
	// other directions. Methylation cannot reach that unless about half of the islands share it.
	pervasive = 3.5

	halfNormalQuartile = 0.3186

	powerSteps = 20

	// loneShare is the share of a pattern above which it is that of one odd sample.
	loneShare = 0.6
)

// removePatterns finds the patterns among the samples that most islands follow and the design
// does not explain, as a batch that the sheet lacks makes. It adds them to the basis, since
// they would pass for methylation wherever they happen to be strong. It returns those that
// several samples share.
//
// A pattern is the leading principal component of half of the islands' means. It is judged on
// the other half, where chance cannot have fitted it.
func (s *Study) removePatterns(islands []int) (shared [][]float64) {
	if len(islands) < MinIslands {
		return nil
	}
	var halves [2][][]float64
	var is island
	for k, index := range islands {
		is.load(s, index)
		profile := make([]float64, is.samples)
		for p := range is.means {
			floats.AddScaled(profile, 1/float64(len(is.means)), is.probe(is.residuals, p))
		}
		halves[k%2] = append(halves[k%2], profile)
	}

	present := floats.Count(func(weight float64) bool { return weight > 0 }, s.weights)
	for range maxPatterns {
		otherDF := present - len(s.basis) - 1
		if otherDF < minPatternDF {
			break
		}
		pattern := leadingComponent(halves[0])
		if !isPervasive(pattern, halves[1], otherDF) {
			break
		}
		if largest := floats.Norm(pattern, math.Inf(1)); largest*largest < loneShare {
			shared = append(shared, slices.Clone(pattern))
		}
		s.extendBasis(pattern)
		for _, profile := range slices.Concat(halves[0], halves[1]) {
			s.project(profile)
		}
	}
	return shared
}

// leadingComponent applies the power method to profiles that are each scaled to length 1, so
// that the methylated islands count no more than others. It is NaN if no profile varies.
func leadingComponent(profiles [][]float64) []float64 {
	squares := make([]float64, len(profiles))
	for k, profile := range profiles {
		squares[k] = floats.Dot(profile, profile)
	}
	component := slices.Clone(profiles[floats.MaxIdx(squares)])
	for range powerSteps {
		next := make([]float64, len(component))
		for k, profile := range profiles {
			if squares[k] > negligible {
				floats.AddScaled(next, floats.Dot(profile, component)/squares[k], profile)
			}
		}
		floats.Scale(1/floats.Norm(next, 2), next)
		component = next
	}
	return component
}

// isPervasive compares each profile's variance along a pattern with that in the otherDF other
// directions. The root of their ratio is about half-normal, so its lower quartile gives its scale.
func isPervasive(pattern []float64, profiles [][]float64, otherDF int) bool {
	alongs := make([]float64, len(profiles))
	for k, profile := range profiles {
		alongs[k] = floats.Dot(profile, pattern)
	}
	if floats.HasNaN(alongs) {
		return false
	}
	// What all islands have alike is only an error in the samples' centres.
	centre := stats.Median(slices.Clone(alongs))
	var ratios []float64
	for k, along := range alongs {
		if rest := floats.Dot(profiles[k], profiles[k]) - along*along; rest > negligible {
			ratios = append(ratios, math.Abs(along-centre)/math.Sqrt(rest/float64(otherDF)))
		}
	}
	scale := stats.Quantile(ratios, 0.25) / halfNormalQuartile
	return scale*scale > pervasive
}
