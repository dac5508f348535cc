package format

import (
	"context"
	"errors"
	"io"
	"strings"

	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
)

// The lines around the table of a series matrix.
const (
	matrixBegin = "!series_matrix_table_begin"
	matrixEnd   = "!series_matrix_table_end"
)

// geoSeriesMatrix is a wide table of ratios, below lines that have a cell for each sample.
var geoSeriesMatrix = Format{
	Name:  "geo_series_matrix",
	Title: "a GEO series matrix",
	Holds: Data,
	hasLine: func(line string) bool {
		rest := strings.TrimLeft(strings.TrimPrefix(line, attributeName(line)), " ")
		isAttribute := strings.HasPrefix(line, "!series_") || strings.HasPrefix(line, "!sample_")
		return isAttribute && !strings.HasPrefix(rest, "=") // as it does in a SOFT file
	},
	read: one(readSeriesMatrix),
}

func readSeriesMatrix(ctx context.Context, in *input) (*parsed.Table, error) {
	records, err := in.readMatrixAttributes()
	if err == nil {
		err = in.beginMarkedTable()
	}
	if errors.Is(err, io.EOF) {
		return nil, problem.In(in.text.File.Name).Problem("the series matrix has no table; use the series' SOFT file or its raw files").Err()
	}
	if err != nil {
		return nil, err
	}

	in.rows.EndsAt = []string{matrixEnd}
	in.rows.MayBeEmpty = true
	t := in.newTable()
	t.IsPointUsual = true
	t.GEO = &parsed.GEO{}
	outcome, err := in.readWide(ctx, t)
	if err != nil {
		return nil, err
	}
	if outcome.Rows == 0 {
		return nil, in.rows.At(-1).Problem("the table of this series matrix is empty; use the series' raw files").Err()
	}
	in.describeMatrix(t, records, outcome.Rows)
	return t, in.checkMatrixEnd()
}

// beginMarkedTable starts the table below a line that marks it.
func (in *input) beginMarkedTable() error {
	for {
		in.text.SkipLine()
		start, err := in.nextLine()
		if err != nil {
			return err
		}
		if !isBlank(start) {
			in.rows, err = in.text.BeginAtNextLine()
			return err
		}
	}
}

func isBlank(line string) bool {
	return strings.Trim(line, "\" \r"+delimited.Separators) == ""
}

// readMatrixAttributes returns a record for each sample, and stops at the line above the table.
func (in *input) readMatrixAttributes() ([]geoRecord, error) {
	var records []geoRecord
	for {
		start, err := in.nextLine()
		if err != nil {
			return nil, err
		}
		name := attributeName(start)
		if name == matrixBegin {
			return records, nil
		}
		attribute := sampleAttribute(name)
		if attribute == "" {
			in.text.SkipLine()
			continue
		}
		values, err := in.readMatrixCells()
		if err != nil {
			return nil, err
		}
		for len(records) < len(values) {
			records = append(records, geoRecord{})
		}
		for i, value := range values {
			records[i].set(attribute, value)
		}
	}
}

// readMatrixCells returns an attribute's value for each sample. Line breaks in them become spaces.
func (in *input) readMatrixCells() ([]string, error) {
	var lines []string
	for {
		line, err := in.readAttributeLine()
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
		start, err := in.nextLine()
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(attributeName(start), "!") {
			break
		}
	}
	line := strings.TrimSpace(strings.Join(lines, " "))
	separator := delimited.SeparatorOf(line)
	limit := in.text.File.Budget.Columns
	cells := delimited.SplitLine(line, separator)
	if len(cells) > limit {
		return nil, in.text.Position().TooLarge("the line has %d cells, and the limit is %d", len(cells), limit).Err()
	}
	return cells[min(1, len(cells)):], nil
}

// describeMatrix gives each column its sample's record, by accession or else in order.
func (in *input) describeMatrix(t *parsed.Table, records []geoRecord, rows int) {
	byAccession := map[string]geoRecord{}
	for i, record := range records {
		if record.accession == "" && len(records) == len(t.Data) {
			record.accession = t.Data[i].At.Header
		}
		byAccession[strings.ToLower(record.accession)] = record
	}
	stated := 0
	for _, column := range t.Data {
		record, isDescribed := byAccession[strings.ToLower(column.At.Header)]
		if !isDescribed {
			continue
		}
		column.Metadata = record.metadata
		record.checkChannels(column.At, &t.Faults)
		t.GEO.Platform = record.platform
		stated = max(stated, record.rowCount)
	}
	if rows < stated {
		in.Report.Warn("%s: the table has %d rows, and its !Sample_data_row_count says %d", t.File, rows, stated)
	}
}

// checkMatrixEnd demands the line that ends the table, and no rows after it.
func (in *input) checkMatrixEnd() error {
	_, err := in.nextLine()
	if errors.Is(err, io.EOF) {
		return in.text.Position().Problem("the file ends without %s, so it is truncated; download it again", matrixEnd).Err()
	}
	for err == nil {
		in.text.SkipLine()
		var start string
		start, err = in.nextLine()
		if err == nil && strings.ContainsAny(start, "!0123456789") {
			return in.text.Position().Problem("more follows the end of the table; send each series matrix as a file of its own").Err()
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
