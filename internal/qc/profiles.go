package qc

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"dmh/internal/parallel"
	"dmh/internal/stats"
)

const (
	// profileLength is enough probes to compare arrays by, and few enough to compare
	// every pair of a thousand.
	profileLength = 12_000

	// consensusLength is enough probes to tell the sign of a correlation by.
	consensusLength = 4000

	// minSamples is the fewest from which to tell what samples have in common.
	minSamples = 3
)

// profile holds evenly spaced ratios of one array.
type profile struct {
	ratios       []float64 // NaN for a spot that is not good
	standardized []float64 // 0 for such a spot
}

func newProfile(ratios []float64, scratch *[]float64) profile {
	p := profile{ratios: evenlySpaced(ratios, profileLength)}
	*scratch = stats.AppendPresent((*scratch)[:0], p.ratios)
	mean, sd := stat.MeanStdDev(*scratch, nil)
	p.standardized = make([]float64, len(p.ratios))
	for row, ratio := range p.ratios {
		if sd > 0 && !math.IsNaN(ratio) {
			p.standardized[row] = (ratio - mean) / sd
		}
	}
	return p
}

// evenlySpaced returns at most length of the values. It may share their memory.
func evenlySpaced(values []float64, length int) []float64 {
	if len(values) <= length {
		return values
	}
	picked := make([]float64, 0, length)
	step := (len(values)-1)/length + 1
	for row := 0; row < len(values); row += step {
		picked = append(picked, values[row])
	}
	return picked
}

// profiles holds a profile for every array.
type profiles struct {
	byArray   []profile
	consensus []float64 // the median of fewer probes still; nil with too few samples
}

func newProfiles(ctx context.Context, arrays []Array) (profiles, error) {
	p := profiles{byArray: make([]profile, len(arrays))}
	err := parallel.EachWith(ctx, len(arrays), func(scratch *[]float64, i int) {
		p.byArray[i] = newProfile(arrays[i].ratios, scratch)
	})
	if err != nil {
		return profiles{}, err
	}

	var upright [][]float64
	samples := map[string]bool{}
	for i, a := range arrays {
		if !a.contradictsControls() {
			upright = append(upright, evenlySpaced(p.byArray[i].standardized, consensusLength))
			samples[a.Sample] = true
		}
	}
	if len(samples) >= minSamples {
		p.consensus = consensusOf(upright)
	}
	return p, nil
}

// consensusOf takes the side of the larger camp, should some profiles be the reverse of
// the others. Their plain median would be noise if that were so of a whole class.
func consensusOf(profiles [][]float64) []float64 {
	var along, against [][]float64
	for _, profile := range profiles {
		if stats.Correlation(profile, profiles[0]) <= -minCorrelation {
			against = append(against, profile)
		} else {
			along = append(along, profile)
		}
	}
	if len(against) > len(along) {
		return medianOf(against)
	}
	return medianOf(along)
}

func medianOf(profiles [][]float64) []float64 {
	medians := make([]float64, len(profiles[0]))
	scratch := make([]float64, len(profiles))
	for row := range medians {
		for i, profile := range profiles {
			scratch[i] = profile[row]
		}
		medians[row] = stats.Median(scratch)
	}
	return medians
}

// agreement returns an array's correlation with the consensus, or NaN without one.
func (p profiles) agreement(array int) float64 {
	if p.consensus == nil {
		return math.NaN()
	}
	return stats.Correlation(evenlySpaced(p.byArray[array].standardized, consensusLength), p.consensus)
}
