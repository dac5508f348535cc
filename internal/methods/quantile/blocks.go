package quantile

import (
	"fmt"
	"slices"
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// lociModel says how the blocks and covariates bear on loci. Those are called over all the
// samples, also the ones outside a comparison, which may lack a value in any column.
type lociModel struct {
	// units lists the samples that count as one, by their place in the order of names.
	units [][]int
	terms [][]float64 // each with a value for every unit

	adjusted, pooled []string // the columns that give the terms, and the units
	warnings         []string
}

// newLociModel takes the samples in the order of their names.
//
// A block within the classes, such as a patient with several biopsies, has its methylation in
// common, so taking it out would take out the loci. Its samples count as one instead. A batch has
// only an artefact in common, and is a term wherever it lies.
func newLociModel(samples []experiment.Sample, job design.Design) lociModel {
	var m lociModel
	var blocks []string
	for _, block := range slices.Concat(job.CrossingBlocks, job.UnitBlocks, job.LooseBlocks) {
		isWithin := slices.Contains(job.UnitBlocks, block)
		coincides := false
		if job.Kind == design.NoTest {
			isWithin, coincides = relationToClasses(samples, block)
		}
		switch {
		case coincides:
			const warning = "%s coincides with the classes, so it is not allowed for: a locus that only one class has may be due to it"
			m.warnings = append(m.warnings, fmt.Sprintf(warning, block))
		case isWithin && !strings.EqualFold(block, "batch"):
			m.pooled = append(m.pooled, block)
		default:
			blocks = append(blocks, block)
		}
	}

	m.units = joinSamples(samples, m.pooled)
	var terms [][]float64
	for _, block := range blocks {
		terms = append(terms, blockTerms(samples, block)...)
	}
	for _, covariate := range job.Covariates {
		terms = append(terms, covariateTerms(samples, covariate)...)
	}
	for _, term := range terms {
		byUnit := make([]float64, len(m.units))
		for u, unit := range m.units {
			for _, sample := range unit {
				byUnit[u] += term[sample] / float64(len(unit))
			}
		}
		m.terms = append(m.terms, byUnit)
	}
	m.adjusted = slices.Concat(blocks, job.Covariates)
	return m
}

// relationToClasses reports whether each of a block's values lies within one of several classes,
// and whether each class has just one of them too.
func relationToClasses(samples []experiment.Sample, block string) (isWithin, coincides bool) {
	_, levels := design.Levels(samples, block)
	classOf := map[int]string{}
	classes := map[string]bool{}
	for s, sample := range samples {
		if sample.Class == "" || levels[s] < 0 {
			continue
		}
		if class, seen := classOf[levels[s]]; seen && class != sample.Class {
			return false, false
		}
		classOf[levels[s]] = sample.Class
		classes[sample.Class] = true
	}
	isWithin = len(classes) > 1
	return isWithin, isWithin && len(classOf) == len(classes)
}

// joinSamples groups the samples that any of some blocks puts together.
func joinSamples(samples []experiment.Sample, blocks []string) [][]int {
	leaders := table.Indices(len(samples)) // the first sample of each one's group
	for _, block := range blocks {
		_, levels := design.Levels(samples, block)
		for s, level := range levels {
			if level < 0 {
				continue
			}
			first := slices.Index(levels, level)
			kept := min(leaders[s], leaders[first])
			merged := max(leaders[s], leaders[first])
			for other := range leaders {
				if leaders[other] == merged {
					leaders[other] = kept
				}
			}
		}
	}
	units := make([][]int, len(samples))
	for s, leader := range leaders {
		units[leader] = append(units[leader], s)
	}
	return slices.DeleteFunc(units, func(unit []int) bool { return unit == nil })
}

// blockTerms has an indicator for each of a block's values. With the intercept, the samples
// that lack one form a further group.
func blockTerms(samples []experiment.Sample, block string) [][]float64 {
	values, levels := design.Levels(samples, block)
	terms := make([][]float64, len(values))
	for value := range terms {
		for _, level := range levels {
			terms[value] = append(terms[value], float64(stats.Indicator(level == value)))
		}
	}
	return terms
}

// covariateTerms are a column's numbers, and an indicator of the samples that lack one.
func covariateTerms(samples []experiment.Sample, covariate string) [][]float64 {
	numbers := make([]float64, len(samples))
	lacking := make([]float64, len(samples))
	for s, sample := range samples {
		if number, ok := design.Number(design.Cell(sample, covariate)); ok {
			numbers[s] = number
		} else {
			lacking[s] = 1
		}
	}
	return [][]float64{numbers, lacking}
}

// pool turns a column for each sample into one for each unit.
func (m lociModel) pool(columns [][]float64) [][]float64 {
	pooled := make([][]float64, len(m.units))
	for u, unit := range m.units {
		pooled[u] = columns[unit[0]]
		if len(unit) > 1 {
			pooled[u] = stats.RowMeans(table.Pick(columns, unit))
		}
	}
	return pooled
}

// unitOf returns the index of the unit that holds a sample.
func (m lociModel) unitOf(sample int) int {
	return slices.IndexFunc(m.units, func(unit []int) bool { return slices.Contains(unit, sample) })
}

// spread gives each of a number of samples a column of its own, with the values of its unit.
func (m lociModel) spread(pooled [][]float64, samples int) [][]float64 {
	columns := make([][]float64, samples)
	for u, unit := range m.units {
		columns[unit[0]] = pooled[u]
		for _, sample := range unit[1:] {
			columns[sample] = slices.Clone(pooled[u])
		}
	}
	return columns
}

// incompleteBlocks lists the columns that look like blocks, but in which a sample has no value.
func incompleteBlocks(samples []experiment.Sample) []string {
	return slices.DeleteFunc(design.UsualBlocks(samples), func(block string) bool {
		return !slices.ContainsFunc(samples, func(sample experiment.Sample) bool { return design.Cell(sample, block) == "" })
	})
}

// blockWarnings are for a job that tests nothing. One that does has them from its design.
func (o *outcome) blockWarnings() []string {
	warnings := o.lociModel.warnings
	if incomplete := incompleteBlocks(o.study.Samples); len(incomplete) > 0 && o.design.Kind == design.NoTest {
		const warning = "some samples have no value for %s, so that is not allowed for; fill the sheet in, or exclude those samples"
		warnings = append(warnings, fmt.Sprintf(warning, analysis.Series(incomplete)))
	}
	return warnings
}
