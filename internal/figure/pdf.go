package figure

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas draws on one page of a PDF. gonum's own canvas encodes text in Windows-1252,
// which garbles τ, − and many names; this one embeds the font as Unicode.
//
// The page is flipped once, since fpdf counts from the top and gonum from the bottom.
type pdfCanvas struct {
	doc    *fpdf.Fpdf
	size   vg.Point
	images int

	lineWidths []vg.Length // the current one last; a PDF would draw a width of 0 as a hairline
}

func newPDFCanvas(size vg.Point) *pdfCanvas {
	const fontName = "LiberationSans"
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: size.X.Points(), Ht: size.Y.Points()}})
	doc.SetAutoPageBreak(false, 0)
	doc.AddUTF8FontFromBytes(fontName, "", slices.Clone(liberationsansregular.TTF)) // Subsetting writes to the bytes.
	doc.AddPage()
	doc.SetFont(fontName, "", tickSize)
	doc.TransformBegin()
	doc.TransformMirrorVertical(size.Y.Points() / 2)
	c := &pdfCanvas{doc: doc, size: size, lineWidths: []vg.Length{0}}
	vg.Initialize(c)
	return c
}

func (c *pdfCanvas) Size() (width, height vg.Length) {
	return c.size.X, c.size.Y
}

func (c *pdfCanvas) SetLineWidth(width vg.Length) {
	c.lineWidths[len(c.lineWidths)-1] = width
	c.doc.SetLineWidth(width.Points())
}

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	dashes := make([]float64, len(pattern))
	for i, dash := range pattern {
		dashes[i] = dash.Points()
	}
	c.doc.SetDashPattern(dashes, offset.Points())
}

// SetColor ignores transparency, which the kit does not use and some journals refuse.
func (c *pdfCanvas) SetColor(chosen color.Color) {
	if chosen == nil {
		chosen = Black
	}
	r, g, b, _ := chosen.RGBA()
	c.doc.SetFillColor(int(r>>8), int(g>>8), int(b>>8))
	c.doc.SetDrawColor(int(r>>8), int(g>>8), int(b>>8))
	c.doc.SetTextColor(int(r>>8), int(g>>8), int(b>>8))
}

func (c *pdfCanvas) Rotate(radians float64) {
	c.doc.TransformRotate(-radians*180/math.Pi, 0, 0)
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.TransformTranslate(by.X.Points(), by.Y.Points())
}

func (c *pdfCanvas) Scale(x, y float64) {
	c.doc.TransformScale(100*x, 100*y, 0, 0)
}

func (c *pdfCanvas) Push() {
	c.lineWidths = append(c.lineWidths, c.lineWidths[len(c.lineWidths)-1])
	c.doc.TransformBegin()
}

func (c *pdfCanvas) Pop() {
	c.doc.TransformEnd()
	c.lineWidths = c.lineWidths[:len(c.lineWidths)-1]
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.lineWidths[len(c.lineWidths)-1] > 0 {
		c.trace(path)
		c.doc.DrawPath("D")
	}
}

func (c *pdfCanvas) Fill(path vg.Path) {
	c.trace(path)
	c.doc.DrawPath("F")
}

// trace follows straight lines and arcs, which are all that the kit draws.
func (c *pdfCanvas) trace(path vg.Path) {
	const degrees = 180 / math.Pi
	for _, step := range path {
		x := step.Pos.X.Points()
		y := step.Pos.Y.Points()
		switch step.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.ArcComp:
			radius := step.Radius.Points()
			c.doc.ArcTo(x, y, radius, radius, 0, -step.Start*degrees, -(step.Start+step.Angle)*degrees)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.SetErrorf("a path has a step of the unknown type %d", step.Type)
		}
	}
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, words string) {
	c.doc.SetFontSize(face.Font.Size.Points())
	c.upright(at, func() { c.doc.Text(0, 0, strings.Map(inBasicPlane, words)) })
}

// inBasicPlane replaces the characters that fpdf cannot encode, such as emoji.
func inBasicPlane(r rune) rune {
	if r > math.MaxUint16 {
		return unicode.ReplacementChar
	}
	return r
}

func (c *pdfCanvas) DrawImage(area vg.Rectangle, img image.Image) {
	var encoded bytes.Buffer
	c.doc.SetError(png.Encode(&encoded, img))
	c.images++
	name := strconv.Itoa(c.images)
	options := fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	c.doc.RegisterImageOptionsReader(name, options, &encoded)
	c.upright(vg.Point{X: area.Min.X, Y: area.Max.Y}, func() {
		c.doc.ImageOptions(name, 0, 0, area.Size().X.Points(), area.Size().Y.Points(), false, options, 0, "")
	})
}

// upright draws from a point with the page's flip undone, so that text and images are not mirrored.
func (c *pdfCanvas) upright(origin vg.Point, draw func()) {
	c.Push()
	c.Translate(origin)
	c.Scale(1, -1)
	draw()
	c.Pop()
}

func (c *pdfCanvas) WriteTo(w io.Writer) (int64, error) {
	c.doc.TransformEnd()
	var file bytes.Buffer
	if err := c.doc.Output(&file); err != nil {
		return 0, err
	}
	return file.WriteTo(w)
}
