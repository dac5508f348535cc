package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"dmh/internal/analysis/confounding"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/qc"
	"dmh/internal/stats"
)

// minNoiseRatio is how much noisier one group must be than another to matter. Arrays of
// equal quality often fall in the order of a few samples' classes by chance.
const minNoiseRatio = 1.2

// grouping is the groups that a job compares: its two classes, or the values of its factor.
type grouping struct {
	subject string // what they are, in a sentence
	names   []string
	samples []experiment.Sample // only those in a group
	of      []int               // each sample's, as an index of names
}

// groups returns false for a job that compares none.
func (s *Study) groups() (grouping, bool) {
	if factor := s.Params.Text(FactorParam); factor != "" {
		levels, indices := design.Levels(s.Samples, factor)
		return grouping{subject: "the values of " + factor, names: levels, samples: s.Samples, of: indices}, true
	}
	g := grouping{subject: "the classes", names: []string{s.BaselineClass, s.CaseClass}}
	for group, members := range [][]int{s.Baseline, s.Cases} {
		for _, sample := range members {
			g.samples = append(g.samples, s.Samples[sample])
			g.of = append(g.of, group)
		}
	}
	return g, s.Compares()
}

// designWarnings names what the job could mistake for the difference that it looks for.
func (m Method) designWarnings(ctx context.Context, study *Study) ([]string, error) {
	g, compares := study.groups()
	warnings := m.ignoredBlockWarnings(g.samples, compares)
	var d design.Design
	if m.takes(BlocksParam) {
		// This fails only for a job with too few samples to test anything, which says so itself.
		d, _ = study.Design()
		warnings = d.Warnings
	}
	if !compares {
		return warnings, nil
	}

	for _, column := range design.Columns(g.samples) {
		isNamed := slices.Contains(d.Coinciding, column)
		if !isNamed && !study.uses(column) && g.isSeparatedBy(column) {
			warnings = append(warnings, fmt.Sprintf("the column %q separates %s, and the job does not use it: any difference found may be due to %s",
				column, g.subject, column))
		}
	}
	warnings = append(warnings, g.dyeWarnings()...)

	ofGroups := *study.Data
	ofGroups.Samples = g.samples
	noise, err := qc.SampleNoise(ctx, &ofGroups)
	if err != nil {
		return nil, err
	}
	return append(warnings, g.qualityWarnings(noise)...), nil
}

func (m Method) takes(param Param) bool {
	return slices.ContainsFunc(m.Params, func(p Param) bool { return p.Name == param.Name })
}

func (m Method) ignoredBlockWarnings(samples []experiment.Sample, compares bool) []string {
	blocks := design.UsualBlocks(samples)
	if !compares || len(blocks) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the sample sheet groups the samples by %s, but %s cannot allow for blocks, and takes every sample as independent",
		Series(blocks), m.Name)}
}

// uses reports whether the job tests a column of the sheet, or allows for it.
func (s *Study) uses(column string) bool {
	request := designRequest(s.Params)
	return column == request.Factor || slices.Contains(request.Blocks, column) || slices.Contains(request.Covariates, column)
}

func (g grouping) isSeparatedBy(column string) bool {
	numbers := make([]float64, len(g.samples))
	isNumeric := true
	repeatsGroups := true
	for i, sample := range g.samples {
		cell := design.Cell(sample, column)
		repeatsGroups = repeatsGroups && strings.EqualFold(cell, g.names[g.of[i]])
		number, isNumber := design.Number(cell)
		if !isNumber {
			number = math.NaN()
			isNumeric = isNumeric && cell == ""
		}
		numbers[i] = number
	}
	if repeatsGroups {
		return false
	}
	// Numbers may be amounts, such as ages, or categories, such as slides.
	_, categories := design.Levels(g.samples, column)
	return confounding.ByCategories(categories, g.of) || isNumeric && confounding.ByNumbers(numbers, g.of)
}

// dyeWarnings goes by the dye that most of a sample's arrays had. A dye swap is balanced.
func (g grouping) dyeWarnings() []string {
	const mostlyCy3, balanced, mostlyCy5, unknown = 0, 1, 2, -1
	categories := make([]int, len(g.samples))
	for i, sample := range g.samples {
		inCy5 := Count(sample.Arrays, func(array string) bool { return sample.Dyes[array] == "cy5" })
		inCy3 := Count(sample.Arrays, func(array string) bool { return sample.Dyes[array] == "cy3" })
		switch {
		case inCy5 > inCy3:
			categories[i] = mostlyCy5
		case inCy3 > inCy5:
			categories[i] = mostlyCy3
		case inCy5 > 0:
			categories[i] = balanced
		default:
			categories[i] = unknown
		}
	}
	if !confounding.ByCategories(categories, g.of) {
		return nil
	}
	return []string{fmt.Sprintf("the dye separates %s, which were not labelled the same way round: normalisation takes out a bias of the whole array, "+
		"but a probe that favours one dye will look like a difference", g.subject)}
}

func (g grouping) qualityWarnings(noise []float64) []string {
	byGroup := make([][]float64, len(g.names))
	for i, group := range g.of {
		byGroup[group] = stats.AppendPresent(byGroup[group], noise[i:i+1])
	}
	medians := make([]float64, len(byGroup))
	for group, values := range byGroup {
		medians[group] = stats.Median(values)
	}
	worst := slices.Index(medians, slices.Max(medians))
	best := slices.Index(medians, slices.Min(medians))
	if worst < 0 || medians[worst] < minNoiseRatio*medians[best] || !confounding.ByNumbers(noise, g.of) {
		return nil
	}
	return []string{fmt.Sprintf("array quality separates %s: the samples of %s are noisier than those of %s (a median standard deviation of %.2g "+
		"against %.2g), so a difference found may be one of quality", g.subject, g.names[worst], g.names[best], medians[worst], medians[best])}
}
