// Package ingest turns uploaded files into an experiment, or into a list of
// problems that each name a file, a line, a column and a cause.
//
// Files are parsed as they arrive, in any order, and never held as text. What
// depends on several of them waits for [Upload.Finish].
package ingest

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// The lines around the table of a GEO series matrix.
const (
	geoBegin = "!series_matrix_table_begin"
	geoEnd   = "!series_matrix_table_end"
)

// Upload gathers the files of one experiment. After an error it is of no use.
type Upload struct {
	warnings

	name   string
	budget budget
	files  []experiment.File

	tables         []*dataTable
	firstScan      *firstScan
	probes         []*dataTable
	sheet          *textTable
	packedSheet    *textTable // one that came in an archive of data
	islands, genes *regions
}

// NewUpload returns an upload with no files.
func NewUpload(limits Limits) *Upload {
	return &Upload{budget: budget{Limits: limits}}
}

// AddData reads a table, a scanner's file, or an archive of them.
func (u *Upload) AddData(name string, r io.Reader) error {
	u.name = cmp.Or(u.name, displayName(name))
	return u.read(name, r, func(rows *rowReader) error {
		t, err := u.readData(rows)
		if err == nil {
			u.tables = append(u.tables, t)
		} else if isForeign(err) && rows.content.member && rows.header == nil && u.packedSheet == nil {
			u.packedSheet, err = readSheetText(rows)
		}
		return err
	})
}

func (u *Upload) readData(rows *rowReader) (*dataTable, error) {
	if strings.HasPrefix(strings.TrimLeft(rows.firstLine(), `"`), "!Series_") {
		return u.readGEO(rows)
	}
	h := findHeading(rows.start, isDataHeader, !rows.content.amongOthers)
	if h.index < 0 {
		return nil, rows.noHeader("header with a column named probe, and no GenePix or Agilent results (a sample sheet is sent as samples, not as data)")
	}
	if err := rows.begin(h); err != nil {
		return nil, err
	}
	switch {
	case isAgilent(rows.keys):
		return u.readScan(rows, agilentLayout)
	case isGenePix(rows.keys) && !slices.ContainsFunc(rows.header, isDataName) && rows.column(probeKeys...) < 0:
		layout, err := genePixLayout(rows)
		if err != nil {
			return nil, err
		}
		return u.readScan(rows, layout)
	case isLong(rows):
		return u.readLong(rows)
	}
	return u.readWide(rows, Wide)
}

func isDataHeader(cells []string) bool {
	keys := keysOf(cells)
	return isAgilent(keys) || isGenePix(keys) || slices.ContainsFunc(keys, isProbeKey) || len(cells) > 1 && slices.ContainsFunc(cells, isDataName)
}

func isDataName(header string) bool {
	_, _, ok := splitField(header)
	return ok
}

// readGEO goes by the lines that mark the table, whatever the metadata above it holds.
func (u *Upload) readGEO(rows *rowReader) (*dataTable, error) {
	begin := slices.IndexFunc(rows.start, func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, `"`), geoBegin) })
	h := findHeading(rows.start[begin+1:], isDataHeader, false)
	if begin < 0 || h.index < 0 {
		return nil, refuse(Position{File: rows.content.name}.problem("the series matrix has no table; use the series' raw files"))
	}
	h.index += begin + 1
	if first := rowsAfter(rows.start, h.index, h.separator); len(first) > 0 && first[0][0] == geoEnd {
		return nil, refuse(Position{File: rows.content.name, Line: h.index + 2}.problem("the table of this series matrix is empty; use the series' raw files"))
	}
	if err := rows.begin(h); err != nil {
		return nil, err
	}
	rows.lastRow = geoEnd
	return u.readWide(rows, GEO)
}

// AddProbes reads a table of annotation alone.
func (u *Upload) AddProbes(name string, r io.Reader) error {
	return u.read(name, r, func(rows *rowReader) error {
		t, err := u.readProbes(rows)
		if err == nil {
			u.probes = append(u.probes, t)
		}
		return err
	})
}

// AddSheet reads the sample sheet.
func (u *Upload) AddSheet(name string, r io.Reader) error {
	return readOnce(u, name, r, &u.sheet, "sample sheet", readSheetText)
}

// AddIslands reads CpG islands from a BED file or a UCSC table.
func (u *Upload) AddIslands(name string, r io.Reader) error {
	return readOnce(u, name, r, &u.islands, "islands file", func(rows *rowReader) (*regions, error) { return readRegions(rows, islandLayouts) })
}

// AddGenes reads genes from a BED6 or refFlat file.
func (u *Upload) AddGenes(name string, r io.Reader) error {
	return readOnce(u, name, r, &u.genes, "genes file", func(rows *rowReader) (*regions, error) { return readRegions(rows, geneLayouts) })
}

func readOnce[T any](u *Upload, name string, r io.Reader, into **T, what string, parse func(*rowReader) (*T, error)) error {
	return u.read(name, r, func(rows *rowReader) error {
		parsed, err := parse(rows)
		switch {
		case err != nil:
			return err
		case *into != nil:
			return refuse(Position{File: rows.content.name}.problem("an upload takes one %s, and this is the second", what))
		}
		*into = parsed
		return nil
	})
}

func (u *Upload) read(name string, r io.Reader, parse func(*rowReader) error) error {
	name = displayName(name)
	if err := u.budget.addFile(name); err != nil {
		return err
	}
	src, parsed := newSource(name, r, &u.budget), false
	err := u.unpack(content{Reader: src, name: name, source: src}, func(c content) error {
		rows, err := newRowReader(c)
		if err == nil {
			err = parse(rows)
		}
		if err != nil {
			return err
		}
		if example := rows.recoded.Load(); example != nil {
			u.warn("%s is not UTF-8, and is read as Windows-1252; check that %s is spelt right", c.name, excerpt(*example))
		}
		parsed = true
		return nil
	})
	if err == nil && !parsed {
		return refuse(Position{File: name}.problem("the archive holds no file that can be read here"))
	}
	u.files = append(u.files, src.file())
	return err
}
