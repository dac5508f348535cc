package ingest

import (
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
)

// Origin says where an array was read from.
type Origin struct {
	experiment.ArrayID

	File    string
	Format  string
	Columns map[experiment.Field]string // the header of each field
}

func originOf(array parsed.Array) Origin {
	origin := Origin{ArrayID: array.ID, File: array.At.File, Format: array.Table.Format, Columns: map[experiment.Field]string{}}
	isTwoFiles := array.Table.Scan != nil && array.Table.Scan.Files != nil
	for field, column := range array.Fields {
		if isTwoFiles {
			origin.Columns[field] = column.At.Header + " of " + column.At.File
		} else if column.At.Header != "" {
			origin.Columns[field] = column.At.Header
		}
	}
	return origin
}

func measurementsOf(array parsed.Array) experiment.Array {
	measurements := experiment.Array{Values: map[experiment.Field][]float64{}}
	for field, column := range array.Fields {
		switch field {
		case experiment.Flag:
			measurements.Flags = column.AsCodes()
		case experiment.Saturated:
			measurements.Saturated = column.AsCodes()
		default:
			measurements.Values[field] = column.Values
		}
	}
	return measurements
}

// storedTable presents the experiment that is extended as a table like the upload's own.
func storedTable(e *experiment.Experiment) *parsed.Table {
	t := &parsed.Table{File: "the extended experiment", Format: "experiment", IsStored: true}
	for _, column := range e.Probes.Annotation() {
		t.Annotations = append(t.Annotations, &parsed.Annotation{At: problem.In(t.File), Name: column.Name, Values: column.Values})
	}
	for _, id := range e.ArrayIDs() {
		array := e.Arrays[id]
		for _, field := range header.Fields(e.Kind) {
			column := parsed.NewColumn(problem.Position{File: t.File, Header: id.Column(field)}, field)
			column.ID = id
			column.Values = array.Values[field]
			column.Codes = array.Codes(field)
			if column.Values != nil || column.Codes != nil {
				t.Data = append(t.Data, column)
			}
		}
	}
	return t
}

// groupArrays sorts data columns into arrays, in order of first appearance, and
// finds the kind of experiment that they belong to.
func groupArrays(tables []*parsed.Table, report *problem.Report) ([]parsed.Array, experiment.Kind) {
	var (
		arrays  []parsed.Array
		byID    = map[experiment.ArrayID]parsed.Array{}
		kind    = experiment.Ratios
		example *parsed.Column // the first column that showed the kind
	)
	for _, t := range tables {
		for _, column := range t.Data {
			own := header.KindOf(column.Field)
			if own != "" && example == nil {
				kind = own
				example = column
			}
			if own != "" && own != kind {
				report.Add(column.At.Problem("this column and %s belong to different kinds of experiment, as %s and as %s in %s; upload them separately",
					example.At.Header, column.Field, example.Field, example.At.File))
				continue
			}

			array, isKnown := byID[column.ID]
			if !isKnown {
				array = parsed.Array{ID: column.ID, At: column.At, Table: t, Fields: map[experiment.Field]*parsed.Column{}}
				byID[column.ID] = array
				arrays = append(arrays, array)
			}
			earlier := array.Fields[column.Field]
			if earlier != nil {
				report.Add(column.At.Problem("array %s is repeated: its %s is already in %s", column.ID, column.Field, earlier.At))
			}
			array.Fields[column.Field] = column
		}
	}
	for _, array := range arrays {
		checkPartners(array, kind, report)
	}
	return arrays, kind
}

// checkPartners demands every channel, and a background for all or for none.
func checkPartners(array parsed.Array, kind experiment.Kind, report *problem.Report) {
	needed := kind.Channels()
	if slices.ContainsFunc(needed, func(f experiment.Field) bool { return array.Fields[f.Background()] != nil }) {
		needed = kind.Fields()
	}
	for _, field := range needed {
		if array.Fields[field] == nil {
			report.Add(array.At.Problem("array %s lacks the partner column %s", array.ID, array.ID.Column(field)))
		}
	}
}
