package table

import (
	"cmp"
	"context"
	"math"
	"slices"
)

const (
	// wholeColumn is a length past the end of any stored column.
	wholeColumn = math.MaxInt32 - 1

	// mergeGap is the number of unwanted bytes that cost as much to read through
	// as a separate range costs to ask for.
	mergeGap = 8 << 10
)

// Range is a run of bytes in one encoded column. It may pass the column's end.
type Range struct {
	Column, Offset, Length int
}

// ReadFunc fetches ranges of a table's encoded columns, and calls visit once for
// each, with its index. The data is valid only during that call.
type ReadFunc func(ctx context.Context, ranges []Range, visit func(i int, data []byte)) error

// Stored is a table in storage. Its methods read only the bytes that they need.
type Stored struct {
	Name   string
	Fields []Field
	Len    int
	Read   ReadFunc
}

// Load reads the whole table.
func (s Stored) Load(ctx context.Context) (Table, error) {
	values, err := s.columns(ctx, sequence(0, len(s.Fields)))
	if err != nil {
		return Table{}, err
	}
	return s.assemble(values), nil
}

// columns reads the columns at the given positions, whole.
func (s Stored) columns(ctx context.Context, positions []int) ([]Values, error) {
	ranges := make([]Range, len(positions))
	for i, position := range positions {
		ranges[i] = Range{Column: position, Length: wholeColumn}
	}
	values := make([]Values, len(positions))
	err := s.Read(ctx, ranges, func(i int, data []byte) {
		values[i] = decode(s.Fields[positions[i]].Kind, s.Len, data)
	})
	return values, err
}

// Rows reads the given rows, in their order.
func (s Stored) Rows(ctx context.Context, rows []int) (Table, error) {
	data := make([][]byte, len(s.Fields))

	// First the cells, then the texts that they point to.
	err := s.gather(ctx, data, len(rows), func(column, i int) span {
		size := s.Fields[column].Kind.cellSize()
		return span{offset: rows[i] * size, length: size}
	})
	if err != nil {
		return Table{}, err
	}
	err = s.gather(ctx, data, len(rows), func(column, i int) span {
		if s.Fields[column].Kind != KindText {
			return span{}
		}
		return textSpan(data[column], i)
	})
	if err != nil {
		return Table{}, err
	}

	values := make([]Values, len(s.Fields))
	for column, field := range s.Fields {
		if field.Kind == KindText {
			// The texts now lie end to end, in the order of the cells.
			for i, offset := 0, 8*len(rows); i < len(rows); i++ {
				length := textSpan(data[column], i).length
				putTextSpan(data[column], i, span{offset: offset, length: length})
				offset += length
			}
		}
		values[column] = decode(field.Kind, len(rows), data[column])
	}
	return s.assemble(values), nil
}

func (s Stored) assemble(values []Values) Table {
	t := Table{Name: s.Name, Columns: make([]Column, len(s.Fields))}
	for i, field := range s.Fields {
		t.Columns[i] = Column{Name: field.Name, Group: field.Group, Values: values[i]}
	}
	return t
}

// span is a run of bytes in a column.
type span struct {
	offset, length int
}

// piece is a span, and the offset that it is to be copied to.
type piece struct {
	span

	target int
}

// gather appends n spans of each column to its data, in one call to storage.
func (s Stored) gather(ctx context.Context, data [][]byte, n int, spanAt func(column, i int) span) error {
	var (
		ranges []Range
		wanted [][]piece // for each range, what to take from it
	)
	for column := range data {
		pieces, size := layOut(n, len(data[column]), func(i int) span { return spanAt(column, i) })
		data[column] = slices.Grow(data[column], size-len(data[column]))[:size]

		slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.offset, b.offset) })
		for len(pieces) > 0 {
			start, end, near := pieces[0].offset, pieces[0].offset, 0
			for ; near < len(pieces) && pieces[near].offset <= end+mergeGap; near++ {
				end = max(end, pieces[near].offset+pieces[near].length)
			}
			ranges = append(ranges, Range{Column: column, Offset: start, Length: end - start})
			wanted, pieces = append(wanted, pieces[:near]), pieces[near:]
		}
	}
	if len(ranges) == 0 {
		return nil
	}
	return s.Read(ctx, ranges, func(i int, read []byte) {
		for _, p := range wanted[i] {
			copy(data[ranges[i].Column][p.target:], read[p.offset-ranges[i].Offset:][:p.length])
		}
	})
}

// layOut places n spans end to end from the offset target, joining those that
// are adjacent in the column too. It returns the offset after the last.
func layOut(n, target int, spanAt func(i int) span) ([]piece, int) {
	var pieces []piece
	for i := range n {
		next := spanAt(i)
		if last := len(pieces) - 1; last >= 0 && pieces[last].offset+pieces[last].length == next.offset {
			pieces[last].length += next.length
		} else if next.length > 0 {
			pieces = append(pieces, piece{span: next, target: target})
		}
		target += next.length
	}
	return pieces, target
}

// sequence returns from, from+1, … up to but not including to.
func sequence(from, to int) []int {
	rows := make([]int, max(to-from, 0))
	for i := range rows {
		rows[i] = from + i
	}
	return rows
}
