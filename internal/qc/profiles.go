package qc

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/parallel"
	"dmh/internal/stats"
)

const (
	// profileLength is enough probes to compare arrays by, and few enough to compare
	// every pair of a thousand.
	profileLength = 12_000

	// minSamples is the fewest from which to tell what samples have in common.
	minSamples = 3

	// mixUpMargin is by how much another sample's array must correlate better.
	mixUpMargin = 0.15
)

// profiles holds evenly spaced probes of every array, standardised, with 0 for a
// spot that is not good.
type profiles struct {
	values    [][]float64
	consensus []float64 // each probe's median; nil with too few samples
}

func newProfiles(arrays []Array) profiles {
	var (
		p       profiles
		upright [][]float64
	)
	samples := map[string]bool{}
	for _, a := range arrays {
		var picked []float64
		for row := 0; row < len(a.ratios); row += (len(a.ratios)-1)/profileLength + 1 {
			picked = append(picked, a.ratios[row])
		}
		mean, sd := stat.MeanStdDev(stats.AppendPresent(nil, picked), nil)
		for i, v := range picked {
			if picked[i] = (v - mean) / sd; math.IsNaN(picked[i]) || math.IsInf(picked[i], 0) {
				picked[i] = 0
			}
		}
		if p.values = append(p.values, picked); !a.contradictsControls() {
			upright, samples[a.Sample] = append(upright, picked), true
		}
	}
	if len(samples) >= minSamples {
		p.consensus = consensusOf(upright)
	}
	return p
}

// consensusOf takes the side of the larger camp, should some profiles be the reverse of
// the others. Their plain median would be noise if that were so of a whole class.
func consensusOf(profiles [][]float64) []float64 {
	var along, against [][]float64
	for _, profile := range profiles {
		if correlation(profile, profiles[0]) <= -minCorrelation {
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
	medians, scratch := make([]float64, len(profiles[0])), make([]float64, len(profiles))
	for row := range medians {
		for i, profile := range profiles {
			scratch[i] = profile[row]
		}
		medians[row] = stats.Median(scratch)
	}
	return medians
}

// agreement returns an array's correlation with the consensus, or NaN without one.
func (p profiles) agreement(i int) float64 {
	if p.consensus == nil {
		return math.NaN()
	}
	return correlation(p.values[i], p.consensus)
}

// findMixUps faults the arrays that resemble another sample's more than their partners.
// All arrays resemble each other through their probes and their dyes, so each is
// first rid of what it shares with those of the same number in the other samples.
func (p profiles) findMixUps(ctx context.Context, arrays []Array, sound []int) error {
	groups := map[string][][]float64{}
	for _, i := range sound {
		groups[arrays[i].Array] = append(groups[arrays[i].Array], p.values[i])
	}
	shared := map[string][]float64{}
	for name, group := range groups {
		if len(group) > minSamples {
			shared[name] = medianOf(group)
		}
	}
	own := make([][]float64, len(arrays))
	for _, i := range sound {
		if common := shared[arrays[i].Array]; common != nil && arrays[i].Good >= minSpots {
			own[i] = floats.AddScaledTo(make([]float64, len(common)), p.values[i], -floats.Dot(p.values[i], common)/floats.Dot(common, common), common)
			floats.Scale(1/floats.Norm(own[i], 2), own[i])
		}
	}

	return parallel.Each(ctx, len(arrays), func(i int) {
		partner := partnerIndex(arrays, i)
		if partner == i || own[i] == nil || own[partner] == nil {
			return
		}
		withPartner := floats.Dot(own[i], own[partner])
		best, match := max(withPartner+mixUpMargin, minCorrelation), -1
		for j, other := range own {
			if other == nil || arrays[j].Sample == arrays[i].Sample || arrays[j].Array != arrays[partner].Array {
				continue
			}
			if r := floats.Dot(own[i], other); r > best {
				best, match = r, j
			}
		}
		if match >= 0 {
			arrays[i].Fault = fmt.Sprintf("array %s matches %s better than its partner %s (%.2f against %.2f, in what sets samples apart); check whether arrays were mixed up",
				arrays[i].ArrayID, arrays[match].ArrayID, arrays[partner].ArrayID, best, withPartner)
		}
	})
}
