package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"dmh/internal/analysis/confounding"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/qc"
	"dmh/internal/stats"
)

// grouping is the groups that a job compares: its two classes, the values of its factor, or the
// lower and the upper half of its trend.
type grouping struct {
	subject string // what they are, in a sentence
	names   []string
	samples []experiment.Sample // only those in a group
	of      []int               // each sample's, as an index of names
	trend   []float64           // each sample's number, if a trend is tested
}

// groups returns false for a job that compares none.
func (m Method) groups(s *Study) (grouping, bool) {
	if factor := s.Params.Text(FactorParam); factor != "" {
		levels, indices := design.Levels(s.Samples, factor)
		return grouping{subject: "the values of " + factor, names: levels, samples: s.Samples, of: indices}, true
	}
	if trend := s.Params.Text(TrendParam); trend != "" {
		return halves(s.Samples, trend), true
	}
	g := grouping{subject: "the classes", names: []string{s.BaselineClass, s.CaseClass}}
	for group, members := range [][]int{s.Baseline, s.Cases} {
		for _, sample := range members {
			g.samples = append(g.samples, s.Samples[sample])
			g.of = append(g.of, group)
		}
	}
	return g, s.Compares() && min(len(s.Baseline), len(s.Cases)) >= m.FewestCompared
}

// halves parts the samples at the mean of a trend, where their pull on its slope changes sign.
func halves(samples []experiment.Sample, column string) grouping {
	g := grouping{subject: "the low and high values of " + column, names: []string{"low " + column, "high " + column}, samples: samples}
	g.trend, _ = columnNumbers(samples, column) // A trend that is not numbers was refused.
	mean := stat.Mean(g.trend, nil)
	for _, value := range g.trend {
		g.of = append(g.of, stats.Indicator(value > mean))
	}
	return g
}

// designNotes is what a job says of its design, beside what its method found.
type designNotes struct {
	warnings []string // what the job could mistake for the difference that it looks for
	findings []string // what informs its test
}

func (m Method) designNotes(ctx context.Context, study *Study) (designNotes, error) {
	g, compares := m.groups(study)
	if !compares {
		return designNotes{}, nil
	}
	var d design.Design
	var err error
	if m.takes(BlocksParam) {
		d, err = study.Design()
		if err != nil {
			return designNotes{}, err
		}
	} else {
		d.Warnings = m.ignoredBlockWarnings(g.samples)
	}

	ofGroups := *study.Data
	ofGroups.Samples = g.samples
	quality, err := qc.SampleQuality(ctx, &ofGroups)
	if err != nil {
		return designNotes{}, err
	}
	warnings := slices.Concat(d.Warnings, g.columnWarnings(d), g.dyeWarnings(), g.noiseWarnings(quality.Noise), g.rangeWarnings(quality.Ranges))
	return designNotes{warnings: warnings, findings: d.Findings}, nil
}

func (m Method) takes(param Param) bool {
	return slices.ContainsFunc(m.Params, func(p Param) bool { return p.Name == param.Name })
}

func (m Method) ignoredBlockWarnings(samples []experiment.Sample) []string {
	blocks := design.UsualBlocks(samples)
	if len(blocks) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the sample sheet groups the samples by %s, but %s cannot allow for blocks, and takes every sample as independent",
		Series(blocks), m.Name)}
}

func (g grouping) columnWarnings(d design.Design) []string {
	accountedFor := slices.Concat([]string{d.Factor, d.Trend}, d.Blocks, d.Covariates, d.Coinciding)
	var warnings []string
	for _, column := range design.Columns(g.samples) {
		if !slices.Contains(accountedFor, column) && g.isSeparatedBy(column) {
			const message = "the column %q separates %s, and the job does not use it: any difference found may be due to %[1]s"
			warnings = append(warnings, fmt.Sprintf(message, column, g.subject))
		}
	}
	return warnings
}

func (g grouping) isSeparatedBy(column string) bool {
	repeatsGroups := true
	for i, sample := range g.samples {
		repeatsGroups = repeatsGroups && strings.EqualFold(design.Cell(sample, column), g.names[g.of[i]])
	}
	if repeatsGroups {
		return false
	}
	// Numbers may be amounts, such as ages, or categories, such as slides. Those that identify
	// samples or patients are no amounts, and are often given out class by class.
	_, categories := design.Levels(g.samples, column)
	numbers, isNumeric := columnNumbers(g.samples, column)
	isAmount := isNumeric && !design.NamesCategories(column)
	return g.followsCategories(categories) || isAmount && confounding.ByNumbers(numbers, g.of)
}

func (g grouping) followsCategories(categories []int) bool {
	return confounding.ByCategories(categories, g.of) || g.trend != nil && confounding.AlongTrend(categories, g.trend)
}

// columnNumbers gives NaN for a cell that is no number, and false if such a cell is not empty.
func columnNumbers(samples []experiment.Sample, column string) (numbers []float64, isNumeric bool) {
	isNumeric = true
	for _, sample := range samples {
		cell := design.Cell(sample, column)
		number, isNumber := design.Number(cell)
		if !isNumber {
			number = math.NaN()
			isNumeric = isNumeric && cell == ""
		}
		numbers = append(numbers, number)
	}
	return numbers, isNumeric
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
	if !g.followsCategories(categories) {
		return nil
	}
	return []string{fmt.Sprintf("the dye separates %s, which were not labelled the same way round: normalisation takes out a bias of the whole array, "+
		"but a probe that favours one dye will look like a difference", g.subject)}
}
