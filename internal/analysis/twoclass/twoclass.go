// Package twoclass holds the values of samples in two classes, and draws the
// labellings and resamples that the methods on them share. Each draw depends only
// on a seed and its own number, so draws can be made on any core in any order.
package twoclass

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"dmh/internal/stats"
)

// Labels says of each sample whether it is in the case class, or else the baseline.
type Labels []bool

// Split returns the samples of the baseline class and of the case class.
func (l Labels) Split() (baseline, cases []int) {
	for i, isCase := range l {
		if isCase {
			cases = append(cases, i)
		} else {
			baseline = append(baseline, i)
		}
	}
	return baseline, cases
}

// Labellings are ways to deal the labels anew.
type Labellings struct {
	Count int
	At    func(i int) Labels

	// Mirrored says that the second half is the first with the classes exchanged.
	Mirrored bool
}

// Labellings returns all the distinct ones, or if those exceed most, that many random ones.
func (l Labels) Labellings(most int, seed uint64) Labellings {
	_, cases := l.Split()
	n, k := len(l), min(len(cases), len(l)-len(cases))
	if math.Round(combin.GeneralizedBinomial(float64(n), float64(k))) > float64(most) {
		return Labellings{Count: most, At: func(i int) Labels {
			shuffled := slices.Clone(l)
			random(seed, i).Shuffle(n, func(a, b int) { shuffled[a], shuffled[b] = shuffled[b], shuffled[a] })
			return shuffled
		}}
	}
	// In the order of combinations, those that hold the first sample come first.
	return Labellings{Count: combin.Binomial(n, k), Mirrored: 2*k == n, At: func(i int) Labels {
		smaller := k == len(cases)
		labels := slices.Repeat(Labels{!smaller}, n)
		for _, sample := range combin.IndexToCombination(nil, i, n, k) {
			labels[sample] = smaller
		}
		return labels
	}}
}

// Resample draws, in each sample's place, one of its class.
func (l Labels) Resample(seed uint64, i int) []int {
	baseline, cases := l.Split()
	drawn, r := make([]int, len(l)), random(seed, i)
	for sample, isCase := range l {
		class := [2][]int{baseline, cases}[stats.Indicator(isCase)]
		drawn[sample] = class[r.IntN(len(class))]
	}
	return drawn
}

// Folds deals each class at random into folds, and returns each sample's.
func (l Labels) Folds(folds int, seed uint64) []int {
	baseline, cases := l.Split()
	foldOf, r, next := make([]int, len(l)), random(seed, 0), 0
	for _, class := range [][]int{baseline, cases} {
		for _, k := range r.Perm(len(class)) {
			foldOf[class[k]], next = next%folds, next+1
		}
	}
	return foldOf
}

func random(seed uint64, draw int) *rand.Rand {
	const spread = 0x9e3779b97f4a7c15 // keeps neighbouring draws' states apart
	return rand.New(rand.NewPCG(seed, uint64(draw+1)*spread))
}

// Data has a column of values per sample, with NaN where one is missing.
type Data struct {
	Columns [][]float64
	Labels  Labels
}

// Where returns the samples that pass a test.
func (d Data) Where(keep func(sample int) bool) Data {
	var kept Data
	for i, column := range d.Columns {
		if keep(i) {
			kept.Columns, kept.Labels = append(kept.Columns, column), append(kept.Labels, d.Labels[i])
		}
	}
	return kept
}

// Summaries describes each probe.
func (d Data) Summaries() []stats.TwoSample {
	summaries := make([]stats.TwoSample, len(d.Columns[0]))
	var values [2][]float64
	for probe := range summaries {
		values[0], values[1] = values[0][:0], values[1][:0]
		for i, column := range d.Columns {
			if class := stats.Indicator(d.Labels[i]); !math.IsNaN(column[probe]) {
				values[class] = append(values[class], column[probe])
			}
		}
		summaries[probe] = stats.NewTwoSample(values[0], values[1])
	}
	return summaries
}
