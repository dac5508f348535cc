package ingest

import (
	"cmp"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// The headers of a sample sheet's own columns.
var (
	classKeys = []string{"class"}
	fileKeys  = []string{"file", "filename", "filenames"}
)

// textTable is a small table, kept as text until the rest of the upload is known.
type textTable struct {
	*rowReader

	rows []textRow
}

type textRow struct {
	line  int
	cells []string
}

// cell returns "" for a missing value, and for the column −1.
func (r textRow) cell(column int) string {
	if column < 0 || r.cells[column] == "NA" {
		return ""
	}
	return r.cells[column]
}

func (t *textTable) place(row textRow, column int) Position {
	return t.at(column).onLine(row.line)
}

func readSheetText(rows *rowReader) (*textTable, error) {
	h := findHeading(rows.start, func(cells []string) bool {
		keys := keysOf(cells)
		has := func(wanted []string) bool {
			return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(wanted, key) })
		}
		return !has(probeKeys) && (has(sampleKeys) || isSDRF(keys) || has(fileKeys) && has([]string{"cy5", "cy3"}))
	}, false)
	if h.index < 0 {
		return nil, rows.noHeader("header with a column named sample, and no limma targets or SDRF")
	}
	if err := rows.begin(h); err != nil {
		return nil, err
	}

	var found problems
	t := &textTable{rowReader: rows}
	for cells := rows.next(&found); cells != nil; cells = rows.next(&found) {
		if len(t.rows) >= rows.budget.Columns || len(t.rows)*len(cells) >= rows.budget.Probes {
			return nil, refuse(rows.at(-1).tooLarge("the sheet passes the limit of %d rows or of %d cells", rows.budget.Columns, rows.budget.Probes))
		}
		row := textRow{line: rows.line, cells: make([]string, len(cells))}
		for i, cell := range cells {
			var err error
			if row.cells[i], err = rows.name(cell); err != nil {
				found.add(rows.at(i).problem("%v", err))
			}
		}
		t.rows = append(t.rows, row)
	}
	return t, found.err()
}

// sheet is what a sample sheet says. A nil sheet says nothing.
type sheet struct {
	entries []entry
	names   map[string]bool
	byFold  map[string]string // keyed in lower case; "" where two names differ only in case
}

// entry describes a sample, and perhaps where one of its arrays is.
type entry struct {
	at     Position
	sample experiment.Sample
	array  string // its name, if the sheet gives one

	file    string
	fileAt  Position
	cy5     experiment.Field         // of a scan
	columns map[experiment.Field]ref // of a table
}

// ref is a cell that names something elsewhere.
type ref struct {
	name string
	at   Position
}

func (a *assembly) interpret(t *textTable, tables []*dataTable) *sheet {
	if t == nil {
		return nil
	}
	s := &sheet{names: map[string]bool{}, byFold: map[string]string{}}
	if isSDRF(t.keys) {
		s.entries = a.sdrfEntries(t)
	} else {
		s.entries = a.plainEntries(t, slices.ContainsFunc(tables, (*dataTable).isScan))
	}
	for _, e := range s.entries {
		name, folded := e.sample.Name, strings.ToLower(e.sample.Name)
		if earlier, taken := s.byFold[folded]; taken && earlier != name {
			s.byFold[folded] = ""
		} else {
			s.byFold[folded] = name
		}
		s.names[name] = true
	}
	return s
}

// find returns the sheet's spelling of a sample's name.
func (s *sheet) find(name string) (string, bool) {
	if s == nil {
		return "", false
	}
	if s.names[name] {
		return name, true
	}
	spelling := s.byFold[strings.ToLower(name)]
	return spelling, spelling != ""
}

// spelling is find for a name that stands either way.
func (s *sheet) spelling(name string) string {
	found, _ := s.find(name)
	return cmp.Or(found, name)
}
