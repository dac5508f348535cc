package ingest

import (
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// readProbes parses a table of annotation alone.
func (u *Upload) readProbes(rows *rowReader) (*dataTable, error) {
	h := findHeading(rows.start, func(cells []string) bool {
		keys := keysOf(cells)
		return slices.ContainsFunc(keys, isProbeKey) || len(slices.DeleteFunc(keys, func(key string) bool { return !isAnnotationKey(key) })) > 1
	}, false)
	if h.index < 0 {
		return nil, rows.noHeader("header with a column named probe")
	}
	if err := rows.begin(h); err != nil {
		return nil, err
	}
	t := &dataTable{file: rows.content.name, format: Wide}
	parsers, err := u.annotationParsers(rows, t)
	if err != nil {
		return nil, err
	}
	for _, i := range otherColumns(rows, parsers) {
		if rows.header[i] != "" {
			u.warnIgnored(rows.at(i))
		}
	}
	_, err = u.parseTable(rows, t, parsers)
	return t, err
}

// annotate adds the columns of a probes file, by probe name. The file may describe
// a whole array design, of which the data holds a part. What it says replaces what
// a scanner or the extended experiment did.
func (a *assembly) annotate(annotation annotations, file *dataTable) {
	key := file.probes()
	rowOf := make(map[string]int, len(key.texts))
	for row, name := range key.texts {
		first, repeated := rowOf[name]
		if !repeated {
			rowOf[name] = row
		} else if name != "" && slices.ContainsFunc(file.annotations, func(c *annotationColumn) bool {
			return !table.SameCell(c.values(), first, c.values(), row)
		}) {
			a.add(key.at.problem("probe %s has two rows that differ; keep one, or name the second spot %s#2", excerpt(name), name))
		}
	}

	names := annotation[experiment.ColumnProbe].texts
	order := make([]int, len(names))
	var unlisted []string
	for i, name := range names {
		row, ok := rowOf[name]
		if !ok {
			row, ok = rowOf[spotted(name)]
		}
		if order[i] = row; !ok {
			order[i], unlisted = len(key.texts), append(unlisted, name)
		}
	}
	if len(unlisted) == len(names) {
		a.add(key.at.problem("the file names none of the data's probes, which are %s", list(names)))
	} else if unlisted != nil {
		a.warn("%s does not describe %d of the probes: %s", file.file, len(unlisted), list(unlisted))
	}

	for _, column := range file.annotations {
		if column == key {
			continue
		}
		column.appendBlank()
		column.pick(order)
		if earlier := annotation[column.name]; earlier.replaceable {
			// An array's own controls stay excluded.
			for row := range column.bools {
				column.bools[row] = column.bools[row] || earlier.bools[row] && !earlier.stored
			}
			delete(annotation, column.name)
		}
		a.merge(annotation, column, Wide)
	}
}

func (c *annotationColumn) appendBlank() {
	switch {
	case c.texts != nil:
		c.texts = append(c.texts, "")
	case c.bools != nil:
		c.bools = append(c.bools, false)
	default:
		c.numbers.values = append(c.numbers.values, math.NaN())
	}
}

func annotationOf(at Position, column table.Column) *annotationColumn {
	c := &annotationColumn{at: at, name: column.Name}
	c.texts, _ = column.Values.(table.Texts)
	c.bools, _ = column.Values.(table.Bools)
	c.numbers.values, _ = column.Values.(table.Numbers)
	return c
}
