package table

import (
	"context"
	"io"
	"strings"
)

// Separator is the character between the cells of a delimited file.
type Separator byte

// The delimited formats.
const (
	TSV Separator = '\t'
	CSV Separator = ','
)

const missingText = "NA"

// Export writes a header and every row that a query selects, in the query's order. It writes
// nothing before it has read the first rows, so that an early error can still be answered.
func (s Stored) Export(ctx context.Context, w io.Writer, query Query, separator Separator) error {
	selected, err := s.selectRows(ctx, query)
	if err != nil {
		return err
	}
	read, err := s.batchReader(ctx, selected)
	if err != nil {
		return err
	}
	format := separator.format(len(s.Fields))
	batch := s.exportBatchRows()
	return separator.write(ctx, w, s.Fields, selected.len, batch, func(dst []byte, from, to int) ([]byte, error) {
		rows, err := read(from, to)
		if err != nil {
			return nil, err
		}
		return format.appendRows(dst, rows, 0, rows.Len()), nil
	})
}

// batchReader returns what reads the selected rows from one place in their order up to another.
func (s Stored) batchReader(ctx context.Context, selected selection) (func(from, to int) (Table, error), error) {
	if selected.keys == nil || selected.len <= s.exportBatchRows() {
		return func(from, to int) (Table, error) { return s.compactRows(ctx, selected.window(from, to-from)) }, nil
	}
	// Each batch of sorted rows would touch the whole table, so that is read once.
	columns, err := s.columns(ctx, sequence(0, len(s.Fields)))
	if err != nil {
		return nil, err
	}
	whole := s.assemble(columns)
	rows := selected.window(0, selected.len)
	return func(from, to int) (Table, error) { return whole.Pick(rows[from:to]), nil }, nil
}

// Write writes a header and every row.
func (t Table) Write(w io.Writer, separator Separator) error {
	format := separator.format(len(t.Columns))
	batch := batchRows(memoryBatchCells, len(t.Columns))
	return separator.write(context.Background(), w, t.Fields(), t.Len(), batch, func(dst []byte, from, to int) ([]byte, error) {
		return format.appendRows(dst, t, from, to), nil
	})
}

// write puts the header before the first batch of rows.
func (s Separator) write(ctx context.Context, w io.Writer, fields []Field, rows, batch int, format formatFunc) error {
	if rows == 0 {
		_, err := w.Write(s.appendHeader(nil, fields))
		return err
	}
	return writeBatches(ctx, w, rows, batch, func(dst []byte, from, to int) ([]byte, error) {
		if from == 0 {
			dst = s.appendHeader(dst, fields)
		}
		return format(dst, from, to)
	})
}

func (s Separator) format(columns int) rowFormat {
	before := make([]string, columns)
	for i := 1; i < columns; i++ {
		before[i] = string(rune(s))
	}
	return rowFormat{before: before, end: "\n", missing: missingText, appendText: appendDelimitedText}
}

func (s Separator) appendHeader(out []byte, fields []Field) []byte {
	for i, header := range headers(fields) {
		if i > 0 {
			out = append(out, byte(s))
		}
		out = appendDelimitedText(out, header)
	}
	return append(out, '\n')
}

// appendDelimitedText quotes as RFC 4180 does, and also around the separators of other
// dialects, at which a spreadsheet might start a new cell with a formula.
func appendDelimitedText(out []byte, text string) []byte {
	if isPlainWord(text) {
		return append(out, text...)
	}
	text = guard(text)
	if strings.ContainsAny(text, "\t,;\"\r\n") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(out, text...)
}

func guard(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

// looksLikeFormula also holds for a formula behind apostrophes, so that
// [Unguard] restores any text exactly.
func looksLikeFormula(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.IndexByte("=+-@\t\r\n", text[0]) >= 0
}

// Unguard takes off the apostrophe that an export puts before text that a
// spreadsheet would run as a formula.
func Unguard(text string) string {
	rest, isGuarded := strings.CutPrefix(text, "'")
	if isGuarded && looksLikeFormula(rest) {
		return rest
	}
	return text
}
