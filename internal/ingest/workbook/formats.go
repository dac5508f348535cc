package workbook

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

const (
	// Excel itself allows some 250 number formats, of 255 characters each.
	maxFormats      = 2_000
	maxFormatLength = 255

	// shownDigits is the most significant digits that a spreadsheet shows.
	shownDigits = 15

	// The formats that follow the reader's locale are shown as ISO 8601 has them.
	isoDate = "yyyy-mm-dd"
	isoTime = "hh:mm:ss"
)

// numberFormat says how a number is shown: by its code, or else as the built-in format id.
type numberFormat struct {
	id     int
	code   string
	isDate bool // or a time
}

// general is the format of a number that was given none.
var general = &numberFormat{}

func (b *Book) formatOf(style int) *numberFormat {
	if style < 0 || style >= len(b.styles) {
		return general
	}
	return b.styles[style]
}

// readStyles finds the number format of each style that a cell can have.
func (b *Book) readStyles(part string) error {
	formats := map[int]*numberFormat{}
	section := ""
	return b.eachElement(part, func(xml *scanner) error {
		const sectionDepth = 2
		if xml.depth == sectionDepth {
			section = string(xml.name)
		}
		id := parseIndex([]byte(xml.attribute("numFmtId")))
		switch section + "/" + string(xml.name) {
		case "numFmts/numFmt":
			formats[id] = customFormat(xml.attribute("formatCode"))
		case "cellXfs/xf":
			if formats[id] == nil {
				formats[id] = builtInFormat(id)
			}
			b.styles = append(b.styles, formats[id])
		default:
			return nil
		}
		if len(formats) > maxFormats {
			return fmt.Errorf("the workbook %w of %d number formats", ErrTooLarge, maxFormats)
		}
		return b.limits.Hold(entryBytes + len(xml.attributes))
	})
}

// builtInFormat follows the list in ECMA-376, part 1, section 18.8.30.
func builtInFormat(id int) *numberFormat {
	const asText = 49
	switch {
	case id == 22:
		return &numberFormat{code: isoDate + " hh:mm", isDate: true}
	case id == 32, id == 33: // East Asian times
		return &numberFormat{code: isoTime, isDate: true}
	case id == 14, 27 <= id && id <= 36, 50 <= id && id <= 58, 71 <= id && id <= 81: // local, East Asian and Thai dates
		return &numberFormat{code: isoDate, isDate: true}
	case 15 <= id && id <= 21, 45 <= id && id <= 47:
		return &numberFormat{id: id, isDate: true}
	case id <= 0, id >= asText:
		return general
	default:
		return &numberFormat{id: id}
	}
}

func customFormat(code string) (format *numberFormat) {
	if code == "" || code == "@" || strings.EqualFold(code, "General") || utf8.RuneCountInString(code) > maxFormatLength {
		return general
	}
	defer func() {
		if recover() != nil { // The parser trusts a code to be well formed.
			format = general
		}
	}()
	format = &numberFormat{code: code}
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes {
				format.isDate = true
			}
		}
	}
	return format
}

// display shows numbers as a spreadsheet does. excelize applies a format only to a cell
// of a workbook, so each number passes through the one cell of a workbook in memory.
type display struct {
	countsFrom1904 bool // the year that dates count their days from is not 1900

	mutex   sync.Mutex
	scratch *excelize.File        // made on first use
	styles  map[*numberFormat]int // of scratch
}

var exponent = regexp.MustCompile(`\d[Ee][-+]\d`)

// text shows a stored number. Where the format fails or hides it, it is shown plainly.
func (d *display) text(stored string, format *numberFormat) string {
	number, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return stored
	}
	if format != general {
		formatted, err := d.apply(number, format)
		// An exponent hides the last digits of a long id, which would run different ids together.
		hidesID := number == math.Trunc(number) && !format.isDate && exponent.MatchString(formatted)
		if err == nil && formatted != "" && !hidesID {
			return formatted
		}
	}
	return plainNumber(number)
}

// plainNumber is the format General in a column that is wide enough for every digit.
func plainNumber(number float64) string {
	if number == math.Trunc(number) && math.Abs(number) < 1e21 {
		return strconv.FormatFloat(number, 'f', -1, 64) // A long id keeps all its digits.
	}
	scientific := strconv.FormatFloat(number, 'G', shownDigits, 64)
	rounded, err := strconv.ParseFloat(scientific, 64)
	if err != nil || math.Abs(rounded) < 1e-9 || math.Abs(rounded) >= 1e21 {
		return scientific
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func (d *display) apply(number float64, format *numberFormat) (text string, err error) {
	const sheet, cell = "Sheet1", "A1"
	d.mutex.Lock()
	defer d.mutex.Unlock()
	defer func() {
		if value := recover(); value != nil { // excelize trusts a code to be well formed.
			d.scratch = nil // It may have been left locked.
			err = fmt.Errorf("applying the number format %q: %v", format.code, value)
		}
	}()

	style, err := d.styleOf(format)
	if err != nil {
		return "", err
	}
	if err := d.scratch.SetCellFloat(sheet, cell, number, -1, 64); err != nil {
		return "", err
	}
	if err := d.scratch.SetCellStyle(sheet, cell, cell, style); err != nil {
		return "", err
	}
	text, err = d.scratch.GetCellValue(sheet, cell)
	return strings.TrimSpace(plainText(text)), err
}

// styleOf returns the style of the scratch workbook that has a format.
func (d *display) styleOf(format *numberFormat) (int, error) {
	if d.scratch == nil {
		d.scratch = excelize.NewFile()
		d.styles = map[*numberFormat]int{}
		if err := d.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &d.countsFrom1904}); err != nil {
			return 0, err
		}
	}
	if style, isKnown := d.styles[format]; isKnown {
		return style, nil
	}
	definition := excelize.Style{NumFmt: format.id}
	if format.code != "" {
		definition.CustomNumFmt = &format.code
	}
	style, err := d.scratch.NewStyle(&definition)
	if err != nil {
		return 0, err
	}
	d.styles[format] = style
	return style, nil
}
