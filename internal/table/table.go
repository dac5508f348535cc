// Package table holds typed, column-wise tables, and is the one place that
// encodes, filters, sorts, pages and exports them. Experiments and the results
// of every method take this form.
package table

import "slices"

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
