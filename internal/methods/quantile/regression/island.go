package regression

import (
	"math"
	"slices"
)

// island holds the cells of one island, without the samples and probes that have
// none, and then the effects fitted to them.
type island struct {
	samples, probes, cells int

	ratios    []float64 // sample by sample; NaN where missing
	columns   []int     // each sample's place in the experiment
	rows      []int     // each probe's
	perSample []int     // counts of cells
	perProbe  []int
	largest   float64 // size of a ratio

	sampleEffects, probeEffects []float64
}

func (is *island) gather(ratios [][]float64, rows []int) {
	is.rows = is.rows[:0]
	for _, row := range rows {
		if slices.ContainsFunc(ratios, func(column []float64) bool { return !math.IsNaN(column[row]) }) {
			is.rows = append(is.rows, row)
		}
	}
	is.probes = len(is.rows)
	is.samples = 0
	is.cells = 0
	is.largest = 0
	is.columns = is.columns[:0]
	is.perSample = is.perSample[:0]
	filled(&is.perProbe, is.probes, len(ratios))
	resize(&is.ratios, len(ratios)*is.probes)
	for i, column := range ratios {
		is.addSample(i, column)
	}
}

// addSample takes in a column's cells, unless they are all missing.
func (is *island) addSample(index int, column []float64) {
	cells := is.sample(is.samples)
	count := is.probes
	largest := is.largest
	for p, row := range is.rows {
		cells[p] = column[row]
		size := math.Abs(column[row])
		switch {
		case size <= largest:
		case math.IsNaN(size):
			is.perProbe[p]--
			count--
		default:
			largest = size
		}
	}
	is.largest = largest
	if count > 0 {
		is.columns = append(is.columns, index)
		is.perSample = append(is.perSample, count)
		is.samples++
		is.cells += count
	}
}

func (is *island) sample(s int) []float64 {
	return is.ratios[s*is.probes : (s+1)*is.probes]
}

func (is *island) df() int {
	return is.cells - (is.samples + is.probes - 1)
}

// objective returns Σ ρ_τ of the residuals, where ρ_τ(r) = (|r| + (2τ − 1) r) / 2.
func (is *island) objective(tau Tau) float64 {
	var sum, sizes float64
	for s, a := range is.sampleEffects {
		for p, y := range is.sample(s) {
			if r := y - a - is.probeEffects[p]; !math.IsNaN(r) {
				sum += r
				sizes += math.Abs(r)
			}
		}
	}
	return (sizes + (2*tau.Float()-1)*sum) / 2
}
