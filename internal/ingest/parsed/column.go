package parsed

import (
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/problem"
	"dmh/internal/table"
)

// Absent stands in a list of rows for a probe that a table lacks.
const Absent = -1

// Column holds one field of one array, or a column that may turn out to.
type Column struct {
	delimited.Numbers

	Codes []int8 // in place of the numbers, for a scanner's flags

	// A column belongs to an array by its header's stem, or else by the sample sheet.
	Stem  string
	ID    experiment.ArrayID
	Field experiment.Field

	// IsBare is set for log ratios that nothing names as such.
	IsBare bool

	// Metadata is what the file itself says of the sample.
	Metadata map[string]string
}

// NewColumn returns an empty column.
func NewColumn(at problem.Position, field experiment.Field) *Column {
	return &Column{Numbers: delimited.Numbers{At: at}, Field: field}
}

func (c *Column) pick(rows []int) {
	c.Values = pick(c.Values, rows, math.NaN())
	c.Codes = pick(c.Codes, rows, 0)
}

// AsCodes returns the column as flags.
func (c *Column) AsCodes() []int8 {
	if c.Codes != nil {
		return c.Codes
	}
	codes := make([]int8, len(c.Values))
	for i, v := range c.Values {
		codes[i] = Flag(v)
	}
	return codes
}

// Flag fits a flag into a byte. All that do not fit one mean a bad spot.
func Flag(v float64) int8 {
	switch {
	case math.IsNaN(v):
		return experiment.FlagNone
	case v == math.Trunc(v) && math.Abs(v) <= math.MaxInt8:
		return int8(v)
	default:
		return experiment.FlagBad
	}
}

// Annotation is a column that describes the probes.
type Annotation struct {
	At     problem.Position
	Name   string
	Values table.Values // texts, numbers or bools

	// Numbers shares the values of a column of numbers, until it is settled.
	Numbers *delimited.Numbers
}

// Texts returns the values of a column of text.
func (a *Annotation) Texts() []string {
	texts, _ := a.Values.(table.Texts)
	return texts
}

// Pick reorders a column that has been settled. The row [Absent] gives a missing value.
func (a *Annotation) Pick(rows []int) {
	switch values := a.Values.(type) {
	case table.Texts:
		a.Values = pick(values, rows, "")
	case table.Bools:
		a.Values = pick(values, rows, false)
	case table.Numbers:
		a.Values = pick(values, rows, math.NaN())
	}
}

func pick[S ~[]E, E any](values S, rows []int, missing E) S {
	if values == nil {
		return nil
	}
	picked := make(S, len(rows))
	for i, row := range rows {
		if row == Absent {
			picked[i] = missing
		} else {
			picked[i] = values[row]
		}
	}
	return picked
}

// FirstDifference returns the first row at which two columns of one length differ, or −1.
func FirstDifference(a, b table.Values) int {
	for row := range a.Len() {
		if !table.SameCell(a, row, b, row) {
			return row
		}
	}
	return -1
}

// SameNumbers reports whether two columns are equal, with missing values in the same rows.
func SameNumbers(a, b []float64) bool {
	if len(a) != len(b) {
		return false
	}
	for i, v := range a {
		if v != b[i] && !(math.IsNaN(v) && math.IsNaN(b[i])) {
			return false
		}
	}
	return true
}

// AreBlocks reports whether values could be the numbers of print tips.
func AreBlocks(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v < 0 || v > math.Floor(v) })
}

// Array holds the columns that make up one array.
type Array struct {
	ID     experiment.ArrayID
	At     problem.Position // of its first column
	Table  *Table           // that has that column
	Fields map[experiment.Field]*Column
}
