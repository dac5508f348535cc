package overview

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/table"
)

const (
	// legendEntries is as many as fit beside a figure.
	legendEntries = 20

	// numberSteps is the number of shades that a column of numbers is shown in.
	numberSteps = 5
)

// Seven colours and four shapes make 28 different marks before any repeats.
var (
	palette = []color.Color{figure.Sky, figure.Orange, figure.Green, figure.Purple, figure.Blue, figure.Vermilion, figure.Black}
	shapes  = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}, draw.CrossGlyph{}}
)

// colourGroup is some samples that are drawn alike.
type colourGroup struct {
	label   string // empty if the legend has no place for it
	samples []int
	colour  color.Color
	shape   draw.GlyphDrawer
}

// samplesNamed returns the job's samples in the order of a table's rows.
func samplesNamed(s *analysis.Source, names []string) []experiment.Sample {
	return table.Pick(s.Samples, analysis.RowsOf(names, experiment.Names(s.Samples)))
}

// colourGroups sorts samples by a column of the sheet, which may be none.
func colourGroups(samples []experiment.Sample, name string) []colourGroup {
	column := readColumn(samples, name)
	groups := categoryGroups(column)
	if column.numbers != nil && len(column.levels) > numberSteps {
		groups = numberGroups(column)
	}

	rest := colourGroup{colour: figure.Grey, shape: draw.RingGlyph{}}
	if len(groups) > 0 {
		rest.label = "no value"
	}
	for sample := range samples {
		if !slices.Contains(column.samples, sample) {
			rest.samples = append(rest.samples, sample)
		}
	}
	return slices.DeleteFunc(append(groups, rest), func(group colourGroup) bool { return len(group.samples) == 0 })
}

func categoryGroups(column sheetColumn) []colourGroup {
	groups := make([]colourGroup, len(column.levels))
	for i, level := range column.levels {
		groups[i] = colourGroup{colour: palette[i%len(palette)], shape: shapes[i%len(shapes)]}
		if len(groups) <= legendEntries {
			groups[i].label = figure.Plain(level)
		}
	}
	for i, level := range column.indices {
		groups[level].samples = append(groups[level].samples, column.samples[i])
	}
	return groups
}

// numberGroups cuts a column's range into equal steps, from light to dark.
func numberGroups(column sheetColumn) []colourGroup {
	low := slices.Min(column.numbers)
	step := (slices.Max(column.numbers) - low) / numberSteps
	groups := make([]colourGroup, numberSteps)
	for i := range groups {
		groups[i] = colourGroup{
			label:  fmt.Sprintf("%.4g to %.4g", low+float64(i)*step, low+float64(i+1)*step),
			colour: shade(float64(i+1) / numberSteps),
			shape:  draw.CircleGlyph{},
		}
	}
	for i, number := range column.numbers {
		group := 0
		if step > 0 {
			group = min(int((number-low)/step), numberSteps-1)
		}
		groups[group].samples = append(groups[group].samples, column.samples[i])
	}
	return groups
}

// shade runs from near white at 0 to dark green at 1. Blue and vermilion are kept for methylation.
func shade(depth float64) color.RGBA {
	mix := func(light, dark float64) uint8 { return uint8(light + depth*(dark-light)) }
	return color.RGBA{R: mix(240, 0), G: mix(248, 80), B: mix(235, 60), A: 255}
}
