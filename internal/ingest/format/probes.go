package format

import (
	"context"

	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
)

// ProbeTableName is that of the most general format of probes.
const ProbeTableName = "probes"

// probeTable is a wide table without measurements.
var probeTable = Format{
	Name:  ProbeTableName,
	Title: "a table with a column named probe",
	Holds: Probes,
	hasHeader: func(h delimited.Heading) bool {
		known := 0
		for _, key := range h.Keys {
			if header.IsAnnotation(key) {
				known++
			}
		}
		return h.HasAny(header.ProbeKeys...) || known > 1
	},
	read: one(readProbeTable),
}

func readProbeTable(ctx context.Context, in *input) (*parsed.Table, error) {
	t := in.newTable()
	t.IsProbes = true
	b, err := in.bindAnnotation(t)
	if err != nil {
		return nil, err
	}
	for _, index := range b.unbound() {
		if in.rows.Cells[index] != "" {
			in.Report.WarnIgnored(in.rows.At(index))
		}
	}
	_, err = in.parseEdited(ctx, b)
	return t, err
}
