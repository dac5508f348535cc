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

const (
	missingText = "NA"

	// exportCells bounds how much of a table an export holds at once.
	exportCells = 1 << 19

	// flushBytes is how much text is gathered for each write.
	flushBytes = 64 << 10
)

// ExportBatch returns the number of rows that an export holds at once.
func (s Stored) ExportBatch(query Query) int {
	if len(query.order) > 0 {
		return s.Len // Each batch of sorted rows would touch the whole table: read it once.
	}
	return max(exportCells/len(s.Fields), 1)
}

// Export writes a header and every row that a query selects.
func (s Stored) Export(ctx context.Context, w io.Writer, query Query, separator Separator) error {
	selected, err := s.selectRows(ctx, query)
	if err != nil {
		return err
	}
	batch := s.ExportBatch(query)
	out := separator.appendHeader(nil, s.Fields)
	for offset := 0; offset < selected.len; offset += batch {
		rows, err := s.Rows(ctx, selected.window(offset, batch))
		if err != nil {
			return err
		}
		if out, err = separator.writeRows(w, out, rows); err != nil {
			return err
		}
	}
	_, err = w.Write(out)
	return err
}

// Write writes a header and every row.
func (t Table) Write(w io.Writer, separator Separator) error {
	out, err := separator.writeRows(w, separator.appendHeader(nil, t.Fields()), t)
	if err == nil {
		_, err = w.Write(out)
	}
	return err
}

func (s Separator) appendHeader(out []byte, fields []Field) []byte {
	for _, header := range headers(fields) {
		out = append(appendDelimitedText(out, header), byte(s))
	}
	out[len(out)-1] = '\n'
	return out
}

// writeRows appends to out, emptying it into w as it fills, and returns the rest.
func (s Separator) writeRows(w io.Writer, out []byte, t Table) ([]byte, error) {
	for row := range t.Len() {
		for _, column := range t.Columns {
			out = append(appendCell(out, column.Values, row, missingText, appendDelimitedText), byte(s))
		}
		out[len(out)-1] = '\n'
		if len(out) >= flushBytes {
			if _, err := w.Write(out); err != nil {
				return nil, err
			}
			out = out[:0]
		}
	}
	return out, nil
}

// appendDelimitedText quotes as RFC 4180 does, and also around the separators of other
// dialects, at which a spreadsheet might start a new cell with a formula.
func appendDelimitedText(out []byte, text string) []byte {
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
	if rest, ok := strings.CutPrefix(text, "'"); ok && looksLikeFormula(rest) {
		return rest
	}
	return text
}
