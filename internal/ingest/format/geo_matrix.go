package format

import (
	"cmp"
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
		return isMatrixAttribute(line) && !strings.HasPrefix(rest, "=") // as it does in a SOFT file
	},
	read: readSeriesMatrix,
}

func readSeriesMatrix(ctx context.Context, in *input) ([]*parsed.Table, error) {
	lines, err := in.readMatrixLines()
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
	outcome, err := in.readWide(ctx, t)
	if err != nil {
		return nil, err
	}
	if outcome.Rows == 0 {
		return nil, in.rows.At(-1).Problem("the table of this series matrix is empty; use the series' raw files").Err()
	}
	records, err := recordsOf(lines, len(t.Data), in.text.File.Budget.Columns)
	if err != nil {
		return nil, err
	}
	in.checkRowCount(records, outcome.Rows)
	return splitByPlatform(t, records), in.checkMatrixEnd()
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

func (in *input) checkRowCount(records []geoRecord, rows int) {
	stated := 0
	for _, record := range records {
		stated = max(stated, record.rowCount)
	}
	if rows < stated {
		in.Report.Warn("%s: the table has %d rows, and its !Sample_data_row_count says %d", in.text.File.Name, rows, stated)
	}
}

// splitByPlatform gives each column its sample's record, by accession or else in order, and
// returns a table for each platform. They share their probes, as at most one is used.
func splitByPlatform(whole *parsed.Table, records []geoRecord) []*parsed.Table {
	byAccession := map[string]geoRecord{}
	var usual string // for the columns that no record gives a platform
	for i, record := range records {
		if record.accession == "" && len(records) == len(whole.Data) {
			record.accession = whole.Data[i].At.Header
		}
		byAccession[strings.ToLower(record.accession)] = record
		usual = cmp.Or(usual, record.platform)
	}

	var tables []*parsed.Table
	byPlatform := map[string]*parsed.Table{}
	tableOf := func(platform string) *parsed.Table {
		if byPlatform[platform] == nil {
			t := new(*whole)
			t.Data = nil
			t.GEO = &parsed.GEO{Platform: platform}
			byPlatform[platform] = t
			tables = append(tables, t)
		}
		return byPlatform[platform]
	}
	for _, column := range whole.Data {
		record := byAccession[strings.ToLower(column.At.Header)]
		t := tableOf(strings.ToUpper(cmp.Or(record.platform, usual)))
		column.Metadata = record.metadata
		record.checkChannels(column.At, &t.Faults)
		t.Data = append(t.Data, column)
	}
	if tables == nil {
		tableOf(usual) // It is refused for its lack of data.
	}
	return tables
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
