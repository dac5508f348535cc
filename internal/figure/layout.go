package figure

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// pageWidth is that of a figure across both columns of a journal. Only a figure with
	// more names or panels than fit there is wider.
	pageWidth = 17 * vg.Centimeter

	// The least room for a panel's data.
	dataWidth  = 6 * vg.Centimeter
	dataHeight = 7.5 * vg.Centimeter
)

// layOut returns the width of each panel, and the size of the page.
func layOut(panels []Panel) (widths []vg.Length, page vg.Point) {
	for _, panel := range panels {
		size := panel.leastSize()
		widths = append(widths, size.X)
		page.X += size.X
		page.Y = max(page.Y, size.Y)
	}
	spare := max(pageWidth-page.X, 0)
	for i := range widths {
		widths[i] += spare / vg.Length(len(widths))
	}
	page.X += spare
	return widths, page
}

// leastSize returns the room in which none of a panel's text collides or is cut off.
func (p Panel) leastSize() vg.Point {
	// gonum tells what the title and axes take only by laying them out.
	trial := draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: pageWidth, Y: pageWidth}}}
	frame := trial.Size().Sub(p.DataCanvas(trial).Size())

	width := frame.X + max(dataWidth, p.extras.leastData.X)
	width = max(width, textWidth(p.Title.TextStyle, p.Title.Text))
	width = max(width, frame.X+textWidth(p.X.Label.TextStyle, p.X.Label.Text))
	height := frame.Y + max(dataHeight, p.extras.leastData.Y, textWidth(p.Y.Label.TextStyle, p.Y.Label.Text))

	legend := p.extras.legend.size()
	return vg.Point{X: width + legend.X + 2*margin, Y: max(height, legend.Y) + 2*margin}
}

// draw puts the legend beside the data, where it hides none.
func (p Panel) draw(c draw.Canvas) {
	legendWidth := p.extras.legend.size().X
	p.extras.legend.draw(draw.Crop(c, c.Size().X-legendWidth, 0, 0, 0))
	p.Draw(draw.Crop(c, 0, -legendWidth, 0, 0))
}
