package format

import (
	"context"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/table"
)

// nimbleGenDesign (.ndf) says which probe is where on the slide. Its POSITION counts within
// SEQ_ID, and is no place on the genome.
var nimbleGenDesign = Format{
	Name:   "nimblegen_ndf",
	Title:  "a NimbleGen .ndf file",
	Holds:  Probes,
	alsoIn: Data,
	hasHeader: func(h delimited.Heading) bool {
		return h.HasAll("probeid", "x", "y") && h.HasAny("probedesignid", "container", "probesequence")
	},
	read: one(readNimbleGenDesign),
}

// nimbleGenPositions (.pos) says where each probe is on the genome.
var nimbleGenPositions = Format{
	Name:   "nimblegen_pos",
	Title:  "a NimbleGen .pos file",
	Holds:  Probes,
	alsoIn: Data,
	hasHeader: func(h delimited.Heading) bool {
		// With further columns it is a lab's own table.
		own := []string{"probeid", "seqid", "chromosome", "position", "count", "length", "gc", "strand"}
		return h.HasAll(own[:4]...) && !slices.ContainsFunc(h.Keys, func(key string) bool { return !slices.Contains(own, key) })
	},
	read: one(readNimbleGenPositions),
}

// bindDesign starts a table of an array maker's probes.
func (in *input) bindDesign(probeKey string) *binding {
	in.rows.IsOneLine = true
	t := in.newTable()
	t.IsProbes = true
	t.IsPointUsual = true
	t.Design = &parsed.Design{}
	b := bind(in.rows, t)
	b.annotation(in.rows.Column(probeKey), experiment.ColumnProbe)
	return b
}

func readNimbleGenDesign(ctx context.Context, in *input) (*parsed.Table, error) {
	b := in.bindDesign("probeid")
	bindContainer(b)
	places := b.numbersOf(nimbleGenPlaces)
	_, err := b.parse(ctx, in.Report)
	for _, place := range places {
		b.table.Design.Places = append(b.table.Design.Places, place.Values)
	}
	return b.table, err
}

func readNimbleGenPositions(ctx context.Context, in *input) (*parsed.Table, error) {
	b := in.bindDesign("probeid")
	b.annotation(in.rows.Column("chromosome"), experiment.ColumnChrom)
	b.annotation(in.rows.Column("position"), experiment.ColumnStart)
	lengths := b.numbers(in.rows.Column("length"))
	if _, err := b.parse(ctx, in.Report); err != nil {
		return nil, err
	}
	if lengths.Values == nil {
		return b.table, nil
	}

	// The starts are settled now, since the ends depend on them.
	var found problem.List
	b.table.Settle("", &found)
	starts, _ := b.table.Annotation(experiment.ColumnStart).Values.(table.Numbers)
	ends := make(table.Numbers, len(starts))
	for row, start := range starts {
		ends[row] = start + lengths.Values[row] - 1
	}
	b.table.Annotations = append(b.table.Annotations, &parsed.Annotation{At: lengths.At, Name: experiment.ColumnEnd, Values: ends})
	return b.table, found.Err()
}
