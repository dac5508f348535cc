package ingest

import (
	"errors"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// wideTable is one data file, parsed but not yet checked against the others.
type wideTable struct {
	file        string
	rows        int
	annotations []*annotationColumn
	data        []*dataColumn
	ignored     []*ignoredColumn
}

// columnParser takes a column's cells one by one.
type columnParser interface {
	add(cell string, line int) error
}

// dataColumn holds one field of one array.
type dataColumn struct {
	numberColumn

	at    Position
	stem  string
	field experiment.Field
}

// annotationColumn describes the probes. It fills the slice that suits its kind.
type annotationColumn struct {
	at      Position
	name    string
	kind    table.Kind
	texts   table.Texts
	bools   table.Bools
	numbers numberColumn
}

var annotationKinds = map[string]table.Kind{
	experiment.ColumnProbe:    table.KindText,
	experiment.ColumnControl:  table.KindBool,
	experiment.ColumnExcluded: table.KindBool,
	experiment.ColumnIsland:   table.KindText,
	experiment.ColumnGene:     table.KindText,
	experiment.ColumnChrom:    table.KindText,
	experiment.ColumnStart:    table.KindNumber,
	experiment.ColumnEnd:      table.KindNumber,
}

func (c *annotationColumn) add(cell string, line int) error {
	switch c.kind {
	case table.KindText:
		text, err := textCell(cell)
		c.texts = append(c.texts, text)
		return err
	case table.KindBool:
		truth, err := parseBool(cell)
		c.bools = append(c.bools, truth)
		return err
	default:
		return c.numbers.add(cell, line)
	}
}

func (c *annotationColumn) values() table.Values {
	switch c.kind {
	case table.KindText:
		return c.texts
	case table.KindBool:
		return c.bools
	default:
		return table.Numbers(c.numbers.values)
	}
}

func parseBool(cell string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(cell)) {
	case "1", "1.0", "true", "t", "yes", "y":
		return true, nil
	case "0", "0.0", "false", "f", "no", "n", "", "na":
		return false, nil
	}
	return false, errors.New(excerpt(cell) + " is none of 1, 0, true, false, yes, no or empty")
}

// ignoredColumn is a column whose header means nothing here.
type ignoredColumn struct {
	at    Position
	blank bool // it has no name and no cells, so nothing is lost with it
}

func (c *ignoredColumn) add(cell string, _ int) error {
	c.blank = c.blank && strings.TrimSpace(cell) == ""
	return nil
}

// readWide parses a wide table, and takes its cells off cellsLeft.
func readWide(rows *rowReader, hasData bool, cellsLeft *int) (*wideTable, error) {
	t := &wideTable{file: rows.source.name}
	parsers, found := t.layOut(rows, hasData)
	if err := found.err(); err != nil {
		return nil, err
	}

	rows.each(&found, func(cells []string) bool {
		t.rows++
		if *cellsLeft -= len(cells); *cellsLeft < 0 || t.rows > rows.limits.Probes {
			found.add(rows.at(-1).tooLarge("the upload passes the limit of %d probes or of %d cells", rows.limits.Probes, rows.limits.Cells))
			return false
		}
		for i, cell := range cells {
			if err := parsers[i].add(cell, rows.line); err != nil {
				found.add(rows.at(i).problem("%v", err))
			}
		}
		return true
	})
	if t.rows == 0 && len(found) == 0 {
		found.add(rows.at(-1).problem("the table has a header but no rows"))
	}
	return t, found.err()
}

// layOut decides from the header what each column holds.
func (t *wideTable) layOut(rows *rowReader, hasData bool) ([]columnParser, problems) {
	var (
		found     problems
		parsers   = make([]columnParser, len(rows.header))
		annotated = map[string]bool{}
		ratios    = !hasChannels(rows.header)
	)
	for i, header := range rows.header {
		at, name := rows.at(i), strings.ToLower(header)
		stem, field, isData := splitField(header)
		if ratios && !isData && header != "" {
			stem, field, isData = header, experiment.LogRatio, true
		}

		if kind, ok := annotationKinds[name]; ok {
			if annotated[name] {
				found.add(at.problem("the table has two columns of this name"))
			}
			annotated[name] = true
			column := &annotationColumn{at: at, name: name, kind: kind}
			t.annotations, parsers[i] = append(t.annotations, column), column
		} else if hasData && isData && (ratios || field != experiment.LogRatio) {
			column := &dataColumn{at: at, stem: stem, field: field}
			t.data, parsers[i] = append(t.data, column), column
		} else {
			column := &ignoredColumn{at: at, blank: header == ""}
			t.ignored, parsers[i] = append(t.ignored, column), column
		}
	}
	if hasData && len(t.data) == 0 {
		found.add(rows.at(-1).problem("the table has no data columns; name them <sample>.<array>.digested and <sample>.<array>.undigested"))
	}
	return parsers, found
}

// settleDecimals settles every column of numbers.
func (t *wideTable) settleDecimals(stated Decimal, found *problems) {
	for _, column := range t.data {
		if problem, ok := column.settle(stated, column.at); !ok {
			found.add(problem)
		}
	}
	for _, column := range t.annotations {
		if problem, ok := column.numbers.settle(stated, column.at); !ok {
			found.add(problem)
		}
	}
}
