package figure

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// pageWidth is that of a figure across both columns of a journal. Only a figure with
	// more names or panels than fit there is wider.
	pageWidth = 17 * vg.Centimeter

	// widestRow is the most that panels may take side by side, and still be read when shrunk to a page.
	widestRow = 21.5 * vg.Centimeter

	// The least room for a panel's data.
	dataWidth    = 4 * vg.Centimeter
	soleHeight   = 7.5 * vg.Centimeter
	sharedHeight = 5.2 * vg.Centimeter // where a figure has several panels
)

// layOut returns the place of each panel, and the size of the page. Panels stand side by side
// if they fit, and else one above another.
func layOut(panels []Panel) (places []vg.Rectangle, page vg.Point) {
	height := sharedHeight
	if len(panels) == 1 {
		height = soleHeight
	}
	var sizes []vg.Point
	var rowWidth vg.Length
	for _, panel := range panels {
		size := panel.leastSize(height)
		sizes = append(sizes, size)
		rowWidth += size.X
	}
	if rowWidth > widestRow {
		return inColumn(sizes)
	}
	return inRow(sizes, max(pageWidth-rowWidth, 0))
}

// inRow shares some spare width equally.
func inRow(sizes []vg.Point, spare vg.Length) (places []vg.Rectangle, page vg.Point) {
	for _, size := range sizes {
		page.Y = max(page.Y, size.Y)
	}
	for _, size := range sizes {
		left := page.X
		page.X += size.X + spare/vg.Length(len(sizes))
		places = append(places, vg.Rectangle{Min: vg.Point{X: left}, Max: page})
	}
	return places, page
}

func inColumn(sizes []vg.Point) (places []vg.Rectangle, page vg.Point) {
	page.X = pageWidth
	for _, size := range sizes {
		page.X = max(page.X, size.X)
		page.Y += size.Y
	}
	top := page.Y
	for _, size := range sizes {
		places = append(places, vg.Rectangle{Min: vg.Point{Y: top - size.Y}, Max: vg.Point{X: page.X, Y: top}})
		top -= size.Y
	}
	return places, page
}

// leastSize returns the room in which none of a panel's text collides or is cut off.
func (p Panel) leastSize(dataHeight vg.Length) vg.Point {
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
