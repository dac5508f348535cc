package figure

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// svgCanvas is gonum's, but encodes pictures itself: gonum compresses them so thoroughly that
// this took most of a report's time. gonum places a single pixel, which is replaced at the end.
type svgCanvas struct {
	*vgsvg.Canvas

	pictures []image.Image
}

// svgRepairs amends what gonum writes. Browsers would keep an image's proportions, and
// so move a cloud off its axes; and few have the font, whose widths Arial shares.
var svgRepairs = strings.NewReplacer(
	"<image ", `<image preserveAspectRatio="none" `,
	`style="font-family:Liberation Sans`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif`,
)

func (c *svgCanvas) DrawImage(area vg.Rectangle, picture image.Image) {
	c.pictures = append(c.pictures, picture)
	c.Canvas.DrawImage(area, image.NewGray(image.Rect(0, 0, 1, 1)))
}

func (c *svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var drawn strings.Builder
	if _, err := c.Canvas.WriteTo(&drawn); err != nil {
		return 0, err
	}
	// Users' text cannot pass for an attribute, since its quotes are escaped.
	rest := svgRepairs.Replace(drawn.String())
	var file bytes.Buffer
	for _, picture := range c.pictures {
		before, after, _ := strings.Cut(rest, `href="data:`)
		_, rest, _ = strings.Cut(after, `"`)
		var encoded bytes.Buffer
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		if err := encoder.Encode(&encoded, picture); err != nil {
			return 0, err
		}
		file.WriteString(before)
		file.WriteString(`href="data:image/png;base64,` + base64.StdEncoding.EncodeToString(encoded.Bytes()) + `"`)
	}
	file.WriteString(rest)
	return file.WriteTo(w)
}
