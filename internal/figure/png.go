package figure

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot/vg/vgimg"
)

// pngCanvas writes a PNG that states its resolution. Without that, which image/png cannot
// write, a word processor or a journal's check takes the picture for a huge one at 72 dpi.
type pngCanvas struct {
	*vgimg.Canvas
}

// pngHeaderBytes is the length of the signature and of the IHDR chunk, which comes first.
const pngHeaderBytes = 8 + 25

func (c pngCanvas) WriteTo(w io.Writer) (int64, error) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, c.Image()); err != nil {
		return 0, err
	}
	file := slices.Insert(encoded.Bytes(), pngHeaderBytes, resolutionChunk(c.DPI())...)
	return bytes.NewReader(file).WriteTo(w)
}

// resolutionChunk returns a pHYs chunk: its length, type, data and checksum.
func resolutionChunk(dpi float64) []byte {
	const (
		metresPerInch = 0.0254
		unitIsMetre   = 1
		dataBytes     = 9
	)
	perMetre := uint32(math.Round(dpi / metresPerInch))
	body := []byte("pHYs")
	body = binary.BigEndian.AppendUint32(body, perMetre) // across
	body = binary.BigEndian.AppendUint32(body, perMetre) // down
	body = append(body, unitIsMetre)

	chunk := binary.BigEndian.AppendUint32(nil, dataBytes)
	chunk = append(chunk, body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(body))
}
