package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// blankCellBytes is the memory that a cell takes in a row, apart from its text.
const blankCellBytes = 24

// ErrNoValue reports a formula whose result was not saved with it.
var ErrNoValue = errors.New("holds a formula without a stored value; " +
	"open the workbook in a spreadsheet program, recalculate it and save it again")

// CellError is a fault of one cell. Lines and columns count from 1.
type CellError struct {
	Line, Column int
	Err          error
}

func (e *CellError) Error() string {
	letters, _ := excelize.ColumnNumberToName(e.Column) // The reader admits only columns that have a name.
	return fmt.Sprintf("cell %s%d %v", letters, e.Line, e.Err)
}

func (e *CellError) Unwrap() error {
	return e.Err
}

// Row is a row of a worksheet that is not blank. It stays valid after further rows are
// read, and any goroutine may use it.
type Row struct {
	Line int // from 1

	// Values holds the cells from column A to the last that is not blank. A number has its
	// full precision, whatever its format. A date is given as it is shown, so that nobody
	// takes its count of days for a measurement.
	Values []string

	formats []*numberFormat // nil for a cell that is not a number
	display *display
}

// Text returns a cell as the user sees it, or "" past the row's end. Formatting a number
// is slow, so measurements should be taken from Values.
func (r Row) Text(column int) string {
	switch {
	case column >= len(r.Values):
		return ""
	case r.formats[column] == nil:
		return r.Values[column]
	default:
		return r.display.text(r.Values[column], r.formats[column])
	}
}

// Texts returns every cell as the user sees it.
func (r Row) Texts() []string {
	texts := make([]string, len(r.Values))
	for column := range texts {
		texts[column] = r.Text(column)
	}
	return texts
}

// Rows reads one worksheet.
type Rows struct {
	book *Book
	xml  *scanner

	// These describe the row that is being read.
	line    int
	cells   []cell
	numbers []byte // the digits of all its numbers, which then share one string
	noValue error

	scratch []byte
}

// cell is a text, or else a number whose digits are Rows.numbers[from:to].
type cell struct {
	column   int // from 1
	text     string
	from, to int
	format   *numberFormat // nil for a text
}

// Rows starts to read a worksheet. The result must be closed.
func (b *Book) Rows(sheet Sheet) (*Rows, error) {
	xml, err := b.scan(sheet.part)
	if err != nil {
		return nil, err
	}
	return &Rows{book: b, xml: xml}, nil
}

// Close releases the worksheet.
func (r *Rows) Close() {
	r.xml.close()
}

// Next returns the next row that is not blank, and io.EOF once the whole worksheet has
// been read and its checksum holds. With an error that is [ErrNoValue] it returns the row
// as well, with that cell blank, and reading may go on.
func (r *Rows) Next() (Row, error) {
	for r.xml.nextWithin(0) {
		const rowDepth = 3 // worksheet, sheetData, row
		if r.xml.depth != rowDepth || string(r.xml.name) != "row" {
			continue
		}
		r.readRow()
		row := r.assemble()
		if r.xml.err == nil && (len(row.Values) > 0 || r.noValue != nil) {
			return row, r.noValue
		}
	}
	if r.xml.err != nil {
		return Row{}, r.xml.err
	}
	return Row{}, io.EOF
}

func (r *Rows) readRow() {
	r.cells = r.cells[:0]
	r.numbers = r.numbers[:0]
	r.noValue = nil

	line := r.line + 1
	if stated := r.xml.attribute("r"); stated != "" {
		line = parseIndex([]byte(stated))
	}
	if line <= r.line {
		r.xml.fail(fmt.Errorf("the row after row %d is out of order", r.line))
	}
	r.line = line

	column := 0
	textBytes := 0
	for depth := r.xml.depth; r.xml.nextWithin(depth); {
		if string(r.xml.name) != "c" {
			continue
		}
		stored := r.readCell(column)
		column = stored.column
		textBytes += r.add(stored)
		if textBytes > r.book.limits.RowBytes {
			r.xml.fail(fmt.Errorf("row %d %w of %d bytes", r.line, ErrTooLarge, r.book.limits.RowBytes))
		}
	}
}

// cellType is what a cell's attribute t says that its value is.
type cellType uint8

const (
	typeNumber cellType = iota
	typeSharedString
	typeBool
	typeISODate
	typeText // an inline string, a formula's text, or an error such as #N/A
)

func parseCellType(attribute []byte) cellType {
	switch string(attribute) {
	case "n", "":
		return typeNumber
	case "s":
		return typeSharedString
	case "b":
		return typeBool
	case "d":
		return typeISODate
	default:
		return typeText
	}
}

// storedCell is a cell as the XML has it.
type storedCell struct {
	column, style        int
	kind                 cellType
	value                []byte // valid until the next cell is read
	hasValue, hasFormula bool
}

// readCell reads the cell that has just started, after the one in column previous.
func (r *Rows) readCell(previous int) storedCell {
	stored := storedCell{column: previous + 1, value: r.scratch[:0]}
	for key, value := r.xml.nextAttribute(); key != nil; key, value = r.xml.nextAttribute() {
		switch string(key) {
		case "r":
			stored.column = parseColumn(value)
		case "s":
			stored.style = parseIndex(value)
		case "t":
			stored.kind = parseCellType(value)
		}
	}
	if stored.column <= previous || stored.column > excelize.MaxColumns {
		r.xml.fail(fmt.Errorf("row %d has a cell that is out of order, or past the last column", r.line))
	}
	for depth := r.xml.depth; r.xml.nextWithin(depth); {
		switch string(r.xml.name) {
		case "v":
			stored.value = r.xml.appendText(stored.value[:0])
			stored.hasValue = true
		case "is":
			stored.value = r.xml.appendRichText(stored.value[:0])
			stored.hasValue = true
		case "f":
			stored.hasFormula = true
		default:
			r.xml.skip()
		}
	}
	r.scratch = stored.value
	return stored
}

// lacksResult reports a formula that was never computed. Programs that write one leave
// its value out or empty, or else store 0 and ask for a calculation on opening.
func (r *Rows) lacksResult(stored storedCell) bool {
	if !stored.hasFormula {
		return false
	}
	isEmpty := len(stored.value) == 0 && stored.kind != typeText
	isPlaceholder := r.book.awaitsCalculation && string(stored.value) == "0"
	return !stored.hasValue || isEmpty || isPlaceholder
}

// add puts a cell that is not blank into the row, and returns the length of its text.
func (r *Rows) add(stored storedCell) int {
	if r.lacksResult(stored) {
		if r.noValue == nil {
			r.noValue = &CellError{Line: r.line, Column: stored.column, Err: ErrNoValue}
		}
		return 0
	}
	if len(stored.value) == 0 {
		return 0
	}
	format := r.book.formatOf(stored.style)
	if stored.kind == typeNumber && !format.isDate {
		from := len(r.numbers)
		r.numbers = append(r.numbers, stored.value...)
		r.cells = append(r.cells, cell{column: stored.column, from: from, to: len(r.numbers), format: format})
		return len(stored.value)
	}
	text := r.textOf(stored, format)
	if text != "" {
		r.cells = append(r.cells, cell{column: stored.column, text: text})
	}
	return len(text)
}

func (r *Rows) textOf(stored storedCell, format *numberFormat) string {
	switch stored.kind {
	case typeNumber:
		return r.book.display.text(string(stored.value), format)
	case typeSharedString:
		index := parseIndex(bytes.TrimSpace(stored.value))
		if index < 0 || index >= len(r.book.strings) {
			r.xml.fail(fmt.Errorf("row %d refers to a text that the workbook lacks", r.line))
			return ""
		}
		return r.book.strings[index]
	case typeBool:
		return strings.ToUpper(strconv.FormatBool(isTrue(string(stored.value))))
	case typeISODate:
		date, _, _ := strings.Cut(string(stored.value), "T00:00:00")
		return date
	default:
		return plainText(string(stored.value))
	}
}

// assemble turns the cells that were read into a row that owns its memory.
func (r *Rows) assemble() Row {
	row := Row{Line: r.line, display: &r.book.display}
	if len(r.cells) == 0 || r.xml.err != nil {
		return row
	}
	width := r.cells[len(r.cells)-1].column
	row.Values = make([]string, width)
	row.formats = make([]*numberFormat, width)
	numbers := string(r.numbers)

	// A few bytes of XML can stand for a long shared string, or for thousands of blanks.
	expandedBytes := blankCellBytes * (width - len(r.cells))
	for _, c := range r.cells {
		if c.format == nil {
			row.Values[c.column-1] = c.text
			expandedBytes += len(c.text)
		} else {
			row.Values[c.column-1] = numbers[c.from:c.to]
			row.formats[c.column-1] = c.format
		}
	}
	r.xml.fail(r.book.limits.Unpack(expandedBytes))
	return row
}

// parseColumn returns the column of a reference such as AB12, from 1, or 0 if it has none.
func parseColumn(reference []byte) int {
	column := 0
	for _, c := range reference {
		if c < 'A' || c > 'Z' || column > excelize.MaxColumns {
			break
		}
		column = 26*column + int(c-'A') + 1
	}
	return column
}

// parseIndex returns -1 for anything but a whole number that is not negative.
func parseIndex(digits []byte) int {
	index, err := strconv.Atoi(string(digits))
	if err != nil || index < 0 {
		return -1
	}
	return index
}
