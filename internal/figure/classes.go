package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/experiment"
)

// Classes colours a job's samples.
type Classes struct {
	Baseline, Case string
	Samples        []experiment.Sample
}

// Directed marks loci by their direction. x and y have an entry for each.
func (c Classes) Directed(p Panel, directions []string, x, y []float64) {
	for _, kind := range []struct {
		direction, words string
		color            color.Color
		shape            draw.GlyphDrawer
	}{{"hyper", "more", Vermilion, draw.PyramidGlyph{}}, {"hypo", "less", Blue, draw.CircleGlyph{}}} {
		masked, n := slices.Clone(x), 0
		for i, direction := range directions {
			if n++; direction != kind.direction {
				masked[i], n = math.NaN(), n-1
			}
		}
		p.Marks(fmt.Sprintf("%s methylated\nin %s (%d)", kind.words, Plain(c.Case), n), masked, y, kind.color, kind.shape)
	}
}

// Color gives the baseline and the case their own colours, and the rest grey.
func (c Classes) Color(class string) color.Color {
	switch class {
	case "":
	case c.Baseline:
		return Sky
	case c.Case:
		return Orange
	}
	return Grey
}

// Legend names the colours of the two classes.
func (c Classes) Legend(p Panel) {
	for _, class := range []string{c.Baseline, c.Case} {
		p.Label(Plain(class), &plotter.Polygon{Color: c.Color(class)})
	}
}

// BySample draws each sample's values above its name, with the classes side by side,
// and returns the names in that order.
func (c Classes) BySample(p Panel, values func(sample int) []float64) (names []string) {
	classes := append([]string{c.Baseline}, experiment.Classes(c.Samples)...)
	for i, class := range append(classes, "") {
		if slices.Index(classes, class) >= 0 && slices.Index(classes, class) < i {
			continue
		}
		var x, y []float64
		for k, sample := range c.Samples {
			if sample.Class == class {
				y = append(y, values(k)...)
				x, names = append(x, slices.Repeat([]float64{float64(len(names))}, len(y)-len(x))...), append(names, sample.Name)
			}
		}
		p.Marks("", x, y, c.Color(class), draw.CircleGlyph{})
	}
	p.Names(&p.X, names)
	p.Horizontal("", 0, Grey)
	c.Legend(p)
	return names
}
