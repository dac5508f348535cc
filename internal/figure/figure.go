// Package figure is the kit that methods draw with. It takes plain values, and writes SVG or PNG.
package figure

import (
	"bytes"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Format is a kind of image file.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PNG Format = "png"
)

const (
	height         = 11.5 * vg.Centimeter
	singleWidth    = 17 * vg.Centimeter
	panelWidth     = 11.5 * vg.Centimeter
	pngDotsPerInch = 150
)

// svgRepairs amends what gonum writes. Browsers would keep an image's proportions, and
// so move a cloud off its axes; and few have the font, whose widths Arial shares.
var svgRepairs = strings.NewReplacer(
	"<image ", `<image preserveAspectRatio="none" `,
	`href="data:image/jpg;`, `href="data:image/png;`,
	`style="font-family:Liberation Sans`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif`,
)

// Render returns a file with the panels side by side.
func Render(panels []Panel, format Format) ([]byte, error) {
	width := max(singleWidth, vg.Length(len(panels))*panelWidth)
	var canvas interface {
		vg.CanvasSizer
		io.WriterTo
	} = vgsvg.New(width, height)
	if format == PNG {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pngDotsPerInch))}
	}
	page := draw.New(canvas)
	page.FillPolygon(white, []vg.Point{page.Min, {X: page.Max.X}, page.Max, {Y: page.Max.Y}})
	const margin = 3 * vg.Millimeter
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: 2 * margin, PadTop: margin, PadBottom: margin, PadLeft: margin, PadRight: margin}
	for i, panel := range panels {
		drawWithLegend(panel.Plot, tiles.At(page, i, 0))
	}

	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil || format == PNG {
		return file.Bytes(), err
	}
	return []byte(svgRepairs.Replace(file.String())), nil
}

// drawWithLegend puts the legend beside the data, where it hides none.
func drawWithLegend(p *plot.Plot, c draw.Canvas) {
	legend := p.Legend
	p.Legend = plot.NewLegend()
	width := 1.15 * legend.Rectangle(c).Size().X // A viewer's font may be wider.
	if width > 0 {
		legend.Top, legend.Left = true, true
		legend.Draw(draw.Crop(c, c.Size().X-width, 0, 0, -2*titleSize))
		width += 3 * vg.Millimeter
	}
	p.Draw(draw.Crop(c, 0, -width, 0, 0))
}
