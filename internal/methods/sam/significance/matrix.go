package significance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/stats"
)

// roundingShare of a probe's sum of squares is what cancellation may leave of it
// where nothing varies within the classes.
const roundingShare = 1e-13

// matrix holds the testable probes, each centred on its mean, so that the sum over
// one class is all that a labelling changes.
type matrix struct {
	rows    []int
	columns [][]float64 // 0 where missing
	gaps    [][]int32   // each sample's missing probes
	counts  []float64   // of each probe's values
	squares []float64   // their sum of squares
}

func newMatrix(data twoclass.Data, summaries []stats.TwoSample) *matrix {
	n := len(summaries)
	m := &matrix{rows: make([]int, 0, n), counts: make([]float64, 0, n), gaps: make([][]int32, len(data.Columns))}
	means, varies := make([]float64, 0, n), make([]bool, 0, n)
	for row, s := range summaries {
		if s.Testable() {
			m.rows, m.counts = append(m.rows, row), append(m.counts, s.Baselines+s.Cases)
			means, varies = append(means, s.Mean()), append(varies, !s.IsConstant())
		}
	}
	m.squares = make([]float64, len(m.rows))
	for sample, values := range data.Columns {
		column := make([]float64, len(m.rows))
		for i, row := range m.rows {
			if v := values[row] - means[i]; math.IsNaN(v) {
				m.gaps[sample] = append(m.gaps[sample], int32(i))
			} else if varies[i] {
				column[i], m.squares[i] = v, m.squares[i]+v*v
			}
		}
		m.columns = append(m.columns, column)
	}
	return m
}

// workspace is the memory that one goroutine reuses.
type workspace struct {
	differences, errs []float64
	sorter            stats.Sorter
}

// statistics returns each probe's difference of means and its pooled standard
// error. Both are 0 if a class is left without values.
func (m *matrix) statistics(labels twoclass.Labels, work *workspace) (differences, errs []float64) {
	n := len(m.rows)
	work.differences, work.errs = slices.Grow(work.differences[:0], n)[:n], slices.Grow(work.errs[:0], n)[:n]
	sums, absent := work.differences, work.errs
	clear(sums)
	clear(absent)
	// Always summing the first sample's class makes exchanged labels give exactly opposite
	// differences, which matters where a permuted d ties with a cut point.
	baseline, summed := labels.Split()
	sign := 1.0
	if !labels[0] {
		summed, sign = baseline, -1
	}
	for _, sample := range summed {
		floats.Add(sums, m.columns[sample])
		for _, i := range m.gaps[sample] {
			absent[i]++
		}
	}
	for i, sum := range sums {
		all, inClass := m.counts[i], float64(len(summed))-absent[i]
		factor := 0.0 // 1/n₁ + 1/n₂
		if inClass > 0 && inClass < all {
			factor = all / (inClass * (all - inClass))
		}
		within := m.squares[i] - sum*sum*factor
		if within < roundingShare*m.squares[i] {
			within = 0
		}
		work.differences[i], work.errs[i] = sign*sum*factor, math.Sqrt(factor*within/(all-2))
	}
	return work.differences, work.errs
}

// sortedD lasts until the workspace is used again.
func (m *matrix) sortedD(labels twoclass.Labels, s0 float64, work *workspace) []stats.Ranked {
	d, errs := m.statistics(labels, work)
	floats.AddConst(s0, errs)
	floats.Div(d, errs)
	return work.sorter.Sort(d)
}
