package ingest

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"dmh/internal/table"
)

// maxTitleLines is how far down a file its header may be.
const maxTitleLines = 200

// rowReader reads a delimited text file as people save them: it finds the header
// and the separator, and passes over titles, empty rows and repeated headers.
type rowReader struct {
	source *source
	limits Limits

	header     []string // trimmed, and without unnamed columns at its end
	headerLine int
	key        int // the column that identifies the header

	csv      *csv.Reader
	lineLeft int64
	width    int // cells in the first row, which every other must have too
	line     int // of the latest row
}

// newRowReader reads up to the header: the first line that has a cell named key.
func newRowReader(src *source, key string, limits Limits, unpackedLeft *int64) (*rowReader, error) {
	r := &rowReader{source: src, limits: limits}
	text, err := src.text(unpackedLeft)
	if err != nil {
		return nil, refuse(r.readProblem(err))
	}
	lines := bufio.NewReaderSize(&allowanceReader{reader: text, left: &r.lineLeft, err: errLineLimit}, bufferBytes)

	first := ""
	for r.line < maxTitleLines {
		r.lineLeft = limits.LineBytes + bufferBytes
		line, err := lines.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, refuse(r.readProblem(err))
		}
		r.line++
		if separator, ok := r.tryHeader(line, key); ok {
			r.csv, r.headerLine = newCSVReader(lines, separator), r.line
			return r, r.checkHeader()
		}
		if first == "" {
			first = strings.TrimSpace(line)
		}
		if err != nil {
			break
		}
	}
	file := Position{File: src.name}
	if first == "" {
		return nil, refuse(file.problem("the file is empty"))
	}
	return nil, refuse(file.onLine(1).problem(
		"found no header with a column named %q; expected text separated by tabs, commas or semicolons, and the file starts with %s", key, excerpt(first)))
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.LazyQuotes = true // Most TSV writers leave text such as 5" unquoted.
	return reader
}

// tryHeader takes line as the header if it names the key column. Of the
// separators under which it does, it returns the one that gives the most cells.
func (r *rowReader) tryHeader(line, key string) (separator rune, ok bool) {
	for _, candidate := range "\t;," {
		cells, _ := newCSVReader(strings.NewReader(line), candidate).Read()
		for i := range cells {
			cells[i] = cleanText(cells[i])
		}
		at := slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, key) })
		if at >= 0 && len(cells) > len(r.header) {
			r.header, r.key, separator = cells, at, candidate
		}
	}
	r.header = r.header[:filled(r.header)]
	return separator, separator != 0
}

func (r *rowReader) checkHeader() error {
	if len(r.header) > r.limits.Columns {
		return refuse(r.at(-1).tooLarge("the table has %d columns, and the limit is %d", len(r.header), r.limits.Columns))
	}
	for i, name := range r.header {
		if err := checkText(name); err != nil {
			return refuse(Position{File: r.source.name, Line: r.line, Column: i + 1}.problem("%v", err))
		}
	}
	return nil
}

// at returns the position of a column in the latest row, or of the row for −1.
func (r *rowReader) at(column int) Position {
	p := Position{File: r.source.name, Line: r.line, Column: column + 1}
	if column >= 0 && column < len(r.header) {
		p.Header = r.header[column]
	}
	return p
}

// each calls visit with every row of data, a cell per header, until the file
// ends, visit returns false or found is full. Cells last until visit returns.
func (r *rowReader) each(found *problems, visit func(cells []string) bool) {
	for !found.full() {
		r.lineLeft = r.limits.LineBytes + bufferBytes
		cells, err := r.csv.Read()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				found.add(r.readProblem(err))
			}
			return
		}
		line, _ := r.csv.FieldPos(0)
		r.line = r.headerLine + line

		if filled(cells) == 0 || r.repeatsHeader(cells) {
			continue
		}
		if problem, ok := r.checkShape(cells); !ok {
			found.add(problem)
		} else if !visit(cells[:len(r.header)]) {
			return
		}
	}
}

func (r *rowReader) repeatsHeader(cells []string) bool {
	same := func(cell, name string) bool { return strings.EqualFold(cleanText(cell), name) }
	return len(cells) >= len(r.header) && same(cells[r.key], r.header[r.key]) &&
		slices.EqualFunc(cells[:len(r.header)], r.header, same)
}

// checkShape lets rows end in empty cells beyond the header only if they all do:
// in a single row, that may mean that its cells have slipped to the right.
func (r *rowReader) checkShape(cells []string) (Problem, bool) {
	// An unclosed quote takes the following rows into its cell.
	for i, cell := range cells {
		if len(cell) >= len(r.header) && strings.Contains(cell, "\n") && strings.Count(cell, string(r.csv.Comma)) >= len(r.header)-1 {
			return r.at(i).problem("a quotation mark opens here and is not closed before the following rows"), false
		}
	}
	if r.width == 0 && len(cells) >= len(r.header) && filled(cells) <= len(r.header) {
		r.width = len(cells)
	}
	if len(cells) == r.width && filled(cells) <= len(r.header) {
		return Problem{}, true
	}
	return r.at(min(len(cells), len(r.header))).problem("the row has %d cells, and the header has %d", len(cells), len(r.header)), false
}

// readProblem explains an error from reading the line after the latest.
func (r *rowReader) readProblem(err error) Problem {
	at := Position{File: r.source.name, Line: r.line + 1}
	switch {
	case errors.Is(err, errUnpackedLimit):
		return at.tooLarge("the upload unpacks to more than the limit of %d bytes", r.limits.UnpackedBytes)
	case errors.Is(err, errLineLimit):
		return at.tooLarge("the line is longer than the limit of %d bytes, or opens a quotation that it does not close", r.limits.LineBytes)
	case r.source.err != nil:
		return at.problem("the upload broke off after %d bytes of this file (%v); send it again", r.source.bytes, r.source.err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return at.problem("the gzip file is truncated; compress or copy it again")
	default:
		return at.problem("the gzip file is damaged (%v); compress or copy it again", err)
	}
}

// filled returns the number of cells up to the last one that is not blank.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

func cleanText(cell string) string {
	return table.Unguard(strings.TrimSpace(cell))
}

// textCell returns a cell's text, or "" if it is missing, in memory of its own.
func textCell(cell string) (string, error) {
	text := cleanText(cell)
	if text == "NA" {
		return "", nil
	}
	return strings.Clone(text), checkText(text)
}

func checkText(text string) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return errors.New(excerpt(text) + " is not UTF-8 text; save the file as UTF-8")
	}
	return nil
}
