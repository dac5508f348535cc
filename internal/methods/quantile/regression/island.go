package regression

import (
	"math"

	"dmh/internal/stats"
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
		for _, column := range ratios {
			if !math.IsNaN(column[row]) {
				is.rows = append(is.rows, row)
				break
			}
		}
	}
	is.samples, is.probes, is.cells = 0, len(is.rows), 0
	is.columns, is.perSample = is.columns[:0], is.perSample[:0]
	perProbe, largest := filled(&is.perProbe, is.probes, 0), 0.0
	resize(&is.ratios, len(ratios)*is.probes)

	for i, column := range ratios {
		cells, count := is.sample(is.samples), 0
		for p, row := range is.rows {
			v := column[row]
			present := stats.Indicator(!math.IsNaN(v))
			cells[p], perProbe[p], count = v, perProbe[p]+present, count+present
			if math.Abs(v) > largest {
				largest = math.Abs(v)
			}
		}
		if count > 0 {
			is.columns, is.perSample = append(is.columns, i), append(is.perSample, count)
			is.samples, is.cells = is.samples+1, is.cells+count
		}
	}
	is.largest = largest
}

func (is *island) sample(s int) []float64 {
	return is.ratios[s*is.probes : (s+1)*is.probes]
}

func (is *island) df() int {
	return is.cells - (is.samples + is.probes - 1)
}

// summarise returns Σ ρ_τ of the residuals, where ρ_τ(r) = (|r| + (2τ − 1) r) / 2,
// and their mean.
func (is *island) summarise(tau Tau) (objective, mean float64) {
	var sum, sizes float64
	for s, a := range is.sampleEffects {
		for p, y := range is.sample(s) {
			if r := y - a - is.probeEffects[p]; !math.IsNaN(r) {
				sum, sizes = sum+r, sizes+math.Abs(r)
			}
		}
	}
	return (sizes + (2*tau.Float()-1)*sum) / 2, sum / float64(is.cells)
}
