package probeset

import (
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/table"
)

// annotations gathers the columns that describe the probes, but for their names.
type annotations struct {
	byName map[string]annotation
	report *problem.Report

	hasBlockConflict bool
}

// annotation is a column with the table that it came from.
type annotation struct {
	*parsed.Annotation

	from *parsed.Table
}

// isReplaceable holds for what the user did not write for this upload.
func (a annotation) isReplaceable() bool {
	return a.from != nil && (a.from.IsStored || a.from.Scan != nil || a.from.Design != nil)
}

func newAnnotations(report *problem.Report) *annotations {
	return &annotations{byName: map[string]annotation{}, report: report}
}

func (as *annotations) probes(names []string) experiment.Probes {
	values := map[string]table.Values{experiment.ColumnProbe: table.Texts(names)}
	for name, column := range as.byName {
		values[name] = column.Values
	}
	if as.hasBlockConflict {
		delete(values, experiment.ColumnBlock)
	}
	return experiment.ProbesFrom(values)
}

func (as *annotations) addTable(t *parsed.Table) {
	for _, column := range t.Annotations {
		if column.Name != experiment.ColumnProbe {
			as.add(annotation{Annotation: column, from: t})
		}
	}
}

// add demands that columns of one name agree, except that the extended experiment's stands,
// since it may have been added to when it was uploaded.
func (as *annotations) add(column annotation) {
	earlier, isTaken := as.byName[column.Name]
	switch {
	case !isTaken:
		as.byName[column.Name] = column
	case parsed.FirstDifference(earlier.Values, column.Values) < 0:
	case column.Name == experiment.ColumnBlock:
		as.hasBlockConflict = true
		as.report.Warn("%s has its probes in other blocks than %s, so the experiment keeps no blocks", column.At.File, earlier.At.File)
	case earlier.from.IsStored:
		as.report.Warn("%s: column %s differs from the extended experiment's %s, which is kept; to replace that, send a probes file",
			column.At.File, column.At.Header, column.Name)
	default:
		as.report.Add(column.At.Problem("the column differs from the one of the same name in %s; make them agree, or keep only one", earlier.At.File))
	}
}

// addProbeFile adds a file's columns by probe name. The file may describe a whole array design,
// of which the data holds a part. What it says replaces what a scanner, an array's maker or the
// extended experiment did.
func (as *annotations) addProbeFile(file *parsed.Table, names []string) {
	if len(file.Annotations) == 1 && file.Design != nil {
		return // It has nothing but names.
	}
	order := as.rowsIn(file, names)
	isBundled := file.Design != nil && file.Design.IsBundled
	for _, column := range file.Annotations {
		if column.Name == experiment.ColumnProbe {
			continue
		}
		column.Pick(order)
		earlier := as.byName[column.Name]
		if earlier.isReplaceable() && (!isBundled || !earlier.from.IsStored) {
			keepArrayControls(column, earlier)
			delete(as.byName, column.Name)
		}
		as.add(annotation{Annotation: column, from: file})
	}
}

// keepArrayControls lets an array's own controls stay excluded.
func keepArrayControls(column *parsed.Annotation, earlier annotation) {
	marks, isMarks := column.Values.(table.Bools)
	if !isMarks || earlier.from.IsStored {
		return
	}
	earlierMarks, _ := earlier.Values.(table.Bools)
	for row := range marks {
		marks[row] = marks[row] || earlierMarks[row]
	}
}

// rowsIn returns the file's row for each probe.
func (as *annotations) rowsIn(file *parsed.Table, names []string) []int {
	rowOf := as.index(file)
	order := make([]int, len(names))
	var unlisted []string
	for i, name := range names {
		row, isListed := rowOf[name]
		if !isListed {
			row, isListed = rowOf[withoutReplicateNumber(name)]
		}
		if !isListed {
			row = parsed.Absent
			unlisted = append(unlisted, name)
		}
		order[i] = row
	}
	if len(unlisted) == len(names) {
		as.report.Add(file.Probes().At.Problem("the file names none of the data's probes, which are %s", problem.Names(names)))
	} else if unlisted != nil {
		as.report.Warn("%s does not describe %d of the probes: %s", file.File, len(unlisted), problem.Names(unlisted))
	}
	return order
}

func (as *annotations) index(file *parsed.Table) map[string]int {
	names := file.Probes().Texts()
	rowOf := make(map[string]int, len(names))
	var ambiguous []string
	for row, name := range names {
		first, isRepeated := rowOf[name]
		if !isRepeated {
			rowOf[name] = row
			continue
		}
		differs := func(c *parsed.Annotation) bool { return !table.SameCell(c.Values, first, c.Values, row) }
		if name == "" || first == parsed.Absent || !slices.ContainsFunc(file.Annotations, differs) {
			continue
		}
		rowOf[name] = parsed.Absent
		ambiguous = append(ambiguous, name)
		if file.Design == nil {
			as.report.Add(file.Probes().At.Problem("probe %s has two rows that differ; keep one, or name the second spot %.60s#2",
				problem.Quote(name), name))
		}
	}
	if ambiguous != nil {
		as.report.Warn("%s has rows that differ for %d probes, which it therefore leaves undescribed: %s",
			file.File, len(ambiguous), problem.Names(ambiguous))
	}
	return rowOf
}
