package ingest

import (
	"bytes"
	"slices"
	"strconv"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// unnamedProbe stands in for an empty or NA probe name.
const unnamedProbe = "unnamed"

func (t *wideTable) probeColumn() *annotationColumn {
	return t.annotations[slices.IndexFunc(t.annotations, func(c *annotationColumn) bool { return c.name == experiment.ColumnProbe })]
}

// nameProbes makes names unique: replicate spots become name, name#2 and so on.
// It returns the row of each name, and how many spots had none.
func nameProbes(names []string) (rows map[string]int, unnamed int) {
	rows = make(map[string]int, len(names))
	var repeats []int
	for row := range names {
		if names[row] == "" {
			names[row] = unnamedProbe
			unnamed++
		}
		if _, taken := rows[names[row]]; taken {
			repeats = append(repeats, row)
		} else {
			rows[names[row]] = row
		}
	}

	// The file's own names are all known by now, so none of them is handed out.
	latest := map[string]int{}
	for _, row := range repeats {
		name := names[row]
		for taken := true; taken; _, taken = rows[names[row]] {
			latest[name]++
			names[row] = name + "#" + strconv.Itoa(latest[name]+1)
		}
		rows[names[row]] = row
	}
	return rows, unnamed
}

// joinProbes puts the rows of every table in the order of the first, by probe
// name, and merges their annotation.
func (a *assembly) joinProbes(tables []*wideTable) map[string]table.Values {
	first := tables[0].probeColumn()
	annotation := map[string]table.Values{}
	for i, t := range tables {
		rows, unnamed := nameProbes(t.probeColumn().texts)
		if unnamed > 0 {
			a.warn("%s: %d rows have no probe name, and are kept as %[3]s, %[3]s#2 and so on", t.file, unnamed, unnamedProbe)
		}

		var order []int
		if i > 0 {
			if order = a.matchProbes(first, t.probeColumn(), rows); order == nil {
				continue
			}
			for _, column := range t.data {
				column.values = table.Pick(column.values, order)
			}
		}
		for _, column := range t.annotations {
			values := column.values()
			if order != nil {
				values = values.Pick(order)
			}
			a.merge(annotation, column, values)
		}
	}
	return annotation
}

// merge adds a column to annotation, which must not have other values for it.
func (a *assembly) merge(annotation map[string]table.Values, column *annotationColumn, values table.Values) {
	if earlier, ok := annotation[column.name]; ok && !sameValues(earlier, values) {
		a.add(column.at.problem("the column differs from the one of the same name in another file; make them agree, or keep only one"))
	}
	annotation[column.name] = values
}

func sameValues(a, b table.Values) bool {
	return bytes.Equal(table.AppendEncoded(nil, a), table.AppendEncoded(nil, b))
}

// matchProbes returns the row in other of each probe of first, or nil if the two
// do not hold the same probes. rows indexes other.
func (a *assembly) matchProbes(first, other *annotationColumn, rows map[string]int) []int {
	order := make([]int, len(first.texts))
	for i, name := range first.texts {
		row, ok := rows[name]
		if !ok {
			a.add(other.at.problem("the table lacks probe %s, which %s has; all tables must hold the same probes", excerpt(name), first.at.File))
			return nil
		}
		order[i] = row
		delete(rows, name)
	}
	for _, name := range other.texts {
		if _, extra := rows[name]; extra {
			a.add(other.at.problem("the table has probe %s, which %s lacks; all tables must hold the same probes", excerpt(name), first.at.File))
			return nil
		}
	}
	return order
}
