package format

import (
	"context"
	"math"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/table"
)

// geoPlatform is the table of a GEO platform, without its record.
var geoPlatform = Format{
	Name:  "geo_platform",
	Title: "the table of a GEO platform",
	Holds: Probes,
	hasHeader: func(h delimited.Heading) bool {
		isGEOs := h.HasAny("spotid", "gbacc", "gblist", "gbrange", "rangegb", "rangestart", "chromosomallocation")
		return isGEOs && h.HasAny("id") && !h.HasAny("idref") && (h.Keys[0] == "id" || !h.HasAny(header.ProbeKeys...))
	},
	read: one(func(ctx context.Context, in *input) (*parsed.Table, error) {
		t, _, err := in.readPlatformTable(ctx)
		return t, err
	}),
}

// platformKeys lists GEO's usual headers, which come before a lab's own. A platform's
// GENE is a database id, and its GENE_NAME a description, wherever it has symbols.
var platformKeys = map[string][]string{
	experiment.ColumnGene:  {"genesymbol", "symbol", "orf"},
	experiment.ColumnStart: {"rangestart"},
	experiment.ColumnEnd:   {"rangeend", "rangestop"},
	header.Location:        {"chromosomallocation"},
}

func (in *input) readPlatformTable(ctx context.Context) (*parsed.Table, int, error) {
	rows := in.rows
	probeKey := rows.Keys[max(rows.Column("id"), 0)]
	b := in.bindDesign(probeKey)
	b.table.GEO = &parsed.GEO{}
	isRecord := in.heading.Cells == nil // A table alone may be the user's own.
	for _, known := range header.Annotations[1:] {
		// A submitter's controls are the array's own, and not known to be unmethylated.
		if known.Name == experiment.ColumnControl && isRecord {
			continue
		}
		b.annotation(rows.Column(slices.Concat(platformKeys[known.Name], known.Keys)...), known.Name)
	}
	outcome, err := b.parse(ctx, in.Report)
	if err != nil {
		return nil, 0, err
	}
	tidyPlaces(b.table)
	tidyGenes(b.table)
	return b.table, outcome.Rows, nil
}

// isPlaceholder holds for what submitters write where they have nothing to say.
func isPlaceholder(cell string) bool {
	return slices.Contains([]string{"", "na", "null", "none", "unknown", "unmapped"}, header.Key(cell))
}

func tidyPlaces(t *parsed.Table) {
	// A start that is on no chromosome counts within some other sequence.
	if t.Annotation(experiment.ColumnChrom) == nil {
		t.Drop(experiment.ColumnStart)
		t.Drop(experiment.ColumnEnd)
		return
	}
	chroms := t.Annotation(experiment.ColumnChrom).Texts()
	starts := numbersIn(t, experiment.ColumnStart)
	ends := numbersIn(t, experiment.ColumnEnd)
	for row, chrom := range chroms {
		isAtZero := starts != nil && starts[row] <= 0 && (ends == nil || !(ends[row] > 0))
		if !isAtZero && chrom != "0" && !isPlaceholder(chrom) {
			continue
		}
		chroms[row] = ""
		if starts != nil {
			starts[row] = math.NaN()
		}
		if ends != nil {
			ends[row] = math.NaN()
		}
	}
}

func numbersIn(t *parsed.Table, name string) table.Numbers {
	if t.Annotation(name) == nil {
		return nil
	}
	numbers, _ := t.Annotation(name).Values.(table.Numbers)
	return numbers
}

func tidyGenes(t *parsed.Table) {
	column := t.Annotation(experiment.ColumnGene)
	if column == nil {
		return
	}
	genes := column.Texts()
	for row, gene := range genes {
		names := experiment.Genes(strings.ReplaceAll(gene, "///", ";"))
		genes[row] = strings.Join(slices.DeleteFunc(names, isPlaceholder), ";")
	}
	if !slices.ContainsFunc(genes, func(gene string) bool { return gene != "" && !delimited.IsWhole(gene) }) {
		t.Drop(experiment.ColumnGene) // It has database ids, and no names.
	}
}
