package figure

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/stats"
)

// Panel is a plot with the marks that these figures are made of.
type Panel struct {
	*plot.Plot
}

// NewPanel returns an empty panel with its title and the labels of its axes.
func NewPanel(title, x, y string) Panel {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Title.TextStyle.Font, p.Title.Padding = sans(titleSize), 6
	p.Legend.TextStyle.Font, p.Legend.ThumbnailWidth, p.Legend.Padding = sans(tickSize+1), 14, 2
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Label.Padding, axis.Tick.Marker = sans(labelSize), sans(tickSize), 4, RoundTicks{}
	}
	return Panel{p}
}

func isFinite(v float64) bool {
	return !math.IsNaN(v - v)
}

// FinitePoints pairs x and y, without the pairs that have a missing value.
func FinitePoints(x, y []float64) plotter.XYs {
	points := make(plotter.XYs, 0, len(x))
	for i := range x {
		if isFinite(x[i] + y[i]) {
			points = append(points, plotter.XY{X: x[i], Y: y[i]})
		}
	}
	return points
}

// Label adds an entry to the legend, unless its name is empty.
func (p Panel) Label(name string, thumbnail plot.Thumbnailer) {
	if name != "" {
		p.Legend.Add(name, thumbnail)
	}
}

// Marks draws points. Of very many, it keeps one for each place where they overlap.
func (p Panel) Marks(name string, x, y []float64, c color.Color, shape draw.GlyphDrawer) {
	points := FinitePoints(x, y)
	scatter := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: c, Radius: 2.4, Shape: shape}}
	if len(points) > maxMarks {
		const cells = 90
		left, right, bottom, top := plotter.XYRange(points)
		taken := map[[2]int]bool{}
		points = slices.DeleteFunc(points, func(q plotter.XY) bool {
			cell := [2]int{share(q.X, left, right, cells), share(q.Y, bottom, top, cells)}
			defer func() { taken[cell] = true }()
			return taken[cell]
		})
		scatter.Radius = 1.6
	}
	if scatter.XYs = points; len(points) > 0 {
		p.Add(scatter)
	}
	p.Label(name, scatter)
}

// share returns which of some equal parts of a range holds v.
func share(v, low, high float64, parts int) int {
	if high <= low {
		return parts / 2
	}
	return min(int((v-low)/(high-low)*float64(parts)), parts-1)
}

// Cloud draws any number of points as one small image, which is darker where they are denser.
func (p Panel) Cloud(x, y []float64) {
	const width, height = 220, 170
	points := FinitePoints(x, y)
	left, right, bottom, top := plotter.XYRange(points)
	if len(points) <= maxMarks/3 || left == right || bottom == top {
		p.Marks("", x, y, Grey, draw.CircleGlyph{})
		return
	}
	counts := make([]float64, width*height)
	for _, q := range points {
		counts[(height-1-share(q.Y, bottom, top, height))*width+share(q.X, left, right, width)]++
	}
	img, darkest := image.NewNRGBA(image.Rect(0, 0, width, height)), math.Log(slices.Max(counts)+1)
	for i, count := range counts {
		if count > 0 {
			img.SetNRGBA(i%width, i/width, color.NRGBA{A: uint8(80 + 150*math.Log(count)/darkest)})
		}
	}
	p.Add(plotter.NewImage(img, left, bottom, right, top))
}

// Line joins points.
func (p Panel) Line(name string, x, y []float64, c color.Color, dashes []vg.Length) {
	line := &plotter.Line{XYs: FinitePoints(x, y), LineStyle: draw.LineStyle{Color: c, Width: 1.3, Dashes: dashes}}
	if len(line.XYs) > 0 {
		p.Add(line)
		p.Label(name, line)
	}
}

// Curve draws a function across the data that is there already.
func (p Panel) Curve(name string, f func(float64) float64, c color.Color, dashes []vg.Length) {
	if isFinite(f(p.X.Min)) {
		curve := &plotter.Function{F: f, Samples: 200, LineStyle: draw.LineStyle{Color: c, Width: 1.3, Dashes: dashes}}
		p.Add(curve)
		p.Label(name, curve)
	}
}

// Horizontal draws a dashed line across the data that is there already.
func (p Panel) Horizontal(name string, y float64, c color.Color) {
	p.Line(name, []float64{p.X.Min, p.X.Max}, []float64{y, y}, c, Dashed)
}

// Vertical draws a dashed line up through the data that is there already.
func (p Panel) Vertical(name string, x float64, c color.Color) {
	p.Line(name, []float64{x, x}, []float64{p.Y.Min, p.Y.Max}, c, Dashed)
}

// Rectangle fills an area.
func (p Panel) Rectangle(left, right, bottom, top float64, c color.Color) {
	p.Add(&plotter.Polygon{Color: c, XYs: []plotter.XYs{{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}}})
}

// Histogram draws the logarithm of each count if logged, which shows a tail of single
// probes beside a peak of thousands. It returns the width of a bin.
func (p Panel) Histogram(values []float64, logged bool) float64 {
	const bins, floor = 80, -0.3
	values = stats.AppendPresent(nil, values)
	low, high := slices.Min(values), slices.Max(values)
	counts, width := make([]float64, bins), max(high-low, 1e-9)/bins
	for _, v := range values {
		counts[share(v, low, high, bins)]++
	}
	for i, count := range counts {
		if left := low + float64(i)*width; count > 0 && logged {
			p.Rectangle(left, left+width, floor, math.Log10(count), Grey)
		} else if count > 0 {
			p.Rectangle(left, left+width, 0, count, Grey)
		}
	}
	if logged {
		p.Y.Tick.Marker = TicksAt(math.Log10, 1, 10, 100, 1000, 10_000, 100_000)
	}
	return width
}

// Note writes text to the right of a point.
func (p Panel) Note(x, y float64, words string) {
	style := p.X.Tick.Label
	style.XAlign, style.YAlign = text.XLeft, text.YCenter
	p.Add(&plotter.Labels{XYs: plotter.XYs{{X: x, Y: y}}, Labels: []string{words}, TextStyle: []text.Style{style}})
}

// Mapped returns f of each value.
func Mapped(values []float64, f func(float64) float64) []float64 {
	result := make([]float64, len(values))
	for i, v := range values {
		result[i] = f(v)
	}
	return result
}
