package qc

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/parallel"
)

// mixUpMargin is by how much another sample's array must correlate better.
const mixUpMargin = 0.15

// findMixUps faults the arrays that resemble another sample's more than their partners.
func (p profiles) findMixUps(ctx context.Context, arrays []Array) error {
	own := p.ownParts(arrays)
	return parallel.Each(ctx, len(arrays), func(i int) {
		partner := arrays[i].partnerIndex
		if partner == i || own[i] == nil || own[partner] == nil {
			return
		}
		withPartner := floats.Dot(own[i], own[partner])
		best := max(withPartner+mixUpMargin, minCorrelation)
		match := -1
		for j, other := range own {
			if other == nil || arrays[j].Sample == arrays[i].Sample || arrays[j].Array != arrays[partner].Array {
				continue
			}
			r := floats.Dot(own[i], other)
			if r > best {
				best = r
				match = j
			}
		}
		if match >= 0 {
			const message = "array %s matches %s better than its partner %s (%.2f against %.2f, in what sets samples apart); " +
				"check whether arrays were mixed up"
			arrays[i].Fault = fmt.Sprintf(message, arrays[i].ArrayID, arrays[match].ArrayID, arrays[partner].ArrayID, best, withPartner)
		}
	})
}

// ownParts returns what sets each sound array apart, as a unit vector, or nil if that is unknown.
// All arrays resemble each other through their probes and their dyes, so each is rid of what it
// shares with those of the same number in the other samples.
func (p profiles) ownParts(arrays []Array) [][]float64 {
	own := make([][]float64, len(arrays))
	byNumber := map[string][]int{}
	hasPartners := false
	for _, i := range soundArrays(arrays) {
		byNumber[arrays[i].Array] = append(byNumber[arrays[i].Array], i)
		hasPartners = hasPartners || arrays[i].partnerIndex != i
	}
	if !hasPartners {
		return own
	}
	for _, group := range byNumber {
		if len(group) <= minSamples {
			continue
		}
		var values [][]float64
		for _, i := range group {
			values = append(values, p.byArray[i].standardized)
		}
		shared := medianOf(values)
		for member, i := range group {
			slope := floats.Dot(values[member], shared) / floats.Dot(shared, shared)
			own[i] = floats.AddScaledTo(make([]float64, len(shared)), values[member], -slope, shared)
			floats.Scale(1/floats.Norm(own[i], 2), own[i])
		}
	}
	return own
}
