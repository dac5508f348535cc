// Package parsed holds what a format makes of a file: columns that have been converted,
// but not yet checked against the upload's other files.
package parsed

import (
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/problem"
)

// Table has a row for each spot. It holds measurements, or else only describes probes.
type Table struct {
	File        string
	Format      string
	Annotations []*Annotation
	Data        []*Column

	// Faults count only if the table is used, and not left out for another platform's.
	Faults problem.List

	IsProbes     bool // it only describes probes
	IsStored     bool // it is the experiment that the upload extends
	IsByShape    bool // it has no header that is known, only the shape of a table
	IsPointUsual bool // a program wrote its numbers, so that 12.345 is a decimal

	// These are nil but for the tables of their kind.
	Scan   *Scan
	Long   *Long
	GEO    *GEO
	Design *Design
}

// The fields of a scan, until the sheet says what each dye carried.
const (
	Cy5 experiment.Field = "cy5"
	Cy3 experiment.Field = "cy3"
)

// Scan describes a scanner's file, which holds one array or one dye of it.
type Scan struct {
	// Spots is shared by scans that list the same spots in the same order.
	Spots *Spots

	// Name is that of the array, and of its sample unless a sheet names that.
	Name string

	// IsOneDye is set for half an array. Its Dye is "" if the file does not show it.
	IsOneDye bool
	Dye      experiment.Field

	// Files lists the halves of an array that has been put together.
	Files []string

	// InCy5 is the channel that Cy5 carried, once that is known.
	InCy5 experiment.Field
}

// Spots lists the spots of a scan.
type Spots struct {
	Names     []string    // nil if they are to come from the array's design
	Places    [][]float64 // a column for each coordinate, from the outermost in
	HasBlocks bool        // the first coordinate is the block that one print tip made
}

// Long holds the columns that place each row of a long table.
type Long struct {
	Sample, Array, Field *delimited.Texts // the last two may be nil
	Lines                []int32
}

// GEO describes a table from the Gene Expression Omnibus.
type GEO struct {
	Platform string // "" if the file does not say

	// IsOneSample is set for a sample's own table, which may lack some of the platform's probes.
	IsOneSample bool

	// Processing is what the file says of how its values were made.
	Processing string
}

// Design describes an array maker's list of probes. Such a list is taken as it is: a probe
// with two places has none, and does not stop the upload.
type Design struct {
	Places [][]float64 // as in [Spots], or nil

	// IsBundled says that the list came among the data, and was not asked for.
	IsBundled bool
}

// Annotation returns a column that describes the probes, or nil.
func (t *Table) Annotation(name string) *Annotation {
	i := slices.IndexFunc(t.Annotations, func(a *Annotation) bool { return a.Name == name })
	if i < 0 {
		return nil
	}
	return t.Annotations[i]
}

// Probes returns the column of the probes' names. It is nil for a scan that lines up with
// an earlier one.
func (t *Table) Probes() *Annotation {
	return t.Annotation(experiment.ColumnProbe)
}

// Drop removes a column that describes the probes, if the table has it.
func (t *Table) Drop(name string) {
	t.Annotations = slices.DeleteFunc(t.Annotations, func(a *Annotation) bool { return a.Name == name })
}

// Pick reorders a table that has been settled. The row [Absent] gives missing values.
func (t *Table) Pick(rows []int) {
	for _, column := range t.Data {
		column.pick(rows)
	}
	for _, column := range t.Annotations {
		column.Pick(rows)
	}
}

// Settle decides the decimal mark of every column of numbers, and reports the faults that
// waited for the table and its columns to be chosen.
func (t *Table) Settle(stated delimited.Decimal, found *problem.List) {
	found.Add(t.Faults...)
	for _, column := range t.Data {
		found.Add(column.Faults...)
		column.Settle(stated, t.IsPointUsual, found)
	}
	for _, column := range t.Annotations {
		if column.Numbers != nil {
			column.Numbers.Settle(stated, t.IsPointUsual, found)
			column.Numbers = nil
		}
	}
}
