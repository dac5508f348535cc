package figure

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func render(t *testing.T, format Format, panels ...Panel) []byte {
	t.Helper()
	file, err := Render(panels, format)
	require.NoError(t, err)
	return file
}

func TestAPNGHas300DotsAnInchAndSaysSo(t *testing.T) {
	file := render(t, PNG, NewPanel("", "", ""))
	picture, err := png.Decode(bytes.NewReader(file)) // which checks every chunk's checksum
	require.NoError(t, err)
	assert.InDelta(t, 17/2.54*300, picture.Bounds().Dx(), 1)

	_, chunk, found := bytes.Cut(file, []byte("pHYs"))
	require.True(t, found)
	assert.EqualValues(t, 11_811, binary.BigEndian.Uint32(chunk), "dots a metre")
}

// inflateStreams returns the content of all of a PDF's compressed streams.
func inflateStreams(pdf []byte) []byte {
	var content bytes.Buffer
	for stream := range bytes.SplitSeq(pdf, []byte("stream\n")) {
		reader, err := zlib.NewReader(bytes.NewReader(stream))
		if err == nil {
			_, _ = io.Copy(&content, reader)
		}
	}
	return content.Bytes()
}

func TestAPDFEmbedsItsFontAndKeepsTextAsUnicode(t *testing.T) {
	const title = "τ = −0.95 in Łódź"
	file := render(t, PDF, NewPanel(title, "an emoji, 😀, is no error", ""))
	assert.Contains(t, string(file), "/FontFile2")

	want, err := binary.Append(nil, binary.BigEndian, utf16.Encode([]rune(title)))
	require.NoError(t, err)
	assert.True(t, bytes.Contains(inflateStreams(file), want))
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	_, err := Render([]Panel{NewPanel("", "", "")}, "gif")
	assert.ErrorContains(t, err, "gif")
}

var svgPicture = regexp.MustCompile(`<image [^>]*width="([\d.]+)"[^>]*href="data:image/png;base64,([^"]+)"`)

// picturesIn returns those of an SVG, and their widths in points.
func picturesIn(t *testing.T, svg []byte) (pictures []image.Image, widths []float64) {
	t.Helper()
	for _, match := range svgPicture.FindAllSubmatch(svg, -1) {
		picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(match[2])))
		require.NoError(t, err)
		width, err := strconv.ParseFloat(string(match[1]), 64)
		require.NoError(t, err)
		pictures = append(pictures, picture)
		widths = append(widths, width)
	}
	return pictures, widths
}

func TestACloudIsAtTheResolutionOfPrintAndLosesNoOutlier(t *testing.T) {
	columns := noise(rand.New(rand.NewPCG(1, 1)), 2, 50_000)
	columns[0][0] = 50
	columns[1][0] = 50
	p := NewPanel(`href="data:`, "", "")
	p.Cloud(columns[0], columns[1])
	svg := render(t, SVG, p)
	assert.Less(t, len(svg), 100_000)

	pictures, widths := picturesIn(t, svg)
	require.Len(t, pictures, 1)
	bounds := pictures[0].Bounds()
	assert.InDelta(t, 300, float64(bounds.Dx())/widths[0]*72, 1)
	rim := int(math.Round(vg.Length(2 * dotRadius).Dots(printDPI)))
	_, _, _, topRight := pictures[0].At(bounds.Dx()-rim, rim).RGBA()
	_, _, _, topLeft := pictures[0].At(rim, rim).RGBA()
	assert.NotZero(t, topRight)
	assert.Zero(t, topLeft)
}

func TestNamesAlongAnAxisNeverCollide(t *testing.T) {
	for _, samples := range []int{1, 2, 40, 100, 101, 450} {
		classes := threeClasses(samples)
		rows := threeClasses(HeatmapRows).Samples
		p := Heatmap{Rows: rows, Columns: noise(rand.New(rand.NewPCG(1, 1)), samples, len(rows)), Classes: classes}.Panel()
		places, _ := layOut([]Panel{p})
		page := draw.Crop(draw.Canvas{Rectangle: places[0]}, margin, -margin-p.extras.legend.size().X, margin, -margin)
		data := p.DataCanvas(page)
		toX, toY := p.Transforms(&data)

		assert.GreaterOrEqual(t, toY(1)-toY(0), vg.Length(nameSize))
		assert.Len(t, p.Y.Tick.Marker.Ticks(0, 0), HeatmapRows)
		ticks := p.X.Tick.Marker.Ticks(0, 0)
		assert.GreaterOrEqual(t, len(ticks), min(samples, mostNames/2))
		if len(ticks) > 1 {
			assert.GreaterOrEqual(t, toX(ticks[1].Value)-toX(ticks[0].Value), vg.Length(nameSize), samples)
		}
	}
}

func TestPanelsThatDoNotFitSideBySideAreStacked(t *testing.T) {
	narrow := NewPanel("", "", "")
	places, page := layOut([]Panel{narrow, narrow})
	assert.InDelta(t, pageWidth.Points(), page.X.Points(), 1e-9)
	assert.Equal(t, places[0].Max.X, places[1].Min.X)

	wide := NewPanel("", "", "")
	wide.Names(&wide.X, threeClasses(60).Samples)
	places, _ = layOut([]Panel{narrow, wide})
	assert.Equal(t, places[0].Min.Y, places[1].Max.Y)
}

func TestDrawingsSurviveDataWithNothingInIt(t *testing.T) {
	for _, value := range []float64{math.NaN(), 0, math.Inf(1)} {
		one := []float64{value}
		classes := Classes{Samples: []string{"only"}, Of: []string{""}}
		genome := NewGenome([]string{"1"}, []float64{5})
		tests := Tests{PValues: one, Effects: one, Called: []int{0}, Where: "here", Name: strconv.Itoa}
		plain := NewPanel("", "", "")
		plain.Cloud(one, one)
		plain.Histogram(one, true)
		classes.Profiles(plain, one, [][]float64{one})
		trend := Classes{Samples: classes.Samples, Trend: []float64{1}}

		svg := render(t, SVG, plain, tests.Volcano(""), tests.AlongGenome("", genome),
			Heatmap{Rows: []string{"row"}, Columns: [][]float64{one}, Classes: trend}.Panel(),
			Correlations{Values: [][]float64{one}, Classes: classes}.Panel(),
			Strips{Genome: genome, Columns: [][]float64{one}, Classes: classes}.Panel())
		assert.NotRegexp(t, `[>MLA, ][-+−]?(NaN|Inf)`, string(svg), value)
	}
}

func TestTicksAreRoundAndWrittenInFull(t *testing.T) {
	labels := func(ticks RoundTicks, low, high float64) (labels []string) {
		for _, tick := range ticks.Ticks(low, high) {
			labels = append(labels, tick.Label)
		}
		return labels
	}
	assert.Equal(t, []string{"−0.2", "−0.1", "0", "0.1", "0.2", "0.3"}, labels(RoundTicks{}, -0.25, 0.35))
	assert.Equal(t, []string{"0", "1", "2"}, labels(RoundTicks{Whole: true}, -0.1, 2.5))
	assert.Equal(t, []string{"123456500", "123457000"}, labels(RoundTicks{Most: 4}, 123_456_100, 123_457_400))
}
