package delimited

import (
	"slices"
	"strings"

	"dmh/internal/ingest/header"
	"dmh/internal/ingest/problem"
)

// Table is the rows below a header. Its exported fields may be set before they are read.
type Table struct {
	*Text
	Heading

	// IsOneLine is for a format without quoting, in which a row is always one line.
	IsOneLine bool

	// EndsAt lists how the line after the table may start. That line is left unread.
	EndsAt []string

	// IsRemark, if set, picks out rows that are to be passed over.
	IsRemark func(*Row) bool

	// SummariesIn is the column in which words such as Total mark rows to pass over, or −1.
	SummariesIn int

	// HasShortRows lets a row end at its last value, as a worksheet's do.
	HasShortRows bool

	MaxRows    int
	MayBeEmpty bool

	// ExpectedRows saves copying the columns, if it is right.
	ExpectedRows int

	headerLine int
}

// Begin starts the table below a heading of the file's head. Nothing must have been read.
func (t *Text) Begin(h Heading) (*Table, error) {
	for range h.index {
		t.SkipLine()
	}
	return t.beginHere(h)
}

// BeginAtNextLine starts a table whose header is the next line. It may return io.EOF.
func (t *Text) BeginAtNextLine() (*Table, error) {
	end, err := t.lineEnd(0, t.File.Budget.LineBytes)
	if err != nil {
		return nil, t.explain(err)
	}
	line := string(t.unread[:end])
	return t.beginHere(newHeading([]string{line}, 0, SeparatorOf(line)))
}

// SeparatorOf returns the first of the [Separators] that a line has, or a tab.
func SeparatorOf(line string) byte {
	at := strings.IndexAny(line, Separators)
	if at < 0 {
		return '\t'
	}
	return line[at]
}

// BeginWithoutHeader starts rows of any length at a line of the file's head.
func (t *Text) BeginWithoutHeader(index int, separator byte) *Table {
	for range index {
		t.SkipLine()
	}
	table := t.newTable(separator)
	table.IsOneLine = true
	return table
}

func (t *Text) newTable(separator byte) *Table {
	return &Table{
		Text: t, Heading: Heading{separator: separator},
		SummariesIn: -1, MaxRows: t.File.Budget.Probes, headerLine: t.linesRead,
		HasShortRows: t.File.Worksheet != nil,
	}
}

func (t *Text) beginHere(h Heading) (*Table, error) {
	end, err := t.lineEnd(0, t.File.Budget.LineBytes)
	if err != nil {
		return nil, t.explain(err)
	}
	shown := t.advance(end, 1)
	table := t.newTable(h.separator)
	limit := t.File.Budget.Columns
	if len(h.Cells) == 0 {
		return nil, table.At(-1).Problem("the table's header is blank").Err()
	}
	if len(h.Cells) > limit {
		return nil, table.At(-1).TooLarge("the table has %d columns, and the limit is %d", len(h.Cells), limit).Err()
	}

	cells := slices.Clone(h.Cells)
	if len(shown) > 0 && h.separator == '\t' {
		for i := range cells {
			cells[i] = shown[0].Text(i)
		}
	}
	if h.lacksFirstCell() {
		cells = slices.Insert(cells, 0, "")
	}
	for i, cell := range cells {
		name, err := t.Clean(cell)
		if err != nil {
			return nil, table.At(i).Problem("%v", err).Err()
		}
		table.Cells = append(table.Cells, name)
	}
	table.Keys = header.Keys(table.Cells)
	return table, nil
}

// At returns the position of a column's header, or of the whole header for −1.
func (t *Table) At(column int) problem.Position {
	at := problem.Position{File: t.File.Name, Line: t.headerLine, Column: column + 1}
	if column >= 0 && column < len(t.Cells) {
		at.Header = t.Cells[column]
	}
	return at
}
