package ingest

import (
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// annotationParsers finds the columns that describe the probes, by their headers.
func (u *Upload) annotationParsers(rows *rowReader, t *dataTable) ([]boundParser, error) {
	var (
		parsers []boundParser
		found   problems
	)
	for _, known := range annotationKeys {
		column := rows.column(known.keys...)
		if column < 0 && known.name == experiment.ColumnProbe {
			if column = 0; rows.header[0] != "" {
				u.warn("%s: no column is named probe, so column 1 (%s) is taken for it", t.file, rows.header[0])
			}
			if _, _, isData := splitField(rows.header[0]); isData || isAnnotationKey(rows.keys[0]) {
				found.add(rows.at(-1).problem("the table has no column named probe"))
			}
		} else if column < 0 {
			continue
		} else if again := slices.Index(rows.keys[column+1:], rows.keys[column]); again >= 0 {
			found.add(rows.at(column + 1 + again).problem("the table has two columns of this name"))
		}
		parser := rows.annotation(column, known.name)
		t.annotations, parsers = append(t.annotations, parser), append(parsers, boundParser{columnParser: parser, column: column})
	}
	return parsers, found.err()
}

// otherColumns lists the columns that no parser reads.
func otherColumns(rows *rowReader, parsers []boundParser) (columns []int) {
	for i := range rows.header {
		if !slices.ContainsFunc(parsers, func(p boundParser) bool { return p.column == i }) {
			columns = append(columns, i)
		}
	}
	return columns
}

// parseTable reads the rows of a table that people may have edited. The first
// parser must be the probes'.
func (u *Upload) parseTable(rows *rowReader, t *dataTable, parsers []boundParser) ([]int32, error) {
	t.pointIsUsual = rows.content.packing == workbookPacking || t.format == GEO
	warned := false
	lines, err := rows.parse(parsers, func(cells []string) bool {
		probe := strings.TrimSpace(cells[parsers[0].column])
		isSummary := isSummaryRow(probe, warned)
		if isSummary && !warned {
			u.warn("%s: line %d (%s) is taken for a summary of the others, and rows like it are ignored", t.file, rows.line, probe)
			warned = true
		}
		return !isSummary
	})
	if err == nil {
		t.splitLocations()
		u.warnOfDates(t)
	}
	return lines, err
}

// readWide parses a table with a row per probe. The sample sheet may come later
// and name any column, so all are kept until then.
func (u *Upload) readWide(rows *rowReader, format Format) (*dataTable, error) {
	t := &dataTable{file: rows.content.name, format: format}
	parsers, err := u.annotationParsers(rows, t)
	if err != nil {
		return nil, err
	}
	for _, i := range otherColumns(rows, parsers) {
		column := &dataColumn{at: rows.at(i), tentative: true}
		if stem, field, ok := splitField(rows.header[i]); ok {
			column.stem, column.field, column.tentative = stem, field, false
		}
		t.data, parsers = append(t.data, column), append(parsers, boundParser{columnParser: column, column: i})
	}
	_, err = u.parseTable(rows, t, parsers)
	return t, err
}

// chooseColumns keeps those of a wide table that hold data, once the sheet has
// named its own. In a table without channels, any other column of numbers is a
// sample's log ratios.
func (a *assembly) chooseColumns(t *dataTable, sheet *sheet) {
	hasChannels := slices.ContainsFunc(t.data, func(c *dataColumn) bool {
		return c.field != "" && kindOf(c.field) != "" && c.field != experiment.LogRatio
	})
	isMapped := slices.ContainsFunc(t.data, func(c *dataColumn) bool { return c.id != experiment.ArrayID{} })
	t.data = slices.DeleteFunc(t.data, func(c *dataColumn) bool {
		isBare := c.field == "" && c.at.Header != "" && !isAnnotationKey(keyOf(c.at.Header)) && (c.hasNumbers || !c.hasCells)
		_, isListed := sheet.find(c.at.Header)
		if isBare && !hasChannels && !isMapped && (isListed || !isDerivedColumn(c.at.Header)) {
			c.stem, c.field = c.at.Header, experiment.LogRatio
		}
		if c.field == "" || c.field == experiment.LogRatio && hasChannels {
			// An unnamed first column is R's row names.
			if c.at.Header != "" || c.hasCells && c.at.Column > 1 {
				a.warnIgnored(c.at)
			}
			return true
		}
		if c.id == (experiment.ArrayID{}) {
			c.id = splitStem(c.stem, sheet)
		}
		return false
	})
	if len(t.data) == 0 {
		at := t.probes().at
		a.add(Position{File: at.File, Line: at.Line}.problem(
			"the table has no data columns; name them <sample>.<array>.digested and <sample>.<array>.undigested, or list them in the sample sheet"))
	}
}
