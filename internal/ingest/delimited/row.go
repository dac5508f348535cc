package delimited

import (
	"bytes"

	"dmh/internal/ingest/workbook"
)

// Row is a row of a table. It lasts until the next one is read.
type Row struct {
	Line int

	// Cell i is text[starts[i] : starts[i+1]-1].
	text   []byte
	starts []int32

	hasQuotes   bool          // that may enclose a cell
	isMultiline bool          // some cell has a line break
	shown       *workbook.Row // nil unless the row is a worksheet's
}

// Len returns the number of cells.
func (r *Row) Len() int {
	return len(r.starts) - 1
}

// raw returns a cell with any quotes around it. It is empty past the row's end.
func (r *Row) raw(column int) []byte {
	if column+1 >= len(r.starts) {
		return nil
	}
	return r.text[r.starts[column] : r.starts[column+1]-1]
}

// value returns a cell. A worksheet's number has its full precision.
func (r *Row) value(column int) []byte {
	cell := r.raw(column)
	if r.hasQuotes {
		return unquoted(cell)
	}
	return cell
}

// unquoted takes off quotes that do no more than enclose a cell, and any spaces around them.
func unquoted(cell []byte) []byte {
	quoted := bytes.Trim(cell, " ")
	if len(quoted) >= 2 && quoted[0] == '"' && bytes.IndexByte(quoted[1:], '"') == len(quoted)-2 {
		return quoted[1 : len(quoted)-1]
	}
	return cell
}

// seen is value, but gives a worksheet's number as the user sees it.
func (r *Row) seen(column int) []byte {
	if r.shown != nil {
		return []byte(r.shown.Text(column))
	}
	return r.value(column)
}

// Value returns a cell that is to be read as a number, without padding.
func (r *Row) Value(column int) string {
	return string(bytes.TrimSpace(r.value(column)))
}

// Seen returns a cell that is to be read as text, as the user sees it.
func (r *Row) Seen(column int) string {
	return string(r.seen(column))
}

// Filled returns the number of cells up to the last one that is not blank.
func (r *Row) Filled() int {
	count := r.Len()
	for count > 0 && len(bytes.TrimSpace(r.value(count-1))) == 0 {
		count--
	}
	return count
}
