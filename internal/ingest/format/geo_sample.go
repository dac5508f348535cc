package format

import (
	"context"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/unpack"
	"dmh/internal/table"
)

// GEOSampleName is that of the one format, beside scans, whose files a sheet may give to samples.
const GEOSampleName = "geo_sample"

// geoSample is the table of one GEO sample, without its record. The sample is named after
// the file, and its ratios are in VALUE. A sheet may name other columns instead.
var geoSample = Format{
	Name:  GEOSampleName,
	Title: "the table of a GEO sample",
	Holds: Data,
	hasHeader: func(h delimited.Heading) bool {
		return h.HasAll("idref", "value") && !slices.ContainsFunc(h.Cells, header.NamesField)
	},
	read: one(readGEOSample),
}

func readGEOSample(ctx context.Context, in *input) (*parsed.Table, error) {
	in.rows.IsOneLine = true
	t := in.newTable()
	t.IsPointUsual = true
	t.GEO = &parsed.GEO{IsOneSample: true}
	if _, err := in.readWide(ctx, t); err != nil {
		return nil, err
	}
	for _, column := range t.Data {
		if header.Key(column.At.Header) == "value" {
			column.Field = experiment.LogRatio
			column.Stem = unpack.Stem(t.File)
		}
	}
	in.shareProbes(t, in.text.File.Budget)
	return t, nil
}

// shareProbes lets a sample's table use the names of the latest one, if they are the same.
func (r *Reader) shareProbes(t *parsed.Table, b *budget.Budget) {
	names := t.Probes().Texts()
	if !slices.Equal(names, r.latestProbes) {
		r.latestProbes = names
		return
	}
	t.Probes().Values = table.Texts(r.latestProbes)
	b.Drop(budget.Use{Cells: len(names), TextBytes: delimited.TextUse(names)})
}
