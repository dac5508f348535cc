package significance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/stats"
)

// completePairs returns data in which a value is missing wherever its partner is, so that
// the difference of the class means is the mean of the pairs' differences.
func completePairs(data twoclass.Data, pairs []twoclass.Pair) twoclass.Data {
	data.Columns = slices.Clone(data.Columns)
	for _, pair := range pairs {
		baseline := slices.Clone(data.Columns[pair.Baseline])
		cases := slices.Clone(data.Columns[pair.Case])
		for row := range baseline {
			if math.IsNaN(baseline[row] + cases[row]) {
				baseline[row] = math.NaN()
				cases[row] = math.NaN()
			}
		}
		data.Columns[pair.Baseline] = baseline
		data.Columns[pair.Case] = cases
	}
	return data
}

func newPairedMatrix(data twoclass.Data, pairs []twoclass.Pair, summaries []stats.TwoSample) *matrix {
	m := &matrix{rows: testableRows(summaries), pairs: pairs}
	m.counts = make([]float64, len(m.rows))
	m.squares = make([]float64, len(m.rows))
	for _, pair := range pairs {
		column := make([]float64, len(m.rows))
		for i, row := range m.rows {
			if v := data.Columns[pair.Case][row] - data.Columns[pair.Baseline][row]; !math.IsNaN(v) {
				column[i] = v
				m.squares[i] += v * v
				m.counts[i]++
			}
		}
		m.columns = append(m.columns, column)
	}
	return m
}

// pairedStatistics gives the mean of the n pairs' differences, and their standard deviation
// over √n. A labelling can only exchange a pair's two samples, which changes a sign.
func (m *matrix) pairedStatistics(labels twoclass.Labels, work *workspace) {
	sums := work.differences
	for i, pair := range m.pairs {
		if labels[pair.Case] {
			floats.Add(sums, m.columns[i])
		} else {
			floats.Sub(sums, m.columns[i])
		}
	}
	for i, sum := range sums {
		n := m.counts[i]
		work.differences[i] = sum / n
		work.errs[i] = math.Sqrt(m.unexplained(i, sum*sum/n) / (n * (n - 1)))
	}
}
