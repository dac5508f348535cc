package twoclass

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// Labellings are ways to deal the labels anew, among whole units within each stratum.
type Labellings struct {
	Count int

	// Mirrored says that the second half is the first with the classes exchanged.
	Mirrored bool

	real     Labels
	strata   []stratum
	isSample bool // drawn at random, since there are too many to list
	seed     uint64
}

type stratum struct {
	units  []unit
	labels Labels // of the units

	// The ways to label it are the choices of the units in its smaller class.
	smallerClass bool
	smallerSize  int
}

func newStratum(units []unit, ofSamples Labels) stratum {
	s := stratum{units: units}
	for _, unit := range units {
		s.labels = append(s.labels, ofSamples[unit[0]])
	}
	baseline, cases := s.labels.Split()
	s.smallerClass = len(cases) <= len(baseline)
	s.smallerSize = min(len(cases), len(baseline))
	return s
}

// Labellings returns all the distinct ones, the real one included. If there are more than
// most, it returns that many random ones.
func (l Labels) Labellings(blocks Blocks, most int, seed uint64) Labellings {
	all := Labellings{real: l, seed: seed, Mirrored: true}
	distinct := 1.0
	for _, units := range blocks.strata(len(l)) {
		s := newStratum(units, l)
		all.strata = append(all.strata, s)
		all.Mirrored = all.Mirrored && 2*s.smallerSize == len(units)
		distinct *= math.Round(combin.GeneralizedBinomial(float64(len(units)), float64(s.smallerSize)))
	}
	if distinct > float64(most) {
		all.Count = most
		all.Mirrored = false
		all.isSample = true
		return all
	}
	all.Count = int(distinct)
	return all
}

// At returns the i-th labelling.
func (l Labellings) At(i int) Labels {
	labels := make(Labels, len(l.real))
	if l.isSample {
		draws := random(l.seed, i)
		for _, s := range l.strata {
			shuffled := slices.Clone(s.labels)
			draws.Shuffle(len(shuffled), func(a, b int) { shuffled[a], shuffled[b] = shuffled[b], shuffled[a] })
			s.assign(labels, shuffled)
		}
		return labels
	}

	// The first stratum changes the slowest, and its choices that hold its first unit come
	// first. So the first half has one of each two labellings that mirror each other.
	for _, s := range slices.Backward(l.strata) {
		ways := combin.Binomial(len(s.units), s.smallerSize)
		s.assign(labels, s.choice(i%ways))
		i /= ways
	}
	return labels
}

// choice returns the labels of the units in the i-th way to label the stratum.
func (s stratum) choice(i int) Labels {
	labels := slices.Repeat(Labels{!s.smallerClass}, len(s.units))
	for _, unit := range combin.IndexToCombination(nil, i, len(s.units), s.smallerSize) {
		labels[unit] = s.smallerClass
	}
	return labels
}

func (s stratum) assign(ofSamples, ofUnits Labels) {
	for i, unit := range s.units {
		for _, sample := range unit {
			ofSamples[sample] = ofUnits[i]
		}
	}
}

// Wrong lists the labellings that split the samples otherwise than the real one does.
// Exchanging the two classes whole makes the same split.
func (l Labellings) Wrong() []Labels {
	var wrong []Labels
	for i := range l.Count {
		labels := l.At(i)
		isExchange := slices.EqualFunc(labels, l.real, func(a, b bool) bool { return a != b })
		if !isExchange && !slices.Equal(labels, l.real) {
			wrong = append(wrong, labels)
		}
	}
	return wrong
}

// WrongSplits is [Labellings.Wrong] for a statistic that ignores which class is which: of
// two labellings that mirror each other, it has only one.
func (l Labellings) WrongSplits() []Labels {
	if l.Mirrored {
		l.Count /= 2
	}
	return l.Wrong()
}
