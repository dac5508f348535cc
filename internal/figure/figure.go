// Package figure draws a job's results, as SVG or PNG.
package figure

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Figure is one kind of drawing.
type Figure struct {
	Name    string
	Title   string
	Caption string // how to read it

	// Subject is what the figure shows one of: a sample, an array, a probe or an island.
	// It is empty for a figure of the whole job.
	Subject string

	methods []string
	draw    func(s *Source, subject string) []*plot.Plot
}

var (
	// ErrUnknown reports a figure or a subject that the job does not have.
	ErrUnknown = errors.New("not found")

	// ErrNothingToDraw reports a job whose results leave a figure empty.
	ErrNothingToDraw = errors.New("there is nothing to draw")
)

// Of lists a method's figures, with the most telling first.
func Of(method string) []Figure {
	all := slices.Concat(mldaFigures(), islandFigures(), comparisonFigures(), lociFigures())
	return slices.DeleteFunc(all, func(f Figure) bool { return !slices.Contains(f.methods, method) })
}

// Find returns one of a method's figures.
func Find(method, name string) (Figure, error) {
	var names []string
	for _, f := range Of(method) {
		if names = append(names, f.Name); f.Name == name {
			return f, nil
		}
	}
	return Figure{}, fmt.Errorf("figure %q %w; those of method %s are %s", name, ErrUnknown, method, strings.Join(names, ", "))
}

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

// Draw returns the figure's file. An empty subject stands for the first or the best.
func (f Figure) Draw(ctx context.Context, job *Job, subject string, format Format) ([]byte, error) {
	s := &Source{Job: job, ctx: ctx}
	panels := f.draw(s, subject)
	if s.err != nil {
		return nil, s.err
	}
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
		drawWithLegend(panel, tiles.At(page, i, 0))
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
