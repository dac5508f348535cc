package figure

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Note writes text to the right of a point.
func (p Panel) Note(x, y float64, words string) {
	style := textStyle(tickSize)
	style.YAlign = text.YCenter
	p.Add(&plotter.Labels{XYs: plotter.XYs{{X: x, Y: y}}, Labels: []string{words}, TextStyle: []text.Style{style}})
}

// Callouts names points that have been marked, the most important first. A name that finds no
// place beside its point, clear of all marks and other names, is left out.
func (p Panel) Callouts(x, y []float64, names []string) {
	p.Add(callouts{x: x, y: y, names: PlainNames(names), marked: p.extras.marked})
}

type callouts struct {
	x, y   []float64
	names  []string
	marked plotter.XYs
}

// Plot implements [plot.Plotter].
func (c callouts) Plot(data draw.Canvas, p *plot.Plot) {
	style := textStyle(nameSize)
	style.YAlign = text.YCenter
	toX, toY := p.Transforms(&data)
	reach := vg.Point{X: smallRadius, Y: smallRadius}
	overhang := vg.Point{Y: nameSize/2 + 1} // lets the highest and the lowest point be named
	var taken []vg.Rectangle
	for _, point := range c.marked {
		at := vg.Point{X: toX(point.X), Y: toY(point.Y)}
		taken = append(taken, vg.Rectangle{Min: at.Sub(reach), Max: at.Add(reach)})
	}
	for i, name := range c.names {
		if !isFinite(c.x[i]) || !isFinite(c.y[i]) {
			continue
		}
		size := vg.Point{X: textWidth(style, name), Y: nameSize}
		for _, box := range placesBeside(vg.Point{X: toX(c.x[i]), Y: toY(c.y[i])}, size) {
			collides := slices.ContainsFunc(taken, func(other vg.Rectangle) bool { return overlap(box, other) })
			isInside := data.Contains(box.Min.Add(overhang)) && data.Contains(box.Max.Sub(overhang))
			if collides || !isInside {
				continue
			}
			data.FillText(style, vg.Point{X: box.Min.X, Y: box.Min.Y + size.Y/2 + 1}, name)
			taken = append(taken, box)
			break
		}
	}
}

// placesBeside returns boxes of a size to the right of a point, to its left, above it and below it.
func placesBeside(point, size vg.Point) []vg.Rectangle {
	const gap = markRadius + 1.5
	var boxes []vg.Rectangle
	for _, offset := range []vg.Point{
		{X: gap, Y: -size.Y / 2},
		{X: -gap - size.X, Y: -size.Y / 2},
		{X: -size.X / 2, Y: gap},
		{X: -size.X / 2, Y: -gap - size.Y},
	} {
		corner := point.Add(offset)
		boxes = append(boxes, vg.Rectangle{Min: corner, Max: corner.Add(size)})
	}
	return boxes
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
