package figure

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	legendGap      = 3 * vg.Millimeter // from the data
	legendTop      = 2 * titleSize     // keeps it below the title
	thumbnailWidth = 12
	entryGap       = 3

	// legendLine is the most characters on a line of a legend.
	legendLine = 22
)

// legend is like gonum's, but gives each entry only the lines that it needs.
type legend []legendEntry

type legendEntry struct {
	words     string
	thumbnail plot.Thumbnailer // nil for a heading
}

// Label adds an entry to the legend, unless its name is empty. A long name is wrapped.
func (p Panel) Label(name string, thumbnail plot.Thumbnailer) {
	if name != "" {
		p.extras.legend = append(p.extras.legend, legendEntry{words: wrap(name, legendLine), thumbnail: thumbnail})
	}
}

// Heading starts a part of the legend.
func (p Panel) Heading(words string) {
	p.Label(words, nil)
}

// Swatch names a colour in the legend.
func (p Panel) Swatch(name string, c color.Color) {
	p.Label(name, &plotter.Polygon{Color: c})
}

// ShareLegend returns panels with one legend, the first's, which is moved beside the last.
func ShareLegend(panels ...Panel) []Panel {
	shared := panels[0].extras.legend
	for _, p := range panels {
		p.extras.legend = nil
	}
	panels[len(panels)-1].extras.legend = shared
	return panels
}

func legendStyle() text.Style {
	style := textStyle(tickSize)
	style.YAlign = text.YTop
	return style
}

// indent returns the room to the left of an entry's words, and above them.
func (e legendEntry) indent() vg.Point {
	if e.thumbnail == nil {
		return vg.Point{X: legendGap, Y: 3 * entryGap}
	}
	return vg.Point{X: legendGap + thumbnailWidth + entryGap, Y: entryGap}
}

func (l legend) size() vg.Point {
	style := legendStyle()
	size := vg.Point{Y: legendTop}
	for _, entry := range l {
		size.X = max(size.X, entry.indent().X+textWidth(style, entry.words))
		size.Y += entry.indent().Y + style.Height(entry.words)
	}
	return size
}

func (l legend) draw(c draw.Canvas) {
	style := legendStyle()
	top := c.Max.Y - legendTop
	for _, entry := range l {
		top -= entry.indent().Y
		c.FillText(style, vg.Point{X: c.Min.X + entry.indent().X, Y: top}, entry.words)
		if entry.thumbnail != nil {
			corner := vg.Point{X: c.Min.X + legendGap, Y: top - tickSize - 2.5}
			box := vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: thumbnailWidth, Y: tickSize})}
			entry.thumbnail.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: box})
		}
		top -= style.Height(entry.words)
	}
}
