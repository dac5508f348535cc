package ingest

import (
	"cmp"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

var sdrfFileKeys = []string{"arraydatafile", "derivedarraydatafile"}

func isSDRF(keys []string) bool {
	return slices.Contains(keys, "sourcename") && slices.Contains(keys, "label")
}

// sdrfEntries reads a MAGE-TAB SDRF, which has a row for each dye of each array.
func (a *assembly) sdrfEntries(t *textTable) []entry {
	fileColumn, labelColumn := t.column(sdrfFileKeys...), t.column("label")
	if fileColumn < 0 {
		a.add(t.at(-1).onLine(t.headerLine).problem("the SDRF has no column Array Data File"))
		return nil
	}
	var files []string
	rowsOf := map[string]map[string]textRow{}
	for _, row := range t.rows {
		file, dye := row.cell(fileColumn), keyOf(row.cell(labelColumn))
		if rowsOf[file] == nil {
			files, rowsOf[file] = append(files, file), map[string]textRow{}
		}
		if earlier, taken := rowsOf[file][dye]; dye != "cy5" && dye != "cy3" {
			a.add(t.place(row, labelColumn).problem("%s is neither Cy5 nor Cy3", excerpt(row.cell(labelColumn))))
		} else if taken {
			a.add(t.place(row, labelColumn).problem("both channels of %s are labelled %s, here and on line %d; one must be Cy5 and the other Cy3",
				file, row.cell(labelColumn), earlier.line))
		}
		rowsOf[file][dye] = row
	}
	if len(a.problems) > 0 {
		return nil
	}

	var entries []entry
	for _, file := range files {
		red, green := rowsOf[file]["cy5"], rowsOf[file]["cy3"]
		if red.cells == nil || green.cells == nil {
			a.add(t.at(labelColumn).onLine(max(red.line, green.line)).problem("%s has a row for one dye, and needs one for each", file))
			continue
		}
		// What the two rows share cannot tell the channels apart.
		var redWords, greenWords []string
		for i := range red.cells {
			if red.cells[i] != green.cells[i] && i != labelColumn {
				redWords, greenWords = append(redWords, red.cells[i]), append(greenWords, green.cells[i])
			}
		}
		e := entry{file: file, fileAt: t.place(red, fileColumn), cy5: a.channelInCy5(t.place(red, labelColumn), redWords, greenWords)}
		if !isNumerator(e.cy5) {
			red = green
		}
		e.at, e.sample = a.sdrfSample(t, red)
		entries = append(entries, e)
	}
	return entries
}

// sdrfSample describes the sample in a row. Its class is made of the factor values,
// apart from one that only names the channel.
func (a *assembly) sdrfSample(t *textTable, row textRow) (Position, experiment.Sample) {
	column := t.column("samplename")
	if row.cell(column) == "" || a.channelOf(row.cell(column)) != "" {
		column = t.column("sourcename")
	}
	sample := experiment.Sample{Name: cmp.Or(row.cell(column), fileStem(row.cell(t.column(sdrfFileKeys...)))), Metadata: map[string]string{}}
	var factors []string
	for i, key := range t.keys {
		isFactor, value := strings.HasPrefix(key, "factorvalue"), row.cell(i)
		if value == "" || a.channelOf(value) != "" {
			continue
		}
		if isFactor {
			factors = append(factors, value)
		}
		if isFactor || strings.HasPrefix(key, "characteristics") {
			sample.Metadata[t.header[i]] = value
		}
	}
	sample.Class = strings.Join(factors, ", ")
	return t.place(row, column), sample
}
