package overview

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"dmh/internal/analysis"
	"dmh/internal/figure"
	"dmh/internal/table"
)

// matrixPixels is about the width of the matrix's image: enough for its cells to have sharp edges.
const matrixPixels = 800

func drawCorrelations(s *analysis.Source, _ string) []figure.Panel {
	stored := s.Read(correlationsName)
	if s.Failed() {
		return nil
	}
	// Clustering the samples in the order of their names gives the tree that the table is ordered by.
	rows := stored.Texts("sample")
	names := slices.Sorted(slices.Values(rows))
	rowOfName := analysis.RowsOf(names, rows)
	matrix := make([][]float64, len(names))
	for i, name := range names {
		matrix[i] = table.Pick(table.Floats(stored.Values(analysis.SamplesGroup, name)), rowOfName)
	}
	order, _ := cluster(matrix)
	scale := newCorrelationScale(matrix)

	p := figure.NewPanel("Correlations between samples", "", "")
	top := float64(len(names)) - 0.5
	unit := float64(len(names)) / 30
	p.Add(plotter.NewImage(matrixImage(matrix, order, scale), -0.5, -0.5, top, top))
	for _, group := range colourGroups(table.Pick(samplesNamed(s, names), order), "class") {
		if group.label == "" {
			continue
		}
		for _, place := range group.samples {
			p.Rectangle(float64(place)-0.5, float64(place)+0.5, top+0.4*unit, top+1.5*unit, group.colour)
		}
		p.Label(group.label, &plotter.Polygon{Color: group.colour})
	}

	labels := table.Pick(names, order)
	p.Names(&p.X, labels)
	slices.Reverse(labels)
	p.Names(&p.Y, labels)
	scale.legend(p)
	return []figure.Panel{p}
}

// matrixImage has the first sample at its top left.
func matrixImage(matrix [][]float64, order []int, scale correlationScale) image.Image {
	cell := max(matrixPixels/len(order), 1)
	img := image.NewRGBA(image.Rect(0, 0, cell*len(order), cell*len(order)))
	for y, first := range order {
		for x, second := range order {
			area := image.Rect(x*cell, y*cell, (x+1)*cell, (y+1)*cell)
			draw.Draw(img, area, image.NewUniform(scale.colour(matrix[first][second])), image.Point{}, draw.Src)
		}
	}
	return img
}

// correlationScale spans the correlations between different samples, which often lie close together.
type correlationScale struct {
	low, high float64
}

func newCorrelationScale(matrix [][]float64) correlationScale {
	const narrowest = 0.04
	scale := correlationScale{low: 1, high: -1}
	for i, row := range matrix {
		for _, r := range row[:i] {
			if !math.IsNaN(r) {
				scale.low = min(scale.low, r)
				scale.high = max(scale.high, r)
			}
		}
	}
	scale.low = min(scale.low, scale.high-narrowest)
	return scale
}

func (c correlationScale) colour(r float64) color.Color {
	switch {
	case math.IsNaN(r):
		return figure.Grey
	case r > c.high:
		return figure.Black
	}
	return shade((r - c.low) / (c.high - c.low))
}

func (c correlationScale) legend(p figure.Panel) {
	const steps = 4
	p.Legend.Add("")
	p.Legend.Add("correlation")
	for step := range steps + 1 {
		r := c.high - (c.high-c.low)*float64(step)/steps
		p.Label(fmt.Sprintf("%.2f", r), &plotter.Polygon{Color: c.colour(r)})
	}
}
