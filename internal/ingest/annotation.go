package ingest

import (
	"regexp"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// replicateSuffix ends the names that nameProbes gives to replicate spots.
var replicateSuffix = regexp.MustCompile(`#\d+$`)

// annotate adds the columns of a probes file to annotation, by probe name. The file
// may describe a whole array design, of which the data holds a part.
func (a *assembly) annotate(annotation map[string]table.Values, file *wideTable) {
	key := file.probeColumn()
	rowOf := make(map[string]int, file.rows)
	for row, name := range key.texts {
		first, repeated := rowOf[name]
		if !repeated {
			rowOf[name] = row
		} else if name != "" && slices.ContainsFunc(file.annotations, func(c *annotationColumn) bool {
			return !sameValues(c.values().Pick([]int{first}), c.values().Pick([]int{row}))
		}) {
			a.add(key.at.problem("probe %s has two rows that differ; keep one, or name the second spot %s#2", excerpt(name), name))
		}
	}

	names := experiment.ProbesFrom(annotation).Names
	order := make([]int, len(names))
	var unlisted []string
	for i, name := range names {
		row, ok := rowOf[name]
		if !ok {
			row, ok = rowOf[replicateSuffix.ReplaceAllString(name, "")]
		}
		if order[i] = row; !ok {
			order[i], unlisted = file.rows, append(unlisted, name)
		}
	}
	if len(unlisted) == len(names) {
		a.add(key.at.problem("the file names none of the data's probes, which are %s", list(names)))
	} else if unlisted != nil {
		a.warn("%s does not describe %d of the probes: %s", file.file, len(unlisted), list(unlisted))
	}

	for _, column := range file.annotations {
		if column != key {
			_ = column.add("", 0) // The blank row of unlisted probes; no column refuses it.
			a.merge(annotation, column, column.values().Pick(order))
		}
	}
}
