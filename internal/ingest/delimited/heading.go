package delimited

import (
	"slices"
	"strconv"
	"strings"

	"dmh/internal/ingest/header"
	"dmh/internal/ingest/unpack"
)

// Separators are the characters that may stand between cells. A space is one only where
// the rows bear that out, since titles have spaces too.
const Separators = "\t;,"

// lookahead is how many rows are checked against a possible header.
const lookahead = 3

// Heading is a line that may be a table's header.
type Heading struct {
	Cells []string // without padding, and without unnamed columns at the end
	Keys  []string // of the cells

	separator byte
	index     int      // in the file's head
	rest      []string // the lines of the head below it
}

func newHeading(lines []string, index int, separator byte) Heading {
	cells := SplitLine(lines[index], separator)
	// The keys must be those that the table will have, or a format would miss the columns that it was known by.
	keys := make([]string, len(cells))
	for i, cell := range cells {
		keys[i] = header.Key(unpack.Decode(cell))
	}
	return Heading{Cells: cells, Keys: keys, separator: separator, index: index, rest: lines[index+1:]}
}

// Column returns the first column that has one of the keys, in their order, or −1.
func (h Heading) Column(keys ...string) int {
	for _, key := range keys {
		column := slices.Index(h.Keys, key)
		if column >= 0 {
			return column
		}
	}
	return -1
}

// HasAny reports whether some column has one of the keys.
func (h Heading) HasAny(keys ...string) bool {
	return h.Column(keys...) >= 0
}

// HasAll reports whether there is a column for each of the keys.
func (h Heading) HasAll(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !h.HasAny(key) })
}

// FirstRows returns a few of the rows below the heading.
func (h Heading) FirstRows() [][]string {
	var rows [][]string
	for _, line := range h.rest[:min(len(h.rest), 3*lookahead)] {
		cells := SplitLine(line, h.separator)
		if len(cells) > 0 && len(rows) < lookahead {
			rows = append(rows, cells)
		}
	}
	return rows
}

// FindHeading returns the first line of the head that isKnown accepts.
func (t *Text) FindHeading(isKnown func(Heading) bool) (Heading, bool) {
	heading, found := t.search(Separators, isKnown)
	if found {
		return heading, true
	}
	return t.search(" ", func(h Heading) bool { return isKnown(h) && h.isAboveNumbers() })
}

// FindHeadingByShape returns the first line of words above rows with numbers.
func (t *Text) FindHeadingByShape() (Heading, bool) {
	return t.search(Separators+" ", func(h Heading) bool {
		return !slices.ContainsFunc(h.Cells, IsNumber) && !slices.Contains(h.Cells[1:], "") && h.isAboveNumbers()
	})
}

// search takes the separator that gives the most cells, except that tabs are never
// in a name by chance.
func (t *Text) search(separators string, accepts func(Heading) bool) (Heading, bool) {
	for index := range t.Head {
		var best Heading
		for _, separator := range []byte(separators) {
			candidate := newHeading(t.Head, index, separator)
			if len(candidate.Cells) > len(best.Cells) && accepts(candidate) {
				best = candidate
			}
			if best.separator == '\t' && len(best.Cells) > 1 {
				break
			}
		}
		if best.Cells != nil {
			return best, true
		}
	}
	return Heading{}, false
}

// isAboveNumbers reports whether the rows have numbers, and cells to match the heading's.
func (h Heading) isAboveNumbers() bool {
	rows := h.FirstRows()
	hasNumbers := func(row []string) bool {
		return len(row) >= max(len(h.Cells), 2) && slices.ContainsFunc(row[1:], IsNumber)
	}
	isTooLong := func(row []string) bool { return len(row) > len(h.Cells)+1 }
	return slices.ContainsFunc(rows, hasNumbers) && !slices.ContainsFunc(rows, isTooLong)
}

// lacksFirstCell recognises R's write.table, which has no header for its row names.
// Beside a probe column they must be R's row numbers or the probes again, or else
// it may be the header's last cell that is missing.
func (h Heading) lacksFirstCell() bool {
	probe := slices.IndexFunc(h.Keys, func(key string) bool { return slices.Contains(header.ProbeKeys, key) })
	rows := h.FirstRows()
	longer := 0
	for _, row := range rows {
		if len(row) <= len(h.Cells) {
			continue
		}
		if len(row) > len(h.Cells)+1 || probe >= 0 && !IsWhole(row[0]) && row[0] != row[probe+1] {
			return false
		}
		longer++
	}
	return 2*longer > len(rows)
}

// IsNumber reports whether a cell is a number, with either decimal mark.
func IsNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return err == nil
}

// IsWhole reports whether a cell has digits and nothing else.
func IsWhole(cell string) bool {
	return cell != "" && strings.Trim(cell, "0123456789") == ""
}
