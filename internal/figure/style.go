package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Okabe and Ito's colours, which stay distinct under colour blindness. In every figure
// vermilion is more methylated and blue less, so classes have other colours.
var (
	Vermilion = color.RGBA{R: 213, G: 94, A: 255}
	Blue      = color.RGBA{G: 114, B: 178, A: 255}
	Orange    = color.RGBA{R: 230, G: 159, A: 255}
	Sky       = color.RGBA{R: 86, G: 180, B: 233, A: 255}
	Green     = color.RGBA{G: 158, B: 115, A: 255}
	Purple    = color.RGBA{R: 204, G: 121, B: 167, A: 255}
	Black     = color.RGBA{A: 255}
	Grey      = color.RGBA{R: 150, G: 150, B: 150, A: 255}

	white     = color.RGBA{R: 255, G: 255, B: 255, A: 255}
	nearWhite = color.RGBA{R: 245, G: 245, B: 245, A: 255}
	lightGrey = color.RGBA{R: 190, G: 190, B: 190, A: 255}
	darkGrey  = color.RGBA{R: 45, G: 45, B: 45, A: 255}

	Dashed = []vg.Length{4, 3}
)

// The shapes of marks.
var (
	Circle     draw.GlyphDrawer = draw.CircleGlyph{}
	Triangle   draw.GlyphDrawer = draw.PyramidGlyph{}
	Square     draw.GlyphDrawer = draw.BoxGlyph{}
	OpenSquare draw.GlyphDrawer = draw.SquareGlyph{}
)

// The sizes of text and lines, in points.
const (
	titleSize = 10
	labelSize = 9
	tickSize  = 8
	nameSize  = 7

	lineWidth = 1.2
	hairline  = 0.6
)

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: Black, Font: sans(size), Handler: plot.DefaultTextHandler}
}

// textWidth allows for a viewer whose font is a little wider.
func textWidth(style text.Style, words string) vg.Length {
	return 1.05 * style.Width(words)
}

// blend returns the colour that lies some share of the way between two.
func blend(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 {
		return uint8(math.Round(float64(a) + share*(float64(b)-float64(a))))
	}
	return color.RGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}

// heat runs from blue at −1 through near white to vermilion at 1. A missing value is grey.
func heat(v float64) color.RGBA {
	switch {
	case math.IsNaN(v):
		return Grey
	case v < 0:
		return blend(nearWhite, Blue, min(-v, 1))
	}
	return blend(nearWhite, Vermilion, min(v, 1))
}

// Ramp colours a quantity that has no middle, from yellow at 0 through teal to violet at 1.
// A missing value is grey.
func Ramp(share float64) color.RGBA {
	yellow := color.RGBA{R: 245, G: 215, B: 60}
	teal := color.RGBA{R: 35, G: 145, B: 140}
	violet := color.RGBA{R: 65, G: 20, B: 95}
	switch {
	case math.IsNaN(share):
		return Grey
	case share < 0.5:
		return blend(yellow, teal, max(2*share, 0))
	}
	return blend(teal, violet, min(2*share-1, 1))
}
