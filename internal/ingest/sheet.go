package ingest

import (
	"strings"

	"dmh/internal/experiment"
)

const (
	sheetSample = "sample"
	sheetClass  = "class"
)

// sheet is a sample sheet: a row per sample, with its class and metadata.
type sheet struct {
	rows   []sheetRow
	byName map[string]int
	byFold map[string]int // keyed in lower case; −1 where two names differ only in case
}

type sheetRow struct {
	at     Position
	sample experiment.Sample
}

func readSheet(rows *rowReader) (*sheet, error) {
	var found problems
	named := map[string]bool{}
	for i, header := range rows.header {
		if name := strings.ToLower(header); name != "" && named[name] {
			found.add(rows.at(i).problem("the sheet has two columns of this name"))
		} else {
			named[name] = true
		}
	}

	s := &sheet{byName: map[string]int{}, byFold: map[string]int{}}
	rows.each(&found, func(cells []string) bool {
		if len(s.rows) >= rows.limits.Columns {
			found.add(rows.at(-1).tooLarge("the sheet passes the limit of %d samples", rows.limits.Columns))
			return false
		}
		s.add(sheetRow{at: rows.at(rows.key), sample: readSample(rows, cells, &found)}, &found)
		return true
	})
	return s, found.err()
}

func readSample(rows *rowReader, cells []string, found *problems) experiment.Sample {
	// NA is a possible name for a sample, so the name is not read as a textCell.
	sample := experiment.Sample{Name: cleanText(cells[rows.key]), Metadata: map[string]string{}}
	for i, header := range rows.header {
		text, err := textCell(cells[i])
		switch {
		case err != nil:
			found.add(rows.at(i).problem("%v", err))
		case strings.EqualFold(header, sheetClass):
			sample.Class = text
		case i != rows.key && header != "" && text != "":
			sample.Metadata[header] = text
		}
	}
	return sample
}

func (s *sheet) add(row sheetRow, found *problems) {
	name := row.sample.Name
	if name == "" {
		found.add(row.at.problem("the row names no sample"))
		return
	}
	if earlier, ok := s.byName[name]; ok {
		found.add(row.at.problem("sample %s is already on line %d", excerpt(name), s.rows[earlier].at.Line))
		return
	}
	s.byName[name] = len(s.rows)
	if _, taken := s.byFold[strings.ToLower(name)]; taken {
		s.byFold[strings.ToLower(name)] = -1
	} else {
		s.byFold[strings.ToLower(name)] = len(s.rows)
	}
	s.rows = append(s.rows, row)
}

// find returns the sheet's spelling of a sample's name. A nil sheet has no names.
func (s *sheet) find(name string) (string, bool) {
	if s == nil {
		return "", false
	}
	if _, ok := s.byName[name]; ok {
		return name, true
	}
	if i, ok := s.byFold[strings.ToLower(name)]; ok && i >= 0 {
		return s.rows[i].sample.Name, true
	}
	return "", false
}

// describe gives samples their classes and metadata. It returns the names of
// those that the sheet leaves out.
func (s *sheet) describe(samples []experiment.Sample, found *problems) (unlisted []string) {
	inData := make([]bool, len(s.rows))
	names := make([]string, len(samples))
	for i, sample := range samples {
		names[i] = sample.Name
		row, ok := s.byName[sample.Name]
		if !ok {
			unlisted = append(unlisted, sample.Name)
			continue
		}
		inData[row] = true
		samples[i].Class, samples[i].Metadata = s.rows[row].sample.Class, s.rows[row].sample.Metadata
	}
	for i, row := range s.rows {
		if !inData[i] {
			found.add(row.at.problem("the data has no sample %s; its samples are %s", excerpt(row.sample.Name), list(names)))
		}
	}
	experiment.UnifyClasses(samples)
	return unlisted
}
