package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Okabe and Ito's colours, which stay distinct under colour blindness. In every figure
// vermilion is more methylated and blue less, while classes are sky blue and orange.
var (
	vermilion = color.RGBA{R: 213, G: 94, A: 255}
	blue      = color.RGBA{G: 114, B: 178, A: 255}
	orange    = color.RGBA{R: 230, G: 159, A: 255}
	sky       = color.RGBA{R: 86, G: 180, B: 233, A: 255}
	green     = color.RGBA{G: 158, B: 115, A: 255}
	purple    = color.RGBA{R: 204, G: 121, B: 167, A: 255}
	black     = color.RGBA{A: 255}
	grey      = color.RGBA{R: 150, G: 150, B: 150, A: 255}
	white     = color.RGBA{R: 255, G: 255, B: 255, A: 255}

	series = []color.RGBA{black, orange, sky, green, blue, vermilion, purple, grey}
	dashed = []vg.Length{4, 3}
)

const (
	titleSize, labelSize, tickSize = 11, 10, 8

	// maxMarks is the most points that are drawn one by one.
	maxMarks = 1500

	// maxLabels is the most names that fit along an axis.
	maxLabels = 48
)

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// plain makes a user's text fit for one line of a drawing.
func plain(name string) string {
	const most = 32
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, name))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

// directed marks loci by their direction. x and y have an entry for each.
func (s *Source) directed(p panel, directions []string, x, y []float64) {
	for _, kind := range []struct {
		direction, words string
		color            color.Color
		shape            draw.GlyphDrawer
	}{{"hyper", "more", vermilion, draw.PyramidGlyph{}}, {"hypo", "less", blue, draw.CircleGlyph{}}} {
		masked, n := slices.Clone(x), 0
		for i, direction := range directions {
			if n++; direction != kind.direction {
				masked[i], n = math.NaN(), n-1
			}
		}
		p.marks(fmt.Sprintf("%s methylated\nin %s (%d)", kind.words, plain(s.class("case")), n), masked, y, kind.color, kind.shape)
	}
}

// classColor gives the baseline and the case their own colours, and the rest grey.
func (s *Source) classColor(class string) color.Color {
	switch class {
	case "":
	case s.class("baseline"):
		return sky
	case s.class("case"):
		return orange
	}
	return grey
}

func (s *Source) classLegend(p panel) {
	for _, class := range []string{s.class("baseline"), s.class("case")} {
		p.label(plain(class), &plotter.Polygon{Color: s.classColor(class)})
	}
}
