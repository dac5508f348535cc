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

// matrix holds the values of the testable probes, in a form in which one sum over its
// columns is all that a labelling changes.
type matrix struct {
	rows    []int       // of the probes in the input
	columns [][]float64 // 0 where missing
	counts  []float64   // of each probe's values
	squares []float64   // their sum of squares

	// Without pairs, a column is a sample less each probe's mean, and gaps lists its missing
	// probes. With them, a column is a pair's case value less its baseline value.
	gaps  [][]int32
	pairs []twoclass.Pair
}

func testableRows(summaries []stats.TwoSample) []int {
	rows := make([]int, 0, len(summaries))
	for row, s := range summaries {
		if s.Testable() {
			rows = append(rows, row)
		}
	}
	return rows
}

func newUnpairedMatrix(data twoclass.Data, summaries []stats.TwoSample) *matrix {
	m := &matrix{rows: testableRows(summaries), gaps: make([][]int32, len(data.Columns))}
	m.counts = make([]float64, len(m.rows))
	m.squares = make([]float64, len(m.rows))
	means := make([]float64, len(m.rows))
	varies := make([]bool, len(m.rows))
	for i, row := range m.rows {
		m.counts[i] = summaries[row].Baselines + summaries[row].Cases
		means[i] = summaries[row].Mean()
		varies[i] = !summaries[row].IsConstant()
	}
	for sample, values := range data.Columns {
		column := make([]float64, len(m.rows))
		for i, row := range m.rows {
			v := values[row] - means[i]
			if math.IsNaN(v) {
				m.gaps[sample] = append(m.gaps[sample], int32(i))
			} else if varies[i] {
				column[i] = v
				m.squares[i] += v * v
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

// statistics returns each probe's difference and its standard error under a labelling.
// They last until the workspace is used again.
func (m *matrix) statistics(labels twoclass.Labels, work *workspace) (differences, errs []float64) {
	work.differences = zeroed(work.differences, len(m.rows))
	work.errs = zeroed(work.errs, len(m.rows))
	if m.pairs != nil {
		m.pairedStatistics(labels, work)
	} else {
		m.unpairedStatistics(labels, work)
	}
	return work.differences, work.errs
}

func zeroed(buffer []float64, n int) []float64 {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

// unpairedStatistics gives the difference of the class means, and √(v (1/n₁ + 1/n₂)) with v
// the pooled variance. Both are 0 if a class is left without values.
func (m *matrix) unpairedStatistics(labels twoclass.Labels, work *workspace) {
	// Always summing the first sample's class makes exchanged labels give exactly opposite
	// differences, which matters where a permuted d ties with a cut point.
	baseline, summed := labels.Split()
	sign := 1.0
	if !labels[0] {
		summed, sign = baseline, -1
	}

	// The sums and the counts of missing values are replaced by the results, probe by probe.
	sums, absent := work.differences, work.errs
	for _, sample := range summed {
		floats.Add(sums, m.columns[sample])
		for _, i := range m.gaps[sample] {
			absent[i]++
		}
	}
	for i, sum := range sums {
		all := m.counts[i]
		inClass := float64(len(summed)) - absent[i]
		factor := 0.0 // 1/n₁ + 1/n₂
		if inClass > 0 && inClass < all {
			factor = all / (inClass * (all - inClass))
		}
		work.differences[i] = sign * sum * factor
		work.errs[i] = math.Sqrt(factor * m.unexplained(i, sum*sum*factor) / (all - 2))
	}
}

// unexplained returns what is left of a probe's sum of squares.
func (m *matrix) unexplained(probe int, explained float64) float64 {
	left := m.squares[probe] - explained
	if left < roundingShare*m.squares[probe] {
		return 0
	}
	return left
}

// d returns difference / (standard error + s0) for each probe. It lasts until the workspace
// is used again.
func (m *matrix) d(labels twoclass.Labels, s0 float64, work *workspace) []float64 {
	d, errs := m.statistics(labels, work)
	floats.AddConst(s0, errs)
	floats.Div(d, errs)
	return d
}

// sortedD is [matrix.d] in ascending order.
func (m *matrix) sortedD(labels twoclass.Labels, s0 float64, work *workspace) []stats.Ranked {
	return work.sorter.Sort(m.d(labels, s0, work))
}
