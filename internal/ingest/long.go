package ingest

import (
	"math"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// The headers of a long table's own columns. It has a column for each field, or
// else one that names the field and one for the value.
var (
	arrayKeys = []string{"array", "replicate"}
	fieldKeys = []string{"field", "channel"}
	valueKeys = []string{"value", "intensity"}
)

func isLong(rows *rowReader) bool {
	return rows.column(sampleKeys...) >= 0 &&
		(rows.column(valueKeys...) >= 0 || slices.ContainsFunc(rows.keys, func(key string) bool { return fieldOf(key) != "" }))
}

// pivot holds the columns that place each row of a long table.
type pivot struct {
	sample, array, field *annotationColumn // the last two may be nil
	lines                []int32
}

// readLong parses a table with a row per probe and array.
func (u *Upload) readLong(rows *rowReader) (*dataTable, error) {
	t := &dataTable{file: rows.content.name, format: Long, pivot: &pivot{}}
	rows.maxRows = rows.budget.Cells
	parsers, err := u.annotationParsers(rows, t)
	if err != nil {
		return nil, err
	}
	label := func(keys []string) *annotationColumn {
		column := rows.column(keys...)
		if column < 0 {
			return nil
		}
		parser := &annotationColumn{at: rows.at(column), parseText: interned(rows.name)}
		parsers = append(parsers, boundParser{columnParser: parser, column: column})
		return parser
	}
	for _, column := range t.annotations {
		if column.parseText != nil {
			column.parseText = interned(column.parseText)
		}
	}
	t.pivot.sample, t.pivot.array, t.pivot.field = label(sampleKeys), label(arrayKeys), label(fieldKeys)

	for _, i := range otherColumns(rows, parsers) {
		column := &dataColumn{at: rows.at(i), field: fieldOf(rows.keys[i])}
		if isValue := i == rows.column(valueKeys...); isValue && t.pivot.field == nil {
			return nil, refuse(column.at.problem("nothing says what these values are; add a column named channel, or name this one log_ratio"))
		} else if isValue || column.field != "" && t.pivot.field == nil {
			t.data, parsers = append(t.data, column), append(parsers, boundParser{columnParser: column, column: i})
		} else if column.at.Header != "" {
			u.warnIgnored(column.at)
		}
	}
	if len(t.data) == 0 {
		return nil, refuse(t.pivot.field.at.problem("the table has this column, but none named value"))
	}
	t.pivot.lines, err = u.parseTable(rows, t, parsers)
	return t, err
}

// interned makes equal cells share their text.
func interned(parse func(string) (string, error)) func(string) (string, error) {
	seen := map[string]string{}
	return func(cell string) (text string, err error) {
		text, ok := seen[cell]
		if !ok {
			if text, err = parse(cell); err == nil {
				seen[strings.Clone(cell)] = text
			}
		}
		return text, err
	}
}

// series is the rows of a long table that give the same fields of the same array.
type series struct {
	sample, array, field string
}

// widen turns a settled long table into a wide one. A probe that a series repeats is
// a replicate spot, and one that it lacks is missing.
func (a *assembly) widen(t *dataTable, sheet *sheet, b *budget) {
	order, rowsOf := t.pivot.group()
	spotOf, firstRows := t.pivot.spots(t.probes().texts, order, rowsOf)
	err := b.addCells(max(len(firstRows)*len(order)-len(spotOf), 0) * len(t.data))
	if len(firstRows) > b.Probes || len(order)*len(t.data) > b.Columns {
		err = limitErrorf("the table passes the limit of %d probes, or of %d columns once it is made wide", b.Probes, b.Columns)
	}
	if err != nil {
		a.add(Position{File: t.file}.tooLarge("%v", err))
		return
	}
	if t.pivot.array == nil && len(firstRows) >= 2*len(slices.Compact(slices.Sorted(slices.Values(table.Pick(t.probes().texts, firstRows))))) {
		a.warn("%s: each sample has every probe several times, and they are read as replicate spots; if they are arrays, add a column named array", t.file)
	}

	for _, column := range t.annotations {
		whole := column.values()
		column.pick(firstRows)
		if row := firstDifference(whole, column.values().Pick(spotOf)); row >= 0 {
			a.add(column.at.onLine(int(t.pivot.lines[row])).problem("the probe has another value here on line %d", t.pivot.lines[firstRows[spotOf[row]]]))
		}
	}
	var wide []*dataColumn
	for _, s := range order {
		for _, long := range t.data {
			column := a.columnOf(t.pivot, s, long, int(t.pivot.lines[rowsOf[s][0]]), sheet)
			column.values = slices.Repeat([]float64{math.NaN()}, len(firstRows))
			for _, row := range rowsOf[s] {
				column.values[spotOf[row]] = long.values[row]
			}
			wide = append(wide, column)
		}
	}
	t.data, t.pivot = wide, nil
}

func (p *pivot) group() (order []series, rowsOf map[series][]int32) {
	rowsOf = map[series][]int32{}
	for row, sample := range p.sample.texts {
		s := series{sample: sample, array: onlyArray}
		if p.array != nil {
			s.array = p.array.texts[row]
		}
		if p.field != nil {
			s.field = p.field.texts[row]
		}
		if rowsOf[s] = append(rowsOf[s], int32(row)); len(rowsOf[s]) == 1 {
			order = append(order, s)
		}
	}
	return order, rowsOf
}

// spots returns each row's place in the wide table, and the first row of each place.
func (*pivot) spots(probes []string, order []series, rowsOf map[series][]int32) (spotOf, firstRows []int) {
	type replicates struct {
		spots        []int
		series, used int // how many of them the latest series has used
	}
	spotOf = make([]int, len(probes))
	byName := map[string]*replicates{}
	for i, s := range order {
		for _, row := range rowsOf[s] {
			r := byName[probes[row]]
			if r == nil {
				r = &replicates{}
				byName[probes[row]] = r
			}
			if r.series != i {
				r.series, r.used = i, 0
			}
			if r.used == len(r.spots) {
				r.spots, firstRows = append(r.spots, len(firstRows)), append(firstRows, int(row))
			}
			spotOf[row], r.used = r.spots[r.used], r.used+1
		}
	}
	return spotOf, firstRows
}

// columnOf names the wide column that a series, which starts on line, makes of a long one.
func (a *assembly) columnOf(p *pivot, s series, long *dataColumn, line int, sheet *sheet) *dataColumn {
	column := &dataColumn{at: long.at.onLine(line), id: experiment.ArrayID{Sample: sheet.spelling(s.sample), Array: s.array}, field: long.field}
	switch {
	case s.sample == "":
		a.add(p.sample.at.onLine(line).problem("the row names no sample"))
	case s.array == "":
		a.add(p.array.at.onLine(line).problem("the row names no array"))
	case p.field != nil:
		if column.field = fieldOf(keyOf(s.field)); column.field == "" {
			a.add(p.field.at.onLine(line).problem("%s is none of digested, undigested, test, reference, log_ratio, flag or a background", excerpt(s.field)))
		}
	}
	return column
}
