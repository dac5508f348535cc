package table

import (
	"context"
	"math"
	"slices"
)

// wholeColumn is a length past the end of any stored column.
const wholeColumn = math.MaxInt32 - 1

// Range is a run of bytes in one encoded column. It may pass the column's end.
type Range struct {
	Column, Offset, Length int
}

// ReadFunc fetches ranges of a table's encoded columns, and calls visit once for each,
// with its index, in any order but one at a time. The data is valid only during that
// call. Several goroutines may each be in a ReadFunc at once.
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
	return s.assemble(values).withTexts(), nil
}

// columns reads the columns at the given positions, whole.
func (s Stored) columns(ctx context.Context, positions []int) ([]Values, error) {
	columns := make([]Values, len(positions))
	err := s.eachColumn(ctx, positions, func(i int, values Values) { columns[i] = values })
	return columns, err
}

// eachColumn calls visit with each of the columns at the given positions, in any order.
func (s Stored) eachColumn(ctx context.Context, positions []int, visit func(i int, values Values)) error {
	if len(positions) == 0 {
		return nil
	}
	ranges := make([]Range, len(positions))
	for i, position := range positions {
		ranges[i] = Range{Column: position, Length: wholeColumn}
	}
	return s.Read(ctx, ranges, func(i int, data []byte) {
		visit(i, decode(s.Fields[positions[i]], s.Len, data))
	})
}

// position returns where the column with a path is, or -1.
func (s Stored) position(path string) int {
	return slices.IndexFunc(s.Fields, func(f Field) bool { return f.Path() == path })
}

// Rows reads the given rows, in their order.
func (s Stored) Rows(ctx context.Context, rows []int) (Table, error) {
	t, err := s.compactRows(ctx, rows)
	return t.withTexts(), err
}

// compactRows is Rows, with [Labels] for the text that is stored with a list of names.
func (s Stored) compactRows(ctx context.Context, rows []int) (Table, error) {
	runs := runsOf(rows)
	wanted := make([][]piece, len(s.Fields))
	for column, field := range s.Fields {
		wanted[column] = inBytes(runs, field.cellSize(), 0)
	}
	cells, err := s.gather(ctx, wanted)
	if err != nil {
		return Table{}, err
	}

	values := make([]Values, len(s.Fields))
	for column, field := range s.Fields {
		if field.Kind != KindText {
			values[column] = decodeCells(field, len(rows), cells[column])
		}
	}
	if err := s.readTexts(ctx, values, cells, len(rows)); err != nil {
		return Table{}, err
	}
	return s.assemble(values), nil
}

// readTexts fills in the columns of text, given their cells. A cell is either the span
// of a text, or the position of a name whose span has to be read first.
func (s Stored) readTexts(ctx context.Context, values []Values, cells [][]byte, rows int) error {
	indexes := make([][]int32, len(s.Fields))
	wanted := make([][]piece, len(s.Fields))
	for column, field := range s.Fields {
		if field.hasNames() {
			indexes[column] = decodeIndex(field.Width, rows, cells[column])
			used := renumber(indexes[column], field.Names)
			wanted[column] = inBytes(runsOf(used), spanBytes, s.Len*field.Width)
		}
	}
	spans, err := s.gather(ctx, wanted)
	if err != nil {
		return err
	}

	for column, field := range s.Fields {
		if field.Kind == KindText && !field.hasNames() {
			spans[column] = cells[column]
		}
		wanted[column] = piecesOf(len(spans[column])/spanBytes, func(i int) span { return spanAt(spans[column], i) })
	}
	joined, err := s.gather(ctx, wanted)
	if err != nil {
		return err
	}

	for column, field := range s.Fields {
		if field.hasNames() {
			values[column] = Labels{Names: splitTexts(joined[column], spans[column]), Index: indexes[column]}
		} else if field.Kind == KindText {
			values[column] = splitTexts(joined[column], spans[column])
		}
	}
	return nil
}

// renumber returns the names that an index uses, and makes it an index into those.
func renumber(index []int32, names int) (used []int) {
	rank := make([]int32, names) // from 1, in order of first use
	for i, name := range index {
		if rank[name] == 0 {
			used = append(used, int(name))
			rank[name] = int32(len(used))
		}
		index[i] = rank[name] - 1
	}
	return used
}

// splitTexts cuts texts that lie end to end, by the lengths of their spans.
func splitTexts(joined, spans []byte) Texts {
	rest := string(joined)
	texts := make(Texts, len(spans)/spanBytes)
	for i := range texts {
		length := spanAt(spans, i).length
		texts[i] = rest[:length]
		rest = rest[length:]
	}
	return texts
}

func (s Stored) assemble(values []Values) Table {
	t := Table{Name: s.Name, Columns: make([]Column, len(s.Fields))}
	for i, field := range s.Fields {
		t.Columns[i] = Column{Name: field.Name, Group: field.Group, Values: values[i]}
	}
	return t
}

// withTexts turns the table's Labels into Texts, so that callers meet one type of text.
func (t Table) withTexts() Table {
	for i, column := range t.Columns {
		if labels, isLabels := column.Values.(Labels); isLabels {
			texts := make(Texts, len(labels.Index))
			for row, name := range labels.Index {
				texts[row] = labels.Names[name]
			}
			t.Columns[i].Values = texts
		}
	}
	return t
}

// sequence returns from, from+1, … up to but not including to.
func sequence(from, to int) []int {
	rows := make([]int, max(to-from, 0))
	for i := range rows {
		rows[i] = from + i
	}
	return rows
}
