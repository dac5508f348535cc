package figure

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// Okabe and Ito's colours, which stay distinct under colour blindness. In every figure
// vermilion is more methylated and blue less, while classes are sky blue and orange.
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

	Series = []color.RGBA{Black, Orange, Sky, Green, Blue, Vermilion, Purple, Grey}
	Dashed = []vg.Length{4, 3}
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

// Plain makes a user's text fit for one line of a drawing.
func Plain(name string) string {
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
