package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Panel is a plot with the marks that figures are made of. A point with a missing
// coordinate is left out, and a mark with a name gets an entry in the legend.
type Panel struct {
	*plot.Plot

	extras *extras
}

// extras is what a panel has beyond gonum's plot.
type extras struct {
	legend    legend
	marked    plotter.XYs // the points that no callout may hide
	leastData vg.Point    // the room that the data needs, if more than usual
	dpi       float64     // of clouds
}

// NewPanel returns an empty panel with its title and the labels of its axes.
func NewPanel(title, x, y string) Panel {
	const titleLine, labelLine = 70, 56 // characters
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text = wrap(title, titleLine)
	p.Title.TextStyle.Font = sans(titleSize)
	p.Title.Padding = 6
	p.X.Label.Text = wrap(x, labelLine)
	p.Y.Label.Text = wrap(y, labelLine)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font = sans(labelSize)
		axis.Label.Padding = 4
		axis.Tick.Label.Font = sans(tickSize)
		axis.Tick.Length = 4
		axis.Tick.Marker = RoundTicks{}
	}
	return Panel{Plot: p, extras: &extras{}}
}

func isFinite(v float64) bool {
	return !math.IsNaN(v) && !math.IsInf(v, 0)
}

// FinitePoints pairs x and y, without the pairs that have a missing value.
func FinitePoints(x, y []float64) plotter.XYs {
	points := make(plotter.XYs, 0, len(x))
	for i := range min(len(x), len(y)) {
		if isFinite(x[i]) && isFinite(y[i]) {
			points = append(points, plotter.XY{X: x[i], Y: y[i]})
		}
	}
	return points
}

// Marks draws points that should stand out. Very many become smaller dots, whatever their shape.
func (p Panel) Marks(name string, x, y []float64, c color.Color, shape draw.GlyphDrawer) {
	p.marks(name, FinitePoints(x, y), draw.GlyphStyle{Color: c, Radius: radiusFor(len(x)), Shape: shape})
}

// radiusFor makes marks smaller where there are many.
func radiusFor(marks int) vg.Length {
	if marks > mostMarks/5 {
		return smallRadius
	}
	return markRadius
}

func (p Panel) marks(name string, points plotter.XYs, style draw.GlyphStyle) {
	p.extras.marked = append(p.extras.marked, points...)
	scatter := &plotter.Scatter{XYs: points, GlyphStyle: style}
	switch {
	case len(points) > mostMarks:
		scatter.Shape = Circle
		own, _ := color.RGBAModel.Convert(style.Color).(color.RGBA)
		p.Add(&cloud{XYs: points, sparse: own, dense: blend(own, Black, 0.4), radius: smallRadius, extras: p.extras})
	case len(points) > 0:
		p.Add(scatter)
	}
	p.Label(name, scatter)
}

// Line joins points.
func (p Panel) Line(name string, x, y []float64, c color.Color, dashes []vg.Length) {
	p.line(name, FinitePoints(x, y), draw.LineStyle{Color: c, Width: lineWidth, Dashes: dashes})
}

// Series draws the i-th of some lines that have an order. Each is thinner than the one before,
// so that lines that coincide all stay in sight.
func (p Panel) Series(i, of int, name string, x, y []float64) {
	share := 1.0
	if of > 1 {
		share = float64(i) / float64(of-1)
	}
	p.line(name, FinitePoints(x, y), draw.LineStyle{Color: Ramp(share), Width: vg.Length(3 - 2.1*share)})
}

// Hairline joins points with a thin line, for one among many.
func (p Panel) Hairline(x, y []float64, c color.Color) {
	p.line("", FinitePoints(x, y), draw.LineStyle{Color: c, Width: hairline})
}

func (p Panel) line(name string, points plotter.XYs, style draw.LineStyle) {
	if len(points) > 0 {
		line := &plotter.Line{XYs: points, LineStyle: style}
		p.Add(line)
		p.Label(name, line)
	}
}

// Curve draws a function across the data that is there already.
func (p Panel) Curve(name string, f func(float64) float64, c color.Color, dashes []vg.Length) {
	if isFinite(f(p.X.Min)) {
		curve := &plotter.Function{F: f, Samples: 200, LineStyle: draw.LineStyle{Color: c, Width: lineWidth, Dashes: dashes}}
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
	corners := FinitePoints([]float64{left, right, right, left}, []float64{bottom, bottom, top, top})
	if len(corners) == 4 {
		p.Add(&plotter.Polygon{Color: c, XYs: []plotter.XYs{corners}})
	}
}

// Histogram draws the logarithm of each count if logged, which shows a tail of single
// probes beside a peak of thousands. It returns the width of a bin.
func (p Panel) Histogram(values []float64, logged bool) float64 {
	const (
		bins     = 80
		logFloor = -0.3 // below the logarithm of 1, so that a count of 1 has a bar
	)
	low, high := finiteRange(values)
	width := max(high-low, 1e-9) / bins
	counts := make([]float64, bins)
	for _, v := range values {
		if isFinite(v) {
			counts[min(int((v-low)/width), bins-1)]++
		}
	}
	bottom := 0.0
	if logged {
		bottom = logFloor
		counts = Mapped(counts, math.Log10)
		p.Y.Tick.Marker = PowersOfTen()
	}
	for i, count := range counts {
		left := low + float64(i)*width
		if count > bottom {
			p.Rectangle(left, left+width, bottom, count, Grey)
		}
	}
	return width
}

// finiteRange returns the least and the greatest of the values that are not missing, or +Inf and −Inf.
func finiteRange(columns ...[]float64) (low, high float64) {
	low = math.Inf(1)
	high = math.Inf(-1)
	for _, values := range columns {
		for _, v := range values {
			if isFinite(v) {
				low = min(low, v)
				high = max(high, v)
			}
		}
	}
	return low, high
}

// Mapped returns f of each value.
func Mapped(values []float64, f func(float64) float64) []float64 {
	result := slices.Clone(values)
	for i, v := range values {
		result[i] = f(v)
	}
	return result
}
