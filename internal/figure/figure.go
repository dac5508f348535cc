// Package figure is the kit that methods draw with. It takes plain values, knows no method,
// and writes SVG, PNG or PDF.
//
// A figure is one or more [Panel]s. A panel is either built from marks, lines
// and clouds, or comes ready made from [Heatmap], [Correlations], [Tests] or [Strips].
package figure

import (
	"bytes"
	"fmt"
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Format is a kind of image file, named by its extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PNG Format = "png"
	PDF Format = "pdf"
)

// Formats lists every format.
var Formats = []Format{SVG, PNG, PDF}

const (
	// Journals ask for 300 dots an inch in a picture. A PDF is for enlarging, so its clouds get twice that.
	printDPI = 300
	pdfDPI   = 600

	margin = 3 * vg.Millimeter
)

// canvas is a page that can be saved.
type canvas interface {
	vg.CanvasSizer
	io.WriterTo
}

// RenderBytes estimates the memory that [Render] takes, from the area of the page.
func RenderBytes(panels []Panel, format Format) int64 {
	// A cloud takes three bytes a pixel. A PNG adds the page, and a cloud's copy in full colour.
	perPixel := int64(4)
	if format != SVG {
		perPixel = 16
	}
	_, size := layOut(panels)
	return perPixel * int64(size.X.Dots(printDPI)*size.Y.Dots(printDPI))
}

// Render returns a file with the panels.
func Render(panels []Panel, format Format) ([]byte, error) {
	places, size := layOut(panels)
	var page canvas
	cloudDPI := float64(printDPI)
	switch format {
	case SVG:
		page = &svgCanvas{Canvas: vgsvg.New(size.X, size.Y)}
	case PNG:
		page = pngCanvas{vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(printDPI))}
	case PDF:
		page = newPDFCanvas(size)
		cloudDPI = pdfDPI
	default:
		return nil, fmt.Errorf("there is no format %q", format)
	}

	whole := draw.New(page)
	whole.SetColor(white)
	whole.Fill(whole.Path())
	for i, panel := range panels {
		panel.extras.dpi = cloudDPI
		place := draw.Canvas{Canvas: page, Rectangle: places[i]}
		panel.draw(draw.Crop(place, margin, -margin, margin, -margin))
	}

	var file bytes.Buffer
	if _, err := page.WriteTo(&file); err != nil {
		return nil, err
	}
	return file.Bytes(), nil
}
