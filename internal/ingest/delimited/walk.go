package delimited

import (
	"bytes"
	"strings"

	"dmh/internal/ingest/header"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/workbook"
)

// state is all that the reading of a row depends on, of the rows before it.
type state struct {
	width        int // cells in the first row, which every other must have too
	firstSummary sighting

	// openRow is the start of a row that has a quoted line break where a chunk ended.
	openRow     string
	openRowLine int
}

// walker goes through the rows of one chunk after another.
type walker struct {
	*Table

	splitter splitter

	// These describe the latest chunk.
	state   state
	skipped int
	found   problem.List
}

func (t *Table) newWalker() *walker {
	isWorksheet := t.File.Worksheet != nil
	return &walker{Table: t, splitter: splitter{separator: t.separator, isOneLine: t.IsOneLine || isWorksheet}}
}

// walk calls visit with each row of data in a chunk, given the state before it.
func (w *walker) walk(c *chunk, before state, visit func(*Row)) {
	w.state = state{width: before.width, firstSummary: before.firstSummary}
	w.skipped = 0
	w.found = nil
	text := c.text
	line := c.firstLine
	shown := c.shown
	if before.openRow != "" {
		text = append([]byte(before.openRow), text...)
		line = before.openRowLine
	}

	row := &w.splitter.row
	for len(text) > 0 && !w.found.IsFull() {
		length := w.splitter.next(text)
		row.Line = line
		if length == len(text) && !c.isLast && endsInLineBreak(row) {
			w.leaveOpen(text, line)
			return
		}
		shown = w.attachShown(row, shown)
		if w.isSkipped(row) || w.noteSummary(row) {
			w.skipped++
		} else if w.hasShape(row) {
			visit(row)
		}
		line++
		if row.isMultiline {
			line += bytes.Count(text[:length-1], []byte{'\n'})
		}
		text = text[length:]
	}
}

// endsInLineBreak holds for a row whose last cell may go on in the next chunk.
func endsInLineBreak(row *Row) bool {
	return row.isMultiline && bytes.HasSuffix(row.value(row.Len()-1), []byte{'\n'})
}

func (w *walker) leaveOpen(text []byte, line int) {
	limit := w.File.Budget.LineBytes
	if int64(len(text)) > limit {
		w.found.Add(w.File.Explain(line, lineTooLong(limit)))
		return
	}
	w.state.openRow = string(text)
	w.state.openRowLine = line
}

// attachShown gives a row the first of a worksheet's rows, if it is that one, and returns the rest.
func (w *walker) attachShown(row *Row, shown []workbook.Row) []workbook.Row {
	row.shown = nil
	if len(shown) == 0 || shown[0].Line != row.Line || w.separator != '\t' {
		return shown
	}
	row.shown = &shown[0]
	return shown[1:]
}

func (w *walker) isSkipped(row *Row) bool {
	first := bytes.TrimSpace(row.value(0))
	if len(first) == 0 && row.Filled() == 0 {
		return true
	}
	return w.repeatsHeader(row, first) || w.IsRemark != nil && w.IsRemark(row)
}

func (w *walker) repeatsHeader(row *Row, first []byte) bool {
	if len(w.Cells) == 0 || row.Len() < len(w.Cells) {
		return false
	}
	if isPlain(first) && !bytes.EqualFold(first, []byte(w.Cells[0])) {
		return false // This spares most rows the rest.
	}
	for column, name := range w.Cells {
		cell, _ := w.Clean(row.Seen(column))
		if !strings.EqualFold(cell, name) {
			return false
		}
	}
	return true
}

// hasShape lets rows end in empty cells beyond the header only if they all do:
// in a single row, that may mean that its cells have slipped to the right.
func (w *walker) hasShape(row *Row) bool {
	columns := len(w.Cells)
	if columns == 0 {
		return true
	}
	if row.isMultiline && !w.hasClosedQuotes(row) {
		return false
	}
	if row.Len() <= columns || row.Filled() <= columns {
		if w.state.width == 0 && row.Len() >= columns {
			w.state.width = row.Len()
		}
		if row.Len() == w.state.width || w.HasShortRows {
			return true
		}
	}
	at := w.At(min(row.Len(), columns)).OnLine(row.Line)
	w.found.Add(at.Problem("the row has %d cells, and the header has %d", row.Len(), columns))
	return false
}

// hasClosedQuotes looks for a cell that has taken in the following rows.
func (w *walker) hasClosedQuotes(row *Row) bool {
	for column := range row.Len() {
		_, rest, isBroken := bytes.Cut(row.value(column), []byte{'\n'})
		if isBroken && bytes.Count(rest, []byte{w.separator}) >= len(w.Cells)-1 {
			at := w.At(column).OnLine(row.Line)
			w.found.Add(at.Problem("a quotation mark opens here and is not closed before the following rows"))
			return false
		}
	}
	return true
}

// noteSummary reports whether a row is a summary of the others.
func (w *walker) noteSummary(row *Row) bool {
	if w.SummariesIn < 0 || row.isMultiline {
		return false
	}
	label := bytes.TrimSpace(row.value(w.SummariesIn))
	if !header.IsSummaryRow(label, w.state.firstSummary.isSeen()) {
		return false
	}
	w.state.firstSummary.note(row.Line, label)
	return true
}
