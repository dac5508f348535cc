package format

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/unpack"
)

// The kinds of record in a SOFT file that have a table.
const (
	softSample   = "^sample"
	softPlatform = "^platform"
)

// geoSOFT is GEO's own format: records that each start with a line such as ^SAMPLE = GSM1,
// and have attributes and perhaps a table. A family file has a series with all its platforms
// and samples.
var geoSOFT = Format{
	Name:   "geo_soft",
	Title:  "GEO SOFT files",
	Holds:  Data,
	alsoIn: Probes,
	hasLine: func(line string) bool {
		return slices.Contains([]string{"^database", "^series", softPlatform, softSample}, attributeName(line))
	},
	read: readSOFT,
}

// IsPlatformRecord reports whether a SOFT file starts with a platform, and so has no data.
func IsPlatformRecord(head []string) bool {
	i := slices.IndexFunc(head, func(line string) bool { return strings.HasPrefix(attributeName(line), "^") })
	return i >= 0 && attributeName(head[i]) == softPlatform
}

type softReader struct {
	*input

	record   softRecord // that is being read
	tables   []*parsed.Table
	samples  []string // that have a record
	promised []string // that the series lists
}

type softRecord struct {
	geoRecord

	kind       string
	name       string
	at         problem.Position
	processing string // the description of VALUE
	hasTable   bool
	table      *parsed.Table // nil if it is not wanted
	rows       int
}

func readSOFT(ctx context.Context, in *input) ([]*parsed.Table, error) {
	r := softReader{input: in}
	for {
		start, err := in.nextLine()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = r.readNext(ctx, start)
		}
		if errors.Is(err, io.EOF) {
			return nil, r.truncated()
		}
		if err != nil {
			return nil, err
		}
	}
	r.endRecord()

	missing := slices.DeleteFunc(r.promised, func(name string) bool { return slices.Contains(r.samples, name) })
	if len(missing) > 0 && in.part == Data {
		return nil, in.text.Position().Problem("the file lacks samples that its series lists (%s), so it is truncated; "+
			"download it again or, if you took them out, remove their lines !Series_sample_id too", problem.Names(missing)).Err()
	}
	if len(r.tables) == 0 {
		return nil, problem.In(in.text.File.Name).Unrecognised("this SOFT file has no table that can be read here; " +
			"download the full family file, or use the series' raw files").Err()
	}
	return r.tables, nil
}

func (r *softReader) truncated() error {
	return r.text.Position().Problem("the table of %s has no line that ends it, so the file is truncated; download it again", r.record.name).Err()
}

// readNext reads the line that starts so, or the table that it begins.
func (r *softReader) readNext(ctx context.Context, start string) error {
	name := attributeName(start)
	awaitsTable := !r.record.hasTable && (r.record.kind == softSample || r.record.kind == softPlatform)
	switch {
	case strings.HasPrefix(name, "^"):
		return r.beginRecord(name)
	case awaitsTable && strings.HasSuffix(name, "_table_begin"):
		return r.readMarkedTable(ctx)
	case awaitsTable && slices.Contains([]string{"id", "idref"}, header.Key(name)) && !strings.HasPrefix(name, "#"):
		// GEO's older records have no lines around their tables.
		var err error
		r.rows, err = r.text.BeginAtNextLine()
		if err != nil {
			return err
		}
		return r.readTable(ctx)
	case sampleAttribute(name) != "", name == "#value", name == "!series_sample_id":
		return r.readAttribute(name)
	default:
		r.text.SkipLine()
		return nil
	}
}

// readValue returns what follows the = of a line.
func (r *softReader) readValue() (string, error) {
	line, err := r.readAttributeLine()
	_, value, _ := strings.Cut(line, "=")
	return strings.Trim(value, "\" \t,;"), err
}

func (r *softReader) readAttribute(name string) error {
	value, err := r.readValue()
	switch name {
	case "#value":
		r.record.processing = value
	case "!series_sample_id":
		if len(r.promised) < r.text.File.Budget.Columns {
			r.promised = append(r.promised, value)
		}
	default:
		r.record.set(sampleAttribute(name), value)
	}
	return err
}

func (r *softReader) beginRecord(kind string) error {
	r.endRecord()
	name, err := r.readValue()
	if err != nil {
		return err
	}
	name = unpack.DisplayName(cmp.Or(name, unpack.Stem(r.text.File.Name)))
	r.record = softRecord{kind: kind, name: name, at: r.text.Position()}
	if kind == softSample {
		r.samples = append(r.samples, name)
	}
	limit := r.text.File.Budget.Columns
	if max(len(r.samples), len(r.tables)) > limit {
		return r.record.at.TooLarge("the file passes the limit of %d records", limit).Err()
	}
	return nil
}

func (r *softReader) readMarkedTable(ctx context.Context) error {
	if err := r.beginMarkedTable(); err != nil {
		return err
	}
	if strings.HasPrefix(r.rows.Cells[0], "!") {
		return nil // The table has not even a header.
	}
	r.rows.HasShortRows = true // The line that must end the table shows that none was cut.
	if err := r.readTable(ctx); err != nil {
		return err
	}
	start, err := r.nextLine()
	if err == nil && !strings.HasSuffix(attributeName(start), "_table_end") {
		return r.truncated()
	}
	return err
}

func (r *softReader) readTable(ctx context.Context) (err error) {
	r.record.hasTable = true
	r.rows.IsOneLine = true
	r.rows.EndsAt = []string{"!", "^"}
	r.rows.MayBeEmpty = true
	switch {
	case r.record.kind == softPlatform:
		r.record.table, r.record.rows, err = r.readPlatformTable(ctx)
	case r.part == Data:
		r.record.table, r.record.rows, err = r.readValueColumn(ctx)
	default:
		_, err = r.rows.Parse(ctx)
	}
	return err
}

// readValueColumn reads a sample's table. Its other columns are the submitter's own.
func (r *softReader) readValueColumn(ctx context.Context) (*parsed.Table, int, error) {
	t := r.newTable()
	t.IsPointUsual = true
	t.GEO = &parsed.GEO{IsOneSample: true}
	b := bind(r.rows, t)
	b.annotation(max(r.rows.Column("idref"), 0), experiment.ColumnProbe)
	if r.rows.HasAny("value") {
		column := b.data(r.rows.Column("value"), experiment.LogRatio)
		column.IsTentative = true // The sample may be of a platform that is not chosen.
		column.Stem = r.record.name
		column.At.Header = r.record.name
	} else {
		t.Faults.Add(r.rows.At(-1).Problem("the table of %s has no column VALUE; use the series' raw files", r.record.name))
	}

	r.rows.ExpectedRows = len(r.latestProbes)
	outcome, err := b.parse(ctx, r.Report)
	if err != nil {
		return nil, 0, err
	}
	r.shareProbes(t, r.text.File.Budget)
	return t, outcome.Rows, nil
}

// endRecord completes a record's table, since attributes may follow that.
func (r *softReader) endRecord() {
	record := r.record
	t := record.table
	switch {
	case record.rows == 0 && record.kind == softSample && r.part == Data:
		r.Report.Warn("%s: sample %s has no table, and is left out", r.text.File.Name, record.name)
		return
	case record.rows == 0:
		return
	case record.kind == softPlatform:
		t.GEO.Platform = record.name
	default:
		t.GEO.Platform = record.platform
		t.GEO.Processing = record.processing
		record.checkChannels(record.at, &t.Faults)
		if record.rows < record.rowCount {
			t.Faults.Add(record.at.Problem("the table of %s has %d rows, and its !Sample_data_row_count says %d; download the full file",
				record.name, record.rows, record.rowCount))
		}
		for _, column := range t.Data {
			column.Metadata = record.metadata
		}
	}
	r.tables = append(r.tables, t)
}
