package workbook_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"dmh/internal/ingest/workbook"
)

const (
	sheetPart   = "xl/worksheets/sheet1.xml"
	stringsPart = "xl/sharedStrings.xml"
	stylesPart  = "xl/styles.xml"
)

type parts map[string]string

// withRows returns the parts of a workbook whose one worksheet has the given XML.
func withRows(rows string) parts {
	return parts{
		"xl/workbook.xml": `<workbook><sheets><sheet name="Data" sheetId="1" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="worksheets/sheet1.xml"/>
			<Relationship Id="b" Type="x/sharedStrings" Target="/xl/sharedStrings.xml"/>
			<Relationship Id="c" Type="x/styles" Target="styles.xml"/></Relationships>`,
		stringsPart: `<sst><si><t>probe</t></si><si/></sst>`,
		stylesPart:  `<styleSheet/>`,
		sheetPart:   `<?xml version="1.0"?><worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
	}
}

func (p parts) with(name, content string) parts {
	p[name] = content
	return p
}

// withFormat makes style 1 the format with the given id, and id 164 the given code.
func (p parts) withFormat(id int, code string) parts {
	return p.with(stylesPart, fmt.Sprintf(`<styleSheet><numFmts><numFmt numFmtId="164" formatCode="%s"/></numFmts>
		<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="%d"/></cellXfs>
		<dxfs><dxf><numFmt numFmtId="164" formatCode="0%%"/></dxf></dxfs></styleSheet>`, code, id))
}

// zipped leaves the parts uncompressed, so that a test can find their bytes.
func (p parts) zipped(tb testing.TB) []byte {
	tb.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		require.NoError(tb, err)
		_, err = io.WriteString(member, p[name])
		require.NoError(tb, err)
	}
	require.NoError(tb, archive.Close())
	return file.Bytes()
}

var errSpent = errors.New("the budget is spent")

func allowing(bytes int) func(int) error {
	return func(more int) error {
		bytes -= more
		if bytes < 0 {
			return errSpent
		}
		return nil
	}
}

func generous() workbook.Limits {
	return workbook.Limits{Unpack: allowing(1 << 30), Hold: allowing(1 << 30), RowBytes: 1 << 20}
}

func open(tb testing.TB, file []byte, limits workbook.Limits) (*workbook.Book, error) {
	tb.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	require.NoError(tb, err)
	require.True(tb, workbook.Is(archive))
	return workbook.Open(archive, limits)
}

// read returns the rows of the first worksheet, up to the first error.
func read(tb testing.TB, file []byte, limits workbook.Limits) ([]workbook.Row, error) {
	tb.Helper()
	book, err := open(tb, file, limits)
	if err != nil {
		return nil, err
	}
	rows, err := book.Rows(book.Sheets[0])
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []workbook.Row
	for {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return all, err
		}
		all = append(all, row)
	}
}

func TestNumbersHaveTheirShownTextAndTheirFullValue(t *testing.T) {
	for _, test := range []struct {
		id                        int
		code, stored, value, text string
	}{
		{0, "", "1.1000000000000001", "1.1000000000000001", "1.1"},
		{0, "", "0.30000000000000004", "0.30000000000000004", "0.3"},
		{0, "", "5.0000000000000002E-5", "5.0000000000000002E-5", "0.00005"},
		{0, "", "2.51469310001E11", "2.51469310001E11", "251469310001"},
		{49, "", "2.2000000000000002", "2.2000000000000002", "2.2"},
		{164, "General", "2.2000000000000002", "2.2000000000000002", "2.2"},
		{2, "", "3.14159", "3.14159", "3.14"},
		{9, "", "0.25", "0.25", "25%"},
		{164, "000", "7", "7", "007"},
		{164, "0.0 &quot;days&quot;", "2", "2", "2.0 days"},
		{164, "[Red]0.00", "2", "2", "2.00"},
		{164, "0.00E+00", "12345.5", "12345.5", "1.23E+04"},
		{164, "0.00E+00", "12345", "12345", "12345"}, // It may be an id.
		{164, ";;;", "7", "7", "7"},
		{16, "", "46267", "2-Sep", "2-Sep"},
		{14, "", "46267", "2026-09-02", "2026-09-02"},
		{164, `dd\-mmm`, "46267", "02-Sep", "02-Sep"},
		{164, "[h]:mm", "1.5", "36:00", "36:00"},
	} {
		file := withRows(`<row><c s="1"><v>`+test.stored+`</v></c></row>`).withFormat(test.id, test.code)
		rows, err := read(t, file.zipped(t), generous())
		require.NoError(t, err)
		assert.Equal(t, []string{test.value}, rows[0].Values, test)
		assert.Equal(t, []string{test.text}, rows[0].Texts(), test)
	}
}

func TestDatesMayCountFrom1904(t *testing.T) {
	file := withRows(`<row><c s="1"><v>44805</v></c></row>`).withFormat(14, "")
	file["xl/workbook.xml"] = `<workbook><workbookPr date1904="1"/><sheets><sheet name="Data" r:id="a"/></sheets>
		<extLst><ext><x15:workbookPr chartTrackingRefBase="1"/></ext></extLst></workbook>`
	rows, err := read(t, file.zipped(t), generous())
	require.NoError(t, err)
	assert.Equal(t, "2026-09-02", rows[0].Text(0))
}

const everyKindOfCell = `
	<row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" t="inlineStr"><is><r><rPr><b/></rPr><t>a &amp; </t></r><r><t><![CDATA[<b>]]></t></r>
		<rPh><t>guide</t></rPh></is></c><c r="D2" t="s"><v>1</v></c><c r="XFD2" s="1"/></row>
	<row r="3"/><row r="4"><c s="1"/></row>
	<x:row><x:c t='b'><x:v>1</x:v></x:c><c t="e"><f>NA()</f><v>#N/A</v></c><c t="str"><f>""</f><v></v></c>
		<c t="str"><v>two_x000D_&#10;lines_x005F_x0041_</v></c><c t="d"><v>2026-09-02T00:00:00Z</v></c><c s="1"><f>1-1</f><v>0</v></c></x:row>`

func TestEveryKindOfCell(t *testing.T) {
	rows, err := read(t, withRows(everyKindOfCell).zipped(t), generous())
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.Equal(t, 2, rows[0].Line)
	assert.Equal(t, []string{"probe", "", "a & <b>"}, rows[0].Values)
	assert.Empty(t, rows[0].Text(9))
	assert.Equal(t, 5, rows[1].Line)
	assert.Equal(t, []string{"TRUE", "#N/A", "", "two lines_x0041_", "2026-09-02", "0"}, rows[1].Texts())
}

func TestFormulaWithoutAValueIsNamed(t *testing.T) {
	for _, cell := range []string{`><f>A1</f>`, `><f>A1</f><v/>`, ` t="str"><f>A1</f>`, `><f t="shared" si="0"/>`, `><f>A1</f><v>0</v>`} {
		file := withRows(`<row r="7"><c><v>0</v></c><c r="AB7"` + cell + `</c></row><row><c><v>2</v></c></row>`)
		file["xl/workbook.xml"] = strings.Replace(file["xl/workbook.xml"], "</sheets>", `</sheets><calcPr fullCalcOnLoad="1"/>`, 1)
		book, err := open(t, file.zipped(t), generous())
		require.NoError(t, err)
		rows, err := book.Rows(book.Sheets[0])
		require.NoError(t, err)

		row, err := rows.Next()
		require.ErrorIs(t, err, workbook.ErrNoValue, cell)
		require.ErrorContains(t, err, "cell AB7 holds a formula")
		assert.Equal(t, []string{"0"}, row.Values)
		row, err = rows.Next()
		require.NoError(t, err)
		assert.Equal(t, []string{"2"}, row.Values)
		rows.Close()
	}
}

func TestSheetsAreListedWithoutCharts(t *testing.T) {
	file := excelize.NewFile()
	_, err := file.NewSheet("R&D")
	require.NoError(t, err)
	require.NoError(t, file.SetSheetVisible("R&D", false))
	chart := excelize.Chart{Type: excelize.Col, Series: []excelize.ChartSeries{{Values: "Sheet1!$A$1:$A$2"}}}
	require.NoError(t, file.AddChartSheet("Chart", &chart))
	saved, err := file.WriteToBuffer()
	require.NoError(t, err)

	book, err := open(t, saved.Bytes(), generous())
	require.NoError(t, err)
	require.Len(t, book.Sheets, 2)
	assert.False(t, book.Sheets[0].Hidden)
	assert.True(t, book.Sheets[1].Hidden)
	assert.Equal(t, "R&D", book.Sheets[1].Name)
}

func TestDamageIsNeverPassedOver(t *testing.T) {
	const row = `<row><c><v>1234</v></c></row>`
	for want, file := range map[string][]byte{
		"checksum":          bytes.Replace(withRows(row).zipped(t), []byte("1234"), []byte("1235"), 1),
		"unexpected EOF":    withRows("").with(sheetPart, "<worksheet><sheetData>"+row).zipped(t),
		"after row 2":       withRows(`<row r="2"/><row r="2"/>`).zipped(t),
		"cell that is out":  withRows(`<row><c r="B1"/><c r="A1"/></row>`).zipped(t),
		"past the last":     withRows(`<row><c r="ZZZZZZZZZZZZZZZZ1"/></row>`).zipped(t),
		"text that the wor": withRows(`<row><c t="s"><v>2</v></c></row>`).zipped(t),
		"not UTF-8":         withRows("<row><c t='str'><v>\xe9</v></c></row>").zipped(t),
		"is missing":        parts{"xl/workbook.xml": "<workbook/>"}.zipped(t),
	} {
		_, err := read(t, file, generous())
		assert.ErrorContains(t, err, want)
	}
}

func TestLimits(t *testing.T) {
	const budget = 100_000
	long := strings.Repeat("x", 30_000)
	limited := func() workbook.Limits {
		return workbook.Limits{Unpack: allowing(10 * budget), Hold: allowing(budget), RowBytes: budget}
	}
	withLongString := func(rows string) parts {
		return withRows(rows).with(stringsPart, "<sst><si><t>"+long+"</t></si></sst>")
	}
	const useOfString = `<c t="s"><v>0</v></c>`
	for name, test := range map[string]struct {
		file   parts
		limits workbook.Limits
		want   error
	}{
		"an unused part":      {withRows("").with("xl/pivotCache/records1.xml", strings.Repeat(long, 100)), limited(), nil},
		"much XML":            {withRows(strings.Repeat("<row/>", 2*budget)), limited(), errSpent},
		"many shared strings": {withRows("").with(stringsPart, "<sst>"+strings.Repeat("<si/>", budget/10)+"</sst>"), limited(), errSpent},
		"one string reused":   {withLongString(strings.Repeat("<row>"+useOfString+"</row>", 50)), limited(), errSpent},
		"far cells":           {withRows(strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 50)), limited(), errSpent},
		"a long row":          {withLongString("<row>" + strings.Repeat(useOfString, 4) + "</row>"), limited(), workbook.ErrTooLarge},
		"an endless tag":      {withRows("<row " + strings.Repeat(long, 400) + "/>"), generous(), workbook.ErrTooLarge},
	} {
		_, err := read(t, test.file.zipped(t), test.limits)
		assert.ErrorIs(t, err, test.want, name)
	}
}

func FuzzWorkbook(f *testing.F) {
	f.Add(everyKindOfCell, `<sst><si><t>probe</t></si><si/></sst>`, "0.00")
	for _, code := range []string{`d\-mmm`, "[h]:mm:ss.0", "# ?/?", `[$-409]#,##0.0E+00;[Red]\(0%\);&quot;x&quot;@`} {
		f.Add(`<row><c s="1"><v>46267.25</v></c><c s="1"><v>-1e300</v></c></row>`, "<sst/>", code)
	}
	f.Fuzz(func(t *testing.T, xml, shared, code string) {
		file := withRows(xml).with(stringsPart, shared).withFormat(164, code)
		rows, _ := read(t, file.zipped(t), generous())
		previous := 0
		for _, row := range rows {
			require.Greater(t, row.Line, previous)
			previous = row.Line
			require.NotEmpty(t, row.Values[len(row.Values)-1])
			for _, text := range row.Texts() {
				require.True(t, utf8.ValidString(text))
			}
		}
	})
}

// BenchmarkRows reads a worksheet of the MLDA paper's size.
func BenchmarkRows(b *testing.B) {
	row := "<row>" + strings.Repeat(`<c s="1"><v>10.123456789012345</v></c>`, 97) + "</row>"
	file := withRows(strings.Repeat(row, 13_056)).withFormat(2, "").zipped(b)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		_, err := read(b, file, generous())
		require.NoError(b, err)
	}
}
