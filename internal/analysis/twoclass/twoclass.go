// Package twoclass holds the values of samples in two classes, and draws the
// labellings and resamples that the methods on them share. Each draw depends only
// on a seed and its own number, so draws can be made on any core in any order.
package twoclass

import (
	"slices"

	"dmh/internal/stats"
	"dmh/internal/table"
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

// Data has a column of values per sample, with NaN where one is missing. Without
// columns it describes the samples alone.
type Data struct {
	Columns [][]float64
	Labels  Labels
	Blocks  Blocks
}

// Pick returns some of the samples.
func (d Data) Pick(samples []int) Data {
	return Data{Columns: table.Pick(d.Columns, samples), Labels: table.Pick(d.Labels, samples), Blocks: table.Pick(d.Blocks, samples)}
}

// Tested returns what a test within the blocks works on. Each unit is one sample, with the mean
// of its samples' values. If the units form pairs, those without a partner are left out.
func (d Data) Tested() Data {
	pooled := d.pooled()
	var matched []int
	for _, pair := range pooled.Pairs() {
		matched = append(matched, pair.Baseline, pair.Case)
	}
	if matched == nil {
		return pooled
	}
	slices.Sort(matched)
	return pooled.Pick(matched)
}

func (d Data) pooled() Data {
	var pooled Data
	for _, unit := range d.Blocks.units(len(d.Labels)) {
		if d.Columns != nil {
			pooled.Columns = append(pooled.Columns, stats.RowMeans(table.Pick(d.Columns, unit)))
		}
		pooled.Labels = append(pooled.Labels, d.Labels[unit[0]])
		pooled.Blocks = append(pooled.Blocks, d.Blocks.of(unit[0]))
	}
	return pooled
}

// Summaries describes each probe.
func (d Data) Summaries() []stats.TwoSample {
	baseline, cases := d.Labels.Split()
	return stats.TwoSamples(len(d.Columns[0]), table.Pick(d.Columns, baseline), table.Pick(d.Columns, cases))
}
