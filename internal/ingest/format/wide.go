package format

import (
	"context"
	"slices"

	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
)

// WideName is that of the most general format of data.
const WideName = "wide"

// wide is a table with a row for each probe, and columns for the arrays.
var wide = Format{
	Name:  WideName,
	Title: "a wide table, with a column named probe",
	Holds: Data,
	hasHeader: func(h delimited.Heading) bool {
		return h.HasAny(header.ProbeKeys...) || len(h.Cells) > 1 && slices.ContainsFunc(h.Cells, header.NamesField)
	},
	read: one(func(ctx context.Context, in *input) (*parsed.Table, error) {
		t := in.newTable()
		_, err := in.readWide(ctx, t)
		return t, err
	}),
}

// readWide keeps every column, since the sample sheet may come later and name any of them.
func (in *input) readWide(ctx context.Context, t *parsed.Table) (delimited.Outcome, error) {
	b, err := in.bindAnnotation(t)
	if err != nil {
		return delimited.Outcome{}, err
	}
	b.keepsOtherColumns = true
	for _, index := range b.unbound() {
		stem, field := header.SplitField(in.rows.Cells[index])
		column := b.data(index, field)
		column.Stem = stem
		column.IsTentative = field == ""
	}
	return in.parseEdited(ctx, b)
}
