package format

import (
	"context"
	"slices"

	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
)

// The headers of a long table's own columns. It has a column for each field, or
// else one that names the field and one for the value.
var (
	arrayKeys = []string{"array", "replicate"}
	fieldKeys = []string{"field", "channel"}
	valueKeys = []string{"value", "intensity"}
)

// long is a table with a row for each probe on each array.
var long = Format{
	Name:      "long",
	Title:     "a long table, with the columns probe and sample",
	Holds:     Data,
	hasHeader: func(h delimited.Heading) bool { return h.HasAny(header.ProbeKeys...) && isLong(h) },
	read:      one(readLong),
}

func isLong(h delimited.Heading) bool {
	isField := func(key string) bool { return header.Field(key) != "" }
	return h.HasAny(header.SampleKeys...) && (h.HasAny(valueKeys...) || slices.ContainsFunc(h.Keys, isField))
}

func readLong(ctx context.Context, in *input) (*parsed.Table, error) {
	rows := in.rows
	rows.MaxRows = rows.File.Budget.Cells
	t := in.newTable()
	b, err := in.bindAnnotation(t)
	if err != nil {
		return nil, err
	}
	t.Long = &parsed.Long{Sample: b.label(header.SampleKeys), Array: b.label(arrayKeys), Field: b.label(fieldKeys)}

	for _, index := range b.unbound() {
		isValue := index == rows.Column(valueKeys...)
		field := header.Field(rows.Keys[index])
		switch {
		case isValue && t.Long.Field == nil:
			return nil, rows.At(index).Problem("nothing says what these values are; add a column named channel, or name this one log_ratio").Err()
		case isValue, field != "" && t.Long.Field == nil:
			b.data(index, field)
		case rows.Cells[index] != "":
			in.Report.WarnIgnored(rows.At(index))
		}
	}
	if len(t.Data) == 0 {
		return nil, t.Long.Field.At.Problem("the table has this column, but none named value").Err()
	}

	lines := &delimited.Values[int32]{Convert: func(row *delimited.Row) (int32, error) { return int32(row.Line), nil }}
	b.columns = append(b.columns, lines)
	_, err = in.parseEdited(ctx, b)
	t.Long.Lines = lines.Values
	return t, err
}

// label reads a column that places the rows, or returns nil if there is none.
func (b *binding) label(keys []string) *delimited.Texts {
	index := b.rows.Column(keys...)
	if index < 0 {
		return nil
	}
	column := &delimited.Texts{At: b.rows.At(index), KeepsNA: true}
	b.add(index, column)
	return column
}
