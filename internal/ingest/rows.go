package ingest

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
)

// maxSkippedRows is twice the rows of a worksheet, all of which may be saved empty.
const maxSkippedRows = 2 << 20

// rowReader reads a delimited text file as people save them: it finds the header
// and the separator, and passes over titles, empty rows and repeated headers.
type rowReader struct {
	content content
	budget  *budget

	start []string // the first lines, in which the header is looked for
	rest  io.Reader

	header     []string
	keys       []string // of the header's cells
	headerLine int

	maxRows int

	// lastRow, if set, is the first cell of a row that must end the table.
	lastRow string

	records   *records // nil before the header and after the last row
	lineBytes int64    // read since the latest row
	width     int      // cells in the first row, which every other must have too
	line      int      // of the latest row
	skipped   int
	recoded   atomic.Pointer[string] // some text that was not UTF-8
}

// newRowReader reads a file's first lines.
func newRowReader(c content) (*rowReader, error) {
	r := &rowReader{content: c, budget: c.source.budget, maxRows: c.source.budget.Probes}
	lines := bufio.NewReaderSize(&meter{reader: c.text(), use: r.extendLine}, bufferBytes)
	r.rest = lines
	for bytes := 0; len(r.start) < maxTitleLines && bytes < maxTitleBytes; r.lineBytes = 0 {
		line, err := lines.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, refuse(c.explain(len(r.start)+1, err))
		}
		if r.start, bytes = append(r.start, line), bytes+len(line); !strings.HasSuffix(line, "\n") {
			break
		}
	}
	return r, nil
}

// extendLine allows for what the buffers have read ahead.
func (r *rowReader) extendLine(bytes int) error {
	if r.lineBytes += int64(bytes); r.lineBytes > r.budget.LineBytes+bufferBytes {
		return limitErrorf("the line is longer than the limit of %d bytes, or opens a quotation that it does not close", r.budget.LineBytes)
	}
	return nil
}

// begin starts the rows below a header.
func (r *rowReader) begin(h heading) error {
	if lacksFirstCell(h.cells, rowsAfter(r.start, h.index, h.separator)) {
		h.cells = append([]string{""}, h.cells...)
	}
	r.headerLine, r.line = h.index+1, h.index+1
	if len(h.cells) > r.budget.Columns {
		return refuse(r.at(-1).tooLarge("the table has %d columns, and the limit is %d", len(h.cells), r.budget.Columns))
	}
	for i, cell := range h.cells {
		name, err := r.name(cell)
		if err != nil {
			return refuse(r.at(i).problem("%v", err))
		}
		r.header = append(r.header, name)
	}
	r.keys, r.records = keysOf(r.header), newRecords(r.linesFrom(h.index+1), h.separator)
	return nil
}

func (r *rowReader) linesFrom(index int) io.Reader {
	return io.MultiReader(strings.NewReader(strings.Join(r.start[index:], "")), r.rest)
}

// firstLine returns the first that is not blank.
func (r *rowReader) firstLine() string {
	for _, line := range r.start {
		if line = strings.TrimSpace(line); line != "" {
			return line
		}
	}
	return ""
}

// noHeader refuses a file that lacks what was expected.
func (r *rowReader) noHeader(expected string) error {
	file := Position{File: r.content.name}
	if r.firstLine() == "" {
		return refuse(file.foreign("the file is empty"))
	}
	return refuse(file.onLine(1).foreign("found no %s; the file starts with %s", expected, excerpt(r.firstLine())))
}

// column returns the first column that has one of the keys, in their order, or −1.
func (r *rowReader) column(keys ...string) int {
	for _, key := range keys {
		if i := slices.Index(r.keys, key); i >= 0 {
			return i
		}
	}
	return -1
}

// at returns the position of a column in the latest row, or of the row for −1.
func (r *rowReader) at(column int) Position {
	p := Position{File: r.content.name, Line: r.line, Column: column + 1}
	if column >= 0 && column < len(r.header) {
		p.Header = r.header[column]
	}
	return p
}

// next returns the next row of data, with a cell per header, or nil at the end or
// once found is full. The slice lasts until the next call, and its cells for good.
func (r *rowReader) next(found *problems) []string {
	for r.records != nil && !found.full() {
		cells, err := r.read()
		switch {
		case errors.Is(err, io.EOF) && r.lastRow != "":
			found.add(r.at(-1).problem("the file ends without %s, so it is truncated; download it again", r.lastRow))
		case err != nil && !errors.Is(err, io.EOF):
			found.add(r.content.explain(r.line+1, err))
		case err == nil:
			if problem, ok := r.checkShape(cells); !ok {
				found.add(problem)
				continue
			}
			return cells[:len(r.header)]
		}
		r.records = nil
	}
	return nil
}

// read returns the next row that has anything to say.
func (r *rowReader) read() ([]string, error) {
	for ; r.skipped <= maxSkippedRows; r.skipped++ {
		r.lineBytes = 0
		cells, line, err := r.records.read()
		if err != nil {
			return nil, err
		}
		r.line = r.headerLine + line

		switch {
		case r.lastRow != "" && strings.TrimSpace(cells[0]) == r.lastRow:
			r.lastRow = ""
		case filled(cells) == 0 || r.repeatsHeader(cells):
		case r.content.packing == workbookPacking && len(cells) < len(r.header):
			return append(cells, make([]string, len(r.header)-len(cells))...), nil // A worksheet's rows end at their last value.
		default:
			return cells, nil
		}
	}
	return nil, limitErrorf("the file passes the limit of %d empty rows", maxSkippedRows)
}

func (r *rowReader) repeatsHeader(cells []string) bool {
	same := func(cell, name string) bool { return strings.EqualFold(cleanText(decode(cell)), name) }
	return len(cells) >= len(r.header) && slices.EqualFunc(cells[:len(r.header)], r.header, same)
}

// checkShape lets rows end in empty cells beyond the header only if they all do:
// in a single row, that may mean that its cells have slipped to the right.
func (r *rowReader) checkShape(cells []string) (Problem, bool) {
	// An unclosed quote takes the following rows into its cell.
	for i, cell := range cells {
		if len(cell) < len(r.header) {
			continue
		}
		if _, rest, broken := strings.Cut(cell, "\n"); broken && strings.Count(rest, string(r.records.csv.Comma)) >= len(r.header)-1 {
			return r.at(i).problem("a quotation mark opens here and is not closed before the following rows"), false
		}
	}
	if r.width == 0 && len(cells) >= len(r.header) && filled(cells) <= len(r.header) {
		r.width = len(cells)
	}
	if (len(cells) == r.width || r.content.packing == workbookPacking) && filled(cells) <= len(r.header) {
		return Problem{}, true
	}
	return r.at(min(len(cells), len(r.header))).problem("the row has %d cells, and the header has %d", len(cells), len(r.header)), false
}
