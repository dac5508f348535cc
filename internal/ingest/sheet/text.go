package sheet

import (
	"context"
	"strings"

	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/problem"
)

// Expected says what a sheet looks like, as in "found no …".
const Expected = "header with a column named sample, and no limma targets or SDRF"

// Text is a sheet's cells, kept as they are until the rest of the upload is known.
type Text struct {
	delimited.Heading

	File       string
	headerLine int
	rows       []row
}

type row struct {
	line  int
	cells []string
}

// cell returns "" for a missing value, and for the column −1.
func (r row) cell(column int) string {
	if column < 0 || r.cells[column] == "NA" {
		return ""
	}
	return r.cells[column]
}

func (t *Text) at(line, column int) problem.Position {
	at := problem.Position{File: t.File, Line: line, Column: column + 1}
	if column >= 0 {
		at.Header = t.Cells[column]
	}
	return at
}

// Detect finds a sheet's header among a file's first lines.
func Detect(text *delimited.Text) (delimited.Heading, bool) {
	return text.FindHeading(func(h delimited.Heading) bool {
		namesFiles := h.HasAny(fileKeys...) && h.HasAny(targetsKeys...) || h.HasAll(cy5FileKey, cy3FileKey)
		return !h.HasAny(header.ProbeKeys...) && (h.HasAny(header.SampleKeys...) || isSDRF(h) || isSampleKey(h) || namesFiles)
	})
}

// Read reads the cells of a sheet.
func Read(ctx context.Context, text *delimited.Text) (*Text, error) {
	heading, found := Detect(text)
	if !found {
		return nil, text.Unrecognised(Expected)
	}
	rows, err := text.Begin(heading)
	if err != nil {
		return nil, err
	}
	rows.IsRemark = func(r *delimited.Row) bool {
		// Elsewhere than in an SDRF, a sample may be called #1.
		return strings.HasPrefix(r.Value(0), "#") && (isSDRF(heading) || r.Len() == 1 && len(rows.Cells) > 1 && text.File.Worksheet == nil)
	}

	t := &Text{Heading: rows.Heading, File: text.File.Name, headerLine: rows.At(-1).Line}
	limits := text.File.Budget
	return t, rows.Each(ctx, func(r *delimited.Row, found *problem.List) error {
		at := t.at(r.Line, -1)
		if len(t.rows) >= limits.Columns || len(t.rows)*len(t.Cells) >= limits.Probes {
			return at.TooLarge("the sheet passes the limit of %d rows or of %d cells", limits.Columns, limits.Probes).Err()
		}
		return limits.Keep(at, t.addRow(text, r, found))
	})
}

// addRow returns the memory that a row will take. Each cell may become metadata, which is
// an entry of a map, and is stored with its header.
func (t *Text) addRow(text *delimited.Text, r *delimited.Row, found *problem.List) budget.Use {
	const cellsPerEntry = 10
	use := budget.Use{Cells: cellsPerEntry * len(t.Cells)}
	cells := make([]string, len(t.Cells))
	for column := range cells {
		cell, err := text.Clean(r.Seen(column))
		if err != nil {
			found.Add(t.at(r.Line, column).Problem("%v", err))
		}
		cells[column] = cell
		use.TextBytes += int64(2 * (len(cell) + len(t.Cells[column])))
	}
	t.rows = append(t.rows, row{line: r.Line, cells: cells})
	return use
}
