package ingest

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
)

// Format is a layout of data that can be read.
type Format string

// The formats.
const (
	Wide    Format = "wide"
	Long    Format = "long"
	GEO     Format = "geo_series_matrix"
	GenePix Format = "genepix"
	Agilent Format = "agilent"
	Stored  Format = "experiment" // the one that an upload extends
)

func (f Format) isScan() bool {
	return f == GenePix || f == Agilent
}

// dataTable is one file of data, parsed but not yet checked against the others.
type dataTable struct {
	file        string
	format      Format
	annotations []*annotationColumn
	data        []*dataColumn

	// pointIsUsual says that a program wrote the numbers, so that 12.345 is a decimal.
	pointIsUsual bool

	pivot *pivot // of a long table, until it is applied
}

func (t *dataTable) isScan() bool {
	return t.format.isScan()
}

func (t *dataTable) annotation(name string) *annotationColumn {
	if i := slices.IndexFunc(t.annotations, func(c *annotationColumn) bool { return c.name == name }); i >= 0 {
		return t.annotations[i]
	}
	return nil
}

func (t *dataTable) probes() *annotationColumn {
	return t.annotation(experiment.ColumnProbe)
}

// pick reorders a settled table.
func (t *dataTable) pick(rows []int) {
	for _, column := range t.data {
		column.pick(rows)
	}
	for _, column := range t.annotations {
		column.pick(rows)
	}
}

// settle settles every column of numbers.
func (t *dataTable) settle(stated Decimal, found *problems) {
	settle := func(c *numberColumn, at Position) {
		if problem, ok := c.settle(stated, t.pointIsUsual, at); !ok {
			found.add(problem)
		}
	}
	_ = parallel.Each(context.Background(), len(t.data), func(i int) { t.data[i].all() })
	for _, column := range t.data {
		for _, fault := range column.faults {
			found.add(fault)
		}
		settle(&column.numberColumn, column.at)
	}
	for _, column := range t.annotations {
		settle(&column.numbers, column.at)
	}
}

// location matches Agilent's systematic names, such as chr6:072055764-072055808.
var location = regexp.MustCompile(`^((?i:chr)\w+):(\d+)-(\d+)$`)

// splitLocations takes coordinates from a column of locations, unless the table has
// its own. Array makers also fill the gene column with locations and probe names
// where there is no gene, and those are taken out.
func (t *dataTable) splitLocations() {
	locations, genes := t.annotation(columnLocation), t.annotation(experiment.ColumnGene)
	if locations == nil {
		return
	}
	chrom := &annotationColumn{at: locations.at, name: experiment.ColumnChrom, texts: make([]string, len(locations.texts))}
	start := &annotationColumn{at: locations.at, name: experiment.ColumnStart}
	end := &annotationColumn{at: locations.at, name: experiment.ColumnEnd}
	chroms, probes := map[string]string{}, t.probes().texts
	for row, text := range locations.texts {
		from, to := math.NaN(), math.NaN()
		if match := location.FindStringSubmatch(text); match != nil {
			if chroms[match[1]] == "" {
				chroms[match[1]] = strings.Clone(match[1])
			}
			chrom.texts[row] = chroms[match[1]]
			from, _ = strconv.ParseFloat(match[2], 64)
			to, _ = strconv.ParseFloat(match[3], 64)
		}
		start.numbers.values, end.numbers.values = append(start.numbers.values, from), append(end.numbers.values, to)
		if genes != nil && (genes.texts[row] == probes[row] || genes.texts[row] == text && chrom.texts[row] != "") {
			genes.texts[row] = ""
		}
	}

	t.annotations = slices.DeleteFunc(t.annotations, func(c *annotationColumn) bool {
		return c == locations || c == genes && !slices.ContainsFunc(c.texts, func(gene string) bool { return gene != "" })
	})
	if len(chroms) > 0 && t.annotation(chrom.name) == nil && t.annotation(start.name) == nil && t.annotation(end.name) == nil {
		t.annotations = append(t.annotations, chrom, start, end)
	}
}
