package format

import (
	"slices"
	"strings"

	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/problem"
)

// matrixLine is a line of a series matrix that gives an attribute of each sample.
type matrixLine struct {
	at        problem.Position
	attribute string
	text      string // with line breaks as spaces
}

// readMatrixLines returns the lines that are kept, and stops at the line above the table.
func (in *input) readMatrixLines() ([]matrixLine, error) {
	var lines []matrixLine
	for {
		start, err := in.nextLine()
		if err != nil {
			return nil, err
		}
		name := attributeName(start)
		if name == matrixBegin {
			return lines, nil
		}
		if sampleAttribute(name) == "" {
			in.text.SkipLine()
			continue
		}
		at := in.text.Position()
		at.Line++
		text, err := in.readBrokenLine()
		if err != nil {
			return nil, err
		}
		lines = append(lines, matrixLine{at: at, attribute: sampleAttribute(name), text: text})
	}
}

// readBrokenLine reads up to the next attribute, since a cell may have line breaks.
func (in *input) readBrokenLine() (string, error) {
	var pieces []string
	for {
		piece, err := in.readAttributeLine()
		if err != nil {
			return "", err
		}
		pieces = append(pieces, piece)
		start, err := in.nextLine()
		if err != nil {
			return "", err
		}
		if isMatrixAttribute(attributeName(start)) {
			return strings.TrimSpace(strings.Join(pieces, " ")), nil
		}
	}
}

func isMatrixAttribute(name string) bool {
	return strings.HasPrefix(name, "!series_") || strings.HasPrefix(name, "!sample_")
}

// recordsOf returns one for each sample. Without accessions, there is one for each of the columns.
func recordsOf(lines []matrixLine, columns, limit int) ([]geoRecord, error) {
	samples := columns
	accessions := slices.IndexFunc(lines, func(line matrixLine) bool { return line.attribute == "geo_accession" })
	if accessions >= 0 {
		samples = len(lines[accessions].csvCells())
		if samples > limit {
			return nil, lines[accessions].at.TooLarge("the line has %d samples, and the limit is %d", samples, limit).Err()
		}
	}

	records := make([]geoRecord, samples)
	for _, line := range lines {
		cells, err := line.cells(samples)
		if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			records[i].set(line.attribute, cell)
		}
	}
	return records, nil
}

// cells demands one for each sample, since one too few would give the others to the wrong ones.
func (l matrixLine) cells(samples int) ([]string, error) {
	cells := l.enclosedCells()
	if cells == nil {
		// A spreadsheet has saved the file, and may have left out empty cells at the end.
		cells = l.csvCells()
		isSound := !slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\t") })
		if len(cells) < samples && isSound {
			return cells, nil
		}
	}
	if len(cells) == samples {
		return cells, nil
	}
	if len(l.csvCells()) == samples && len(cells) < samples {
		return l.csvCells(), nil // Only its first and last cells were sure to need quotes.
	}
	return nil, l.at.Problem("the line has %d cells, and the series has %d samples, so it is not known whose each is; mend the line, or remove it",
		len(cells), samples).Err()
}

// enclosedCells reads GEO's own form, which has quotes around each cell and does not escape
// those within it. It returns nil for any other.
func (l matrixLine) enclosedCells() []string {
	separator := string(delimited.SeparatorOf(l.text))
	_, text, _ := strings.Cut(strings.TrimRight(l.text, separator), separator)
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return nil
	}
	cells := strings.Split(text[1:len(text)-1], `"`+separator+`"`)
	for i, cell := range cells {
		if strings.Count(cell, `"`) == 2*strings.Count(cell, `""`) {
			cell = strings.ReplaceAll(cell, `""`, `"`)
		}
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

func (l matrixLine) csvCells() []string {
	cells := delimited.SplitLine(l.text, delimited.SeparatorOf(l.text))
	return cells[min(1, len(cells)):]
}
