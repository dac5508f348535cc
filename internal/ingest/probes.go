package ingest

import (
	"slices"
	"strconv"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// unnamedProbe stands in for an empty or NA probe name.
const unnamedProbe = "unnamed"

// spotted returns the name that a replicate spot had in its file.
func spotted(name string) string {
	if at := strings.LastIndexByte(name, '#'); at > 0 && isWhole(name[at+1:]) {
		return name[:at]
	}
	return name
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
// name, and merges their annotation with that of the probes files.
func (a *assembly) joinProbes(tables, files []*dataTable) experiment.Probes {
	var (
		first      = tables[0].probes()
		annotation = annotations{}
		order      []int
		scanOrder  []int // the later scans line up with the first, and have no names of their own
	)
	for i, t := range tables {
		if t.probes() == nil {
			order = scanOrder
		} else {
			rows, unnamed := nameProbes(t.probes().texts)
			if unnamed > 0 {
				a.warn("%s: %d rows have no probe name, and are kept as %[3]s, %[3]s#2 and so on", t.file, unnamed, unnamedProbe)
			}
			if order = nil; i > 0 && !slices.Equal(first.texts, t.probes().texts) {
				if order = a.matchProbes(first, t.probes(), rows); order == nil {
					continue
				}
			}
			if t.isScan() {
				scanOrder = order
			}
		}
		if order != nil {
			t.pick(order)
		}
		for _, column := range t.annotations {
			a.merge(annotation, column, t.format)
		}
	}
	for _, file := range files {
		a.annotate(annotation, file)
	}

	values := map[string]table.Values{}
	for name, column := range annotation {
		values[name] = column.values()
	}
	return experiment.ProbesFrom(values)
}

// annotations holds the probes' columns by name.
type annotations map[string]mergedColumn

type mergedColumn struct {
	*annotationColumn

	stored      bool // in the extended experiment
	replaceable bool // by a probes file
}

// merge adds a column. Those of one name must agree, except that the extended
// experiment's stands, since it may have been added to when it was uploaded.
func (a *assembly) merge(annotation annotations, column *annotationColumn, from Format) {
	earlier, ok := annotation[column.name]
	switch {
	case !ok:
		annotation[column.name] = mergedColumn{column, from == Stored, from == Stored || from.isScan()}
	case firstDifference(earlier.values(), column.values()) < 0:
	case earlier.stored:
		a.warn("%s: column %s differs from the extended experiment's %s, which is kept; to replace that, send a probes file", column.at.File, column.at.Header, column.name)
	default:
		a.add(column.at.problem("the column differs from the one of the same name in %s; make them agree, or keep only one", earlier.at.File))
	}
}

// firstDifference returns the first row at which two columns of one length differ, or −1.
func firstDifference(a, b table.Values) int {
	for row := range a.Len() {
		if !table.SameCell(a, row, b, row) {
			return row
		}
	}
	return -1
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
