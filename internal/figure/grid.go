package figure

import (
	"image"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// grid fills an area with cells of one size.
type grid struct {
	left, right, bottom, top float64
	columns, rows            int
	color                    func(column, row int) color.RGBA // row 0 is at the bottom
}

// unitGrid returns a grid whose cells are centred on 0, 1, … of both axes.
func unitGrid(columns, rows int, colorOf func(column, row int) color.RGBA) grid {
	return grid{
		left: -0.5, right: float64(columns) - 0.5, bottom: -0.5, top: float64(rows) - 0.5,
		columns: columns, rows: rows, color: colorOf,
	}
}

// DataRange implements [plot.DataRanger].
func (g grid) DataRange() (left, right, bottom, top float64) {
	return g.left, g.right, g.bottom, g.top
}

// Plot implements [plot.Plotter].
func (g grid) Plot(data draw.Canvas, p *plot.Plot) {
	const mostShapes = 4000
	toX, toY := p.Transforms(&data)
	area := vg.Rectangle{
		Min: vg.Point{X: toX(g.left), Y: toY(g.bottom)},
		Max: vg.Point{X: toX(g.right), Y: toY(g.top)},
	}
	if g.columns*g.rows > mostShapes {
		data.DrawImage(area, g.picture())
		return
	}
	cell := vg.Point{X: area.Size().X / vg.Length(g.columns), Y: area.Size().Y / vg.Length(g.rows)}
	// Each cell reaches under the next, or viewers would show the page through the seams.
	const lap = 0.4
	for column := range g.columns {
		for row := range g.rows {
			corner := area.Min.Add(vg.Point{X: vg.Length(column) * cell.X, Y: vg.Length(row) * cell.Y})
			far := vg.Point{X: min(corner.X+cell.X+lap, area.Max.X), Y: min(corner.Y+cell.Y+lap, area.Max.Y)}
			data.SetColor(g.color(column, row))
			data.Fill(vg.Rectangle{Min: corner, Max: far}.Path())
		}
	}
}

// picture gives each cell several pixels, since viewers blur the edges of those that they enlarge.
func (g grid) picture() image.Image {
	const leastPixels = 800
	across := leastPixels/g.columns + 1
	down := leastPixels/g.rows + 1
	img := image.NewRGBA(image.Rect(0, 0, g.columns*across, g.rows*down))
	for row := range g.rows {
		top := (g.rows - 1 - row) * down
		for column := range g.columns {
			own := g.color(column, row)
			for i := range across * down {
				img.SetRGBA(column*across+i%across, top+i/across, own)
			}
		}
	}
	return img
}
