package ingest

import (
	"maps"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// plainEntries reads this project's own sheets, and limma's targets.
func (a *assembly) plainEntries(t *textTable, hasScans bool) []entry {
	for i, key := range t.keys {
		if key != "" && slices.ContainsFunc(t.header[:i], func(h string) bool { return strings.EqualFold(h, t.header[i]) }) {
			a.add(t.at(i).onLine(t.headerLine).problem("the sheet has two columns of this name"))
		}
	}
	c := sheetColumnsOf(t, hasScans)
	var entries []entry
	lineOf := map[string]int{}
	for _, row := range t.rows {
		e := a.plainEntry(t, row, c, hasScans)
		if earlier, ok := lineOf[e.sample.Name]; ok && !c.perArray() {
			a.add(e.at.problem("sample %s is already on line %d", excerpt(e.sample.Name), earlier))
		}
		lineOf[e.sample.Name], entries = row.line, append(entries, e)
	}
	return entries
}

// sheetColumns holds the places of a plain sheet's own columns, or −1.
type sheetColumns struct {
	sample, class, externalID, array, file, cy5, cy3 int
	fields                                           map[experiment.Field]int
}

func sheetColumnsOf(t *textTable, hasScans bool) sheetColumns {
	c := sheetColumns{
		sample: t.column(sampleKeys...), class: t.column(classKeys...), externalID: t.column("externalid"), array: t.column("array"),
		file: t.column(fileKeys...), cy5: t.column("cy5"), cy3: t.column("cy3"), fields: map[experiment.Field]int{},
	}
	// A column named reference is only metadata unless its partner is there too.
	for _, kind := range kinds {
		if !slices.ContainsFunc(kind.Channels(), func(f experiment.Field) bool { return t.column(keyOf(string(f))) < 0 }) {
			for _, field := range append(kind.Fields(), experiment.Flag, experiment.Saturated) {
				if column := t.column(keyOf(string(field))); column >= 0 {
					c.fields[field] = column
				}
			}
		}
	}
	if !hasScans && len(c.fields) == 0 && c.sample >= 0 && max(c.cy5, c.cy3) < 0 {
		c.file = -1
	}
	return c
}

func (c sheetColumns) perArray() bool {
	return c.array >= 0 || c.file >= 0 || len(c.fields) > 0
}

func (c sheetColumns) isMetadata(column int) bool {
	return !slices.Contains([]int{c.sample, c.class, c.externalID, c.array, c.file, c.cy5, c.cy3}, column) &&
		!slices.Contains(slices.Collect(maps.Values(c.fields)), column)
}

func (a *assembly) plainEntry(t *textTable, row textRow, c sheetColumns, hasScans bool) entry {
	e := entry{
		at: t.place(row, c.file), array: row.cell(c.array), file: row.cell(c.file), fileAt: t.place(row, c.file),
		sample:  experiment.Sample{Name: fileStem(row.cell(c.file)), Class: row.cell(c.class), ExternalID: row.cell(c.externalID), Metadata: map[string]string{}},
		columns: map[experiment.Field]ref{},
	}
	if c.sample >= 0 {
		e.at, e.sample.Name = t.place(row, c.sample), row.cells[c.sample] // NA is a possible name.
	}
	if e.sample.Name == "" {
		a.add(e.at.problem("the row names no sample"))
	}
	for field, column := range c.fields {
		if name := row.cell(column); name != "" {
			e.columns[field] = ref{name: name, at: t.place(row, column)}
		}
	}
	for i, header := range t.header {
		if header != "" && row.cell(i) != "" && c.isMetadata(i) {
			e.sample.Metadata[header] = row.cell(i)
		}
		if isMarked, _ := parseBool(row.cell(i)); isMarked && slices.Contains(experiment.ExclusionKeys, t.keys[i]) {
			a.add(t.place(row, i).problem("a sheet cannot leave a sample out; remove this column, and give jobs the parameter exclude"))
		}
	}

	if red, green := row.cell(c.cy5), row.cell(c.cy3); hasScans && e.file != "" && red+green != "" {
		e.cy5 = a.channelInCy5(t.place(row, max(c.cy5, c.cy3)), []string{red}, []string{green})
		// limma's targets name the condition where others name the channel.
		if word := map[bool]string{true: red, false: green}[isNumerator(e.cy5)]; c.class < 0 && c.sample < 0 && a.channelOf(word) == "" {
			e.sample.Class = word
		}
	}
	return e
}
