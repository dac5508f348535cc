package overview

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/stats/linmod"
	"dmh/internal/table"
)

// association says how far a column of the sheet explains a component.
type association struct {
	column    sheetColumn
	component int // from 0
	share     float64
	p, q      float64
}

// sheetColumn is a column of the sample sheet, over the samples that have a value in it.
type sheetColumn struct {
	name    string
	samples []int

	levels  []string
	indices []int     // of each sample's level
	numbers []float64 // nil for a column of categories
}

// readColumn takes a column for numbers if all its values are, unless it is the class or a block.
func readColumn(samples []experiment.Sample, name string) sheetColumn {
	column := sheetColumn{name: name}
	levels, indices := design.Levels(samples, name)
	column.levels = levels
	isNumbers := !design.NamesCategories(name)
	for sample, index := range indices {
		if index < 0 {
			continue
		}
		number, isNumber := design.Number(levels[index])
		isNumbers = isNumbers && isNumber
		column.samples = append(column.samples, sample)
		column.indices = append(column.indices, index)
		column.numbers = append(column.numbers, number)
	}
	if !isNumbers {
		column.numbers = nil
	}
	return column
}

// terms returns the degrees of freedom that the column takes.
func (c sheetColumn) terms() int {
	if c.numbers != nil {
		return min(len(c.levels)-1, 1)
	}
	return len(c.levels) - 1
}

// explained returns R² for some values, of the column's samples: by a line on numbers, or by the
// means of categories.
func (c sheetColumn) explained(values []float64) float64 {
	if c.numbers != nil {
		r := stats.Correlation(c.numbers, values)
		return r * r
	}
	mean, variance := stat.PopMeanVariance(values, nil)
	deviations := make([]float64, len(c.levels))
	counts := make([]float64, len(c.levels))
	for i, level := range c.indices {
		deviations[level] += values[i] - mean
		counts[level]++
	}
	between := 0.0
	for level, deviation := range deviations {
		between += deviation * deviation / counts[level]
	}
	return min(between/(variance*float64(len(values))), 1)
}

// associate tests each column of the sheet against each component, by the F of a regression or
// a one-way analysis of variance, and lists the strongest first. A sample without a value takes no
// part. A column that is constant, or gives every sample a category of its own, is passed over.
func associate(samples []experiment.Sample, components [][]float64) []association {
	var associations []association
	var pValues []float64
	for _, name := range design.Columns(samples) {
		column := readColumn(samples, name)
		terms := column.terms()
		df := float64(len(column.samples) - 1 - terms)
		if terms < 1 || df < 1 {
			continue
		}
		tail := linmod.NewFTail(terms, df)
		for component, scores := range components {
			share := column.explained(table.Pick(scores, column.samples))
			p := tail.PValue(share / float64(terms) / ((1 - share) / df))
			if !math.IsNaN(p) {
				associations = append(associations, association{column: column, component: component, share: share, p: p})
				pValues = append(pValues, p)
			}
		}
	}
	for i, q := range stats.QValues(pValues) {
		associations[i].q = q
	}
	slices.SortStableFunc(associations, func(a, b association) int { return cmp.Compare(a.p, b.p) })
	return associations
}
