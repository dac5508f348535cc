package qc

import (
	"fmt"
	"math"
)

const (
	// Two arrays are near copies if 1 − r between them is under this share of what is usual
	// between nearest neighbours. Two unusually clean arrays come down to about 0.4.
	copyShare = 0.2

	// No two hybridisations correlate as well as this, whatever is usual.
	copyCorrelation = 0.9999

	// An array is noise if it agrees with the others by under this share of what is usual.
	noiseShare = 0.25

	// A correlation is clearly more than chance at this many standard errors, and possibly so
	// at the second.
	clearErrors    = 7
	possibleErrors = 4

	// noisyRatio is the multiple of the usual noise from which an array is named. Sound arrays
	// of one study commonly differ by a fifth either way, which this is four times over.
	noisyRatio = 2.1
)

// findCopies faults, of two arrays of different samples that are near copies, the one whose name
// sorts later. Leaving that one out then ends the warning.
func (p peers) findCopies(arrays []Array) {
	for _, own := range p {
		r := own.earlier.correlation
		if math.IsNaN(r) {
			continue
		}
		original := arrays[own.earlier.array]
		usual := p.median(nearestCorrelation, func(other int) bool {
			return arrays[other].Sample == arrays[own.array].Sample || arrays[other].Sample == original.Sample
		})
		if math.IsNaN(usual) {
			usual = p.furthestNeighbour()
		}
		if r > copyCorrelation || 1-r < copyShare*(1-usual) {
			const message = "array %s is a near copy of %s: they correlate by %.3f; one sample counted twice makes differences look surer " +
				"than they are, so exclude one, or if they are replicates, make them arrays of one sample, " +
				"or give every sample a patient, with the same for these two"
			arrays[own.array].Fault = fmt.Sprintf(message, arrays[own.array].ArrayID, original.ArrayID, r)
		}
	}
}

func nearestCorrelation(p peer) float64 {
	return p.nearest.correlation
}

// furthestNeighbour stands in for the usual correlation where samples are too few to have one.
func (p peers) furthestNeighbour() float64 {
	least := 1.0
	for _, other := range p {
		least = min(least, other.nearest.correlation)
	}
	return least
}

// findNoise faults the arrays that share nothing with the others, and those far noisier than they.
func (p peers) findNoise(arrays []Array) {
	// Copies predict each other, and would make every other array look noisy.
	isCopy := make([]bool, len(arrays))
	for _, own := range p {
		if arrays[own.array].Fault != "" {
			isCopy[own.array] = true
			isCopy[own.earlier.array] = true
		}
	}
	for _, own := range p {
		a := &arrays[own.array]
		if isCopy[own.array] {
			continue
		}
		isLeftOut := func(other int) bool { return isCopy[other] || arrays[other].Sample == a.Sample }
		usualAgreement := p.median(func(other peer) float64 { return other.agreement }, isLeftOut)
		usualNoise := p.median(func(other peer) float64 { return other.noise }, isLeftOut)

		standardError := 1 / math.Sqrt(float64(own.spots))
		chance := possibleErrors * standardError
		isAlone := own.nearest.correlation < max(chance, noiseShare*usualAgreement)
		isNoise := isAlone && usualAgreement > clearErrors*standardError && own.agreement < noiseShare*usualAgreement
		isNoisy := usualNoise > 0 && own.noise > noisyRatio*usualNoise
		switch {
		case isNoisy && (!isNoise || own.agreement > chance):
			const message = "array %s is %.1f times noisier than the others; look at its scan, and consider leaving it out with exclude"
			a.Fault = fmt.Sprintf(message, a.ArrayID, own.noise/usualNoise)
		case isNoise:
			const reason = "it seems to be pure noise, since it hardly correlates with the other samples' mean, where %.2f is usual; " +
				"check its scan and the order of its probes, or leave it out with exclude"
			a.Fault = a.failed(reason, usualAgreement)
		}
	}
}
