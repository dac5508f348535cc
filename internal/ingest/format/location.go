package format

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/table"
)

// splitLocations takes coordinates from a column of locations, unless the table has
// its own. Array makers also fill the gene column with locations and probe names
// where there is no gene, and those are taken out.
func splitLocations(t *parsed.Table) {
	locations := t.Annotation(header.Location)
	if locations == nil {
		return
	}
	t.Drop(header.Location)
	texts := locations.Texts()
	chroms := make(table.Texts, len(texts))
	starts := make(table.Numbers, len(texts))
	ends := make(table.Numbers, len(texts))
	for row, text := range texts {
		chroms[row], starts[row], ends[row] = parseLocation(text)
	}
	dropFillerGenes(t, texts, chroms)

	split := []*parsed.Annotation{
		{At: locations.At, Name: experiment.ColumnChrom, Values: chroms},
		{At: locations.At, Name: experiment.ColumnStart, Values: starts},
		{At: locations.At, Name: experiment.ColumnEnd, Values: ends},
	}
	hasOwn := slices.ContainsFunc(split, func(a *parsed.Annotation) bool { return t.Annotation(a.Name) != nil })
	if hasText(chroms) && !hasOwn {
		t.Annotations = append(t.Annotations, split...)
	}
}

// parseLocation reads the form chr6:072055764-072055808, and gives missing values for any other.
func parseLocation(text string) (chrom string, start, end float64) {
	chrom, span, _ := strings.Cut(text, ":")
	from, to, _ := strings.Cut(span, "-")
	if len(chrom) <= len("chr") || !strings.EqualFold(chrom[:len("chr")], "chr") || strings.ContainsAny(chrom, " |,;") {
		return "", math.NaN(), math.NaN()
	}
	first, startErr := strconv.ParseUint(from, 10, 53)
	last, endErr := strconv.ParseUint(to, 10, 53)
	if startErr != nil || endErr != nil {
		return "", math.NaN(), math.NaN()
	}
	return chrom, float64(first), float64(last)
}

func dropFillerGenes(t *parsed.Table, locations, chroms []string) {
	column := t.Annotation(experiment.ColumnGene)
	if column == nil {
		return
	}
	genes := column.Texts()
	probes := t.Probes().Texts()
	for row, gene := range genes {
		if gene == probes[row] || gene == locations[row] && chroms[row] != "" {
			genes[row] = ""
		}
	}
	if !hasText(genes) {
		t.Drop(experiment.ColumnGene)
	}
}

func hasText(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
