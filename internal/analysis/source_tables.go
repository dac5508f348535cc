package analysis

import (
	"context"
	"slices"

	"dmh/internal/table"
)

// cellBytes is the memory of a number, as storage sent it and as it is decoded.
const cellBytes = 16

// loadedBytes estimates the memory that it takes to load a whole table.
func loadedBytes(stored table.Stored) int64 {
	const textBytes = 64 // a string's header and a name, twice over
	var row int64
	for _, field := range stored.Fields {
		if field.Kind == table.KindText {
			row += textBytes
		} else {
			row += cellBytes
		}
	}
	return row * int64(stored.Len)
}

// project returns a table with only some columns, so that no others are read. Each name is a
// column's path or a group, and need not be in the table.
func project(stored table.Stored, names ...string) table.Stored {
	isWanted := make(map[string]bool, len(names))
	for _, name := range names {
		isWanted[name] = name != ""
	}
	positions := Where(stored.Fields, func(field table.Field) bool { return isWanted[field.Path()] || isWanted[field.Group] })
	projected := stored
	projected.Fields = table.Pick(stored.Fields, positions)
	projected.Read = func(ctx context.Context, ranges []table.Range, visit func(int, []byte)) error {
		ranges = slices.Clone(ranges)
		for i := range ranges {
			ranges[i].Column = positions[ranges[i].Column]
		}
		return stored.Read(ctx, ranges, visit)
	}
	return projected
}

// Read returns one of the job's tables, whole. For a table with a row per probe, [Source.Select]
// or [Source.Top] is far cheaper.
func (s *Source) Read(name string) Rows {
	return s.load(s.open(name))
}

// Select returns some columns of a table. A name is that of a column, of a group, or of a group's
// column as in "samples.A1".
func (s *Source) Select(name string, columns ...string) Rows {
	return s.load(project(s.open(name), columns...))
}

// Top returns at most some rows of a table: the first of those that pass some filters.
func (s *Source) Top(name string, most int, filters ...string) Rows {
	stored := s.open(name)
	if s.Failed() {
		return Rows{}
	}
	query, err := table.ParseQuery(stored.Fields, filters, "")
	s.record(err)
	s.take(stored.PageBytes(query, most))
	if s.Failed() {
		return Rows{}
	}
	page, total, err := stored.Page(s.ctx, query, 0, most)
	s.record(err)
	return Rows{Table: page, Total: total}
}

// RowsAt returns some rows of a table, in the order given.
func (s *Source) RowsAt(name string, rows []int) Rows {
	return s.rowsAt(s.open(name), rows)
}

func (s *Source) open(name string) table.Stored {
	stored, err := s.Storage.Table(s.ctx, name)
	s.record(err)
	return stored
}

func (s *Source) load(stored table.Stored) Rows {
	s.take(loadedBytes(stored))
	if s.Failed() {
		return Rows{}
	}
	loaded, err := stored.Load(s.ctx)
	s.record(err)
	return Rows{Table: loaded, Total: stored.Len}
}

func (s *Source) rowsAt(stored table.Stored, rows []int) Rows {
	if s.Failed() {
		return Rows{}
	}
	s.take(stored.PageBytes(table.Query{}, len(rows)))
	loaded, err := stored.Rows(s.ctx, rows)
	s.record(err)
	return Rows{Table: loaded, Total: len(rows)}
}

// Rows is a table that has been read. A column that it lacks is nil.
type Rows struct {
	table.Table

	// Total is the number of rows that there were to read, of which [Source.Top] may take fewer.
	Total int
}

// Values returns a column of a group, or of none.
func (r Rows) Values(group, name string) table.Values {
	for _, column := range r.Columns {
		if column.Name == name && column.Group == group {
			return column.Values
		}
	}
	return nil
}

// Group returns the numbers of each column of a group.
func (r Rows) Group(group string) [][]float64 {
	var columns [][]float64
	for _, column := range r.Columns {
		if column.Group == group {
			columns = append(columns, table.Floats(column.Values))
		}
	}
	return columns
}

// Numbers returns a column of numbers.
func (r Rows) Numbers(name string) []float64 {
	return table.Floats(r.Values("", name))
}

// Texts returns a column of text.
func (r Rows) Texts(name string) []string {
	texts, _ := r.Values("", name).(table.Texts)
	return texts
}

// Text returns one cell, or "" if the table lacks its column.
func (r Rows) Text(name string, row int) string {
	texts := r.Texts(name)
	if row >= len(texts) {
		return ""
	}
	return texts[row]
}

// Bools returns a column of truth values.
func (r Rows) Bools(name string) []bool {
	bools, _ := r.Values("", name).(table.Bools)
	return bools
}

// RowsOf returns the row that each of some distinct names has among all.
func RowsOf(names, all []string) []int {
	indexOf := make(map[string]int, len(names))
	for i, name := range names {
		indexOf[name] = i
	}
	rows := make([]int, len(names))
	for row, name := range all {
		if i, ok := indexOf[name]; ok {
			rows[i] = row
		}
	}
	return rows
}
