package figure

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// mostMarks is the most points that are drawn as shapes. More would make a file that
	// drawing programs choke on, so they become a picture at the resolution of print.
	mostMarks = 1500

	markRadius  = 2.2
	smallRadius = 1.4
	dotRadius   = 0.85 // of a point in a cloud
)

// cloud draws any number of points as one picture, which is darker where more of them overlap.
type cloud struct {
	plotter.XYs

	sparse, dense color.RGBA
	radius        vg.Length
	extras        *extras // for the resolution, which is known only when the panel is drawn
}

// Cloud draws the bulk of the data in grey, behind whatever is added later.
func (p Panel) Cloud(x, y []float64) {
	p.cloud(FinitePoints(x, y), lightGrey, darkGrey)
}

func (p Panel) cloud(points plotter.XYs, sparse, dense color.RGBA) {
	radius := vg.Length(dotRadius)
	if len(points) <= mostMarks {
		radius = smallRadius
	}
	if len(points) > 0 {
		p.Add(&cloud{XYs: points, sparse: blend(sparse, dense, 0.15), dense: dense, radius: radius, extras: p.extras})
	}
}

// DataRange implements [plot.DataRanger].
func (c *cloud) DataRange() (left, right, bottom, top float64) {
	return plotter.XYRange(c.XYs)
}

// Plot implements [plot.Plotter].
func (c *cloud) Plot(data draw.Canvas, p *plot.Plot) {
	// The picture reaches past the axes, so that the outermost dots are whole.
	rim := vg.Point{X: 2 * c.radius, Y: 2 * c.radius}
	area := vg.Rectangle{Min: data.Min.Sub(rim), Max: data.Max.Add(rim)}
	width := int(area.Size().X.Dots(c.extras.dpi))
	height := int(area.Size().Y.Dots(c.extras.dpi))
	dot := discOffsets(c.radius.Dots(c.extras.dpi), width)

	cover := make([]uint16, width*height) // how many dots lie on each pixel
	for _, point := range c.XYs {
		x := p.X.Norm(point.X)
		y := p.Y.Norm(point.Y)
		if x < 0 || x > 1 || y < 0 || y > 1 {
			continue
		}
		column := int(float64((data.X(x)-area.Min.X)/area.Size().X) * float64(width))
		row := int(float64((area.Max.Y-data.Y(y))/area.Size().Y) * float64(height))
		for _, offset := range dot {
			pixel := &cover[row*width+column+offset]
			if *pixel < math.MaxUint16 {
				*pixel++
			}
		}
	}
	data.DrawImage(area, c.shade(cover, width, height))
}

// discOffsets returns the pixels within a radius of one, as offsets in an image of some width.
func discOffsets(radius float64, width int) []int {
	var offsets []int
	reach := int(radius)
	for y := -reach; y <= reach; y++ {
		for x := -reach; x <= reach; x++ {
			if math.Hypot(float64(x), float64(y)) <= radius {
				offsets = append(offsets, y*width+x)
			}
		}
	}
	return offsets
}

// shade colours each pixel by the logarithm of its count, and leaves the empty ones clear.
func (c *cloud) shade(cover []uint16, width, height int) image.Image {
	const (
		shades = 16 // With the clear one, too many to pack two to a byte, which image/png does slowly.

		// leastDense keeps a few overlapping points from looking like the heart of a cloud.
		leastDense = 16
	)
	palette := color.Palette{color.Transparent}
	for i := range shades {
		palette = append(palette, blend(c.sparse, c.dense, float64(i)/(shades-1)))
	}
	densest := max(int(slices.Max(cover)), leastDense)
	shadeOf := make([]uint8, densest+1)
	for count := 1; count <= densest; count++ {
		shadeOf[count] = 1 + uint8((shades-1)*math.Log(float64(count))/math.Log(float64(densest)))
	}
	img := image.NewPaletted(image.Rect(0, 0, width, height), palette)
	for i, count := range cover {
		img.Pix[i] = shadeOf[count]
	}
	return img
}
