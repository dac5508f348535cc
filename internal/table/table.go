// Package table holds typed, column-wise tables, and is the one place that
// encodes, filters, sorts, pages and exports them. Experiments and the results
// of every method take this form.
package table

import (
	"math"
	"slices"
)

// Table is a named set of columns of one length.
type Table struct {
	Name    string
	Columns []Column
}

// Len returns the number of rows.
func (t Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return t.Columns[0].Values.Len()
}

// Column is a named list of values.
type Column struct {
	Name string

	// Group is set on columns that users named, such as one per sample. In JSON
	// they sit in an object of this name, where they cannot collide with a field.
	// The columns of a group are adjacent.
	Group string

	Values Values
}

// Kind is the type of a column. Its values are part of the stored format.
type Kind string

// The kinds of column.
const (
	KindNumber Kind = "number"
	KindText   Kind = "text"
	KindBool   Kind = "bool"
	KindCode   Kind = "code"
	KindFixed  Kind = "fixed"

	// These are [Numbers] that lose nothing in fewer bytes.
	KindSingle  Kind = "single"
	KindCount   Kind = "count"
	KindScaled  Kind = "scaled"
	KindDecimal Kind = "decimal" // only in tables that the first release stored
)

// Values is one of [Numbers], [Texts], [Labels], [Bools], [Codes] and [Fixed].
type Values interface {
	Len() int
	Kind() Kind

	// Pick returns the values at the given rows.
	Pick(rows []int) Values

	cell(row int) cell
}

// cell is one value in the form that filters, sorting and writers share. Text
// has a number too: 0, or NaN if it is missing.
type cell struct {
	number float64
	text   string
}

func (c cell) missing() bool {
	return math.IsNaN(c.number) || math.IsInf(c.number, 0)
}

// Floats returns a column as numbers, with NaN where they are missing. It may share
// the column's memory, and is nil for nil.
func Floats(values Values) []float64 {
	numbers, isNumbers := values.(Numbers)
	if isNumbers || values == nil {
		return numbers
	}
	floats := make([]float64, values.Len())
	for row := range floats {
		floats[row] = values.cell(row).number
	}
	return floats
}

// Value returns one cell as JSON would decode it.
func Value(values Values, row int) any {
	c := values.cell(row)
	switch {
	case c.missing():
		return nil
	case values.Kind() == KindText:
		return c.text
	case values.Kind() == KindBool:
		return c.number != 0
	default:
		return c.number
	}
}

// SameCell reports whether two columns have the same value, or none, at two rows.
func SameCell(a Values, rowA int, b Values, rowB int) bool {
	x := a.cell(rowA)
	y := b.cell(rowB)
	return x == y || x.missing() && y.missing()
}

// Numbers is a column of float64. Values that are not finite are missing.
type Numbers []float64

// Texts is a column of UTF-8 strings. The empty string is missing.
type Texts []string

// Labels is a column of text that repeats a few names. Each name is stored once,
// and the column reads back as [Texts].
type Labels struct {
	Names Texts
	Index []int32 // into Names, for each row
}

// Bools is a column of truth values.
type Bools []bool

// Codes is a column of small whole numbers, stored in a byte each.
type Codes []int8

// Fixed is a column of small numbers with four decimals, in units of 0.0001 and
// stored in two bytes each. math.MinInt16 is missing.
type Fixed []int16

func (v Numbers) Len() int               { return len(v) }
func (v Numbers) Kind() Kind             { return KindNumber }
func (v Numbers) Pick(rows []int) Values { return Pick(v, rows) }
func (v Numbers) cell(row int) cell      { return cell{number: v[row]} }

func (v Codes) Len() int               { return len(v) }
func (v Codes) Kind() Kind             { return KindCode }
func (v Codes) Pick(rows []int) Values { return Pick(v, rows) }
func (v Codes) cell(row int) cell      { return cell{number: float64(v[row])} }

func (v Fixed) Len() int               { return len(v) }
func (v Fixed) Kind() Kind             { return KindFixed }
func (v Fixed) Pick(rows []int) Values { return Pick(v, rows) }
func (v Fixed) cell(row int) cell {
	if v[row] == math.MinInt16 {
		return cell{number: math.NaN()}
	}
	return cell{number: float64(v[row]) / 10_000}
}

func (v Bools) Len() int               { return len(v) }
func (v Bools) Kind() Kind             { return KindBool }
func (v Bools) Pick(rows []int) Values { return Pick(v, rows) }
func (v Bools) cell(row int) cell {
	if v[row] {
		return cell{number: 1}
	}
	return cell{}
}

func (v Texts) Len() int               { return len(v) }
func (v Texts) Kind() Kind             { return KindText }
func (v Texts) Pick(rows []int) Values { return Pick(v, rows) }
func (v Texts) cell(row int) cell {
	if v[row] == "" {
		return cell{number: math.NaN()}
	}
	return cell{text: v[row]}
}

func (v Labels) Len() int               { return len(v.Index) }
func (v Labels) Kind() Kind             { return KindText }
func (v Labels) Pick(rows []int) Values { return Labels{v.Names, Pick(v.Index, rows)} }
func (v Labels) cell(row int) cell      { return v.Names.cell(int(v.Index[row])) }

// Pick returns the values at the given rows. A nil slice stays nil, so that an
// absent column stays absent.
func Pick[S ~[]E, E any](values S, rows []int) S {
	if values == nil {
		return nil
	}
	picked := make(S, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// Pick returns the table with only the given rows, in their order.
func (t Table) Pick(rows []int) Table {
	t.Columns = slices.Clone(t.Columns)
	for i := range t.Columns {
		t.Columns[i].Values = t.Columns[i].Values.Pick(rows)
	}
	return t
}

// Of builds a column with one value from each row.
func Of[Row any, Value float64 | string | bool](name string, rows []Row, value func(Row) Value) Column {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	column := Column{Name: name}
	switch values := any(values).(type) {
	case []float64:
		column.Values = Numbers(values)
	case []string:
		column.Values = Texts(values)
	case []bool:
		column.Values = Bools(values)
	}
	return column
}
