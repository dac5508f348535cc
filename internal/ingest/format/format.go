// Package format lists the formats of data and of probes. Each has a file of its own, in
// which it says how it is recognised, and reads itself.
package format

import (
	"context"
	"slices"
	"strings"

	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
)

// all lists the formats, from the most particular to the most general.
var all = []Format{
	geoSeriesMatrix,
	geoSOFT,
	agilent,
	genePix,
	nimbleGenPair,
	nimbleGenXYS,
	nimbleGenDesign,
	nimbleGenPositions,
	long,
	geoSample,
	wide,
	geoPlatform,
	probeTable,
}

// Part is a set of the parts of an upload.
type Part uint8

// The parts whose formats are listed here.
const (
	Data Part = 1 << iota
	Probes
)

// Format is a layout of a file that can be read.
type Format struct {
	Name   string // as the API gives it
	Title  string // as a message gives it
	IsScan bool   // a file is one array, or one dye of it

	// Holds is the part that the format is meant for, and alsoIn another that accepts it.
	Holds, alsoIn Part

	// A format is recognised by a line near its start, or else by a table's header.
	hasLine   func(line string) bool
	hasHeader func(h delimited.Heading) bool

	read func(ctx context.Context, in *input) ([]*parsed.Table, error)
}

// input is a file that a format has recognised.
type input struct {
	*Reader

	part   Part // that the file was sent as
	format string
	text   *delimited.Text

	// These are set for a format that was recognised by its header.
	heading delimited.Heading
	rows    *delimited.Table

	otherLines int // read so far outside the tables
}

func (in *input) newTable() *parsed.Table {
	return &parsed.Table{File: in.text.File.Name, Format: in.format, IsPointUsual: in.text.File.Worksheet != nil}
}

// one adapts a reader of a single table.
func one(read func(context.Context, *input) (*parsed.Table, error)) func(context.Context, *input) ([]*parsed.Table, error) {
	return func(ctx context.Context, in *input) ([]*parsed.Table, error) {
		t, err := read(ctx, in)
		return []*parsed.Table{t}, err
	}
}

func formatsOf(part Part) []Format {
	return slices.DeleteFunc(slices.Clone(all), func(f Format) bool { return (f.Holds|f.alsoIn)&part == 0 })
}

// Expected names the formats of a part, for a message that a file is in none of them.
func Expected(part Part) string {
	var titles []string
	for _, f := range formatsOf(part) {
		if f.Holds == part || part == Probes {
			titles = append(titles, f.Title)
		}
	}
	return "format that dmh reads (" + strings.Join(titles, "; ") + ")"
}

// Match is the format of a file.
type Match struct {
	Format

	Heading   delimited.Heading // if it was recognised by that
	IsByShape bool              // no header is known, and it only looks like a wide table
}

// Detect finds a file's format among those of a part, from the file's first lines.
func Detect(text *delimited.Text, part Part) (Match, bool) {
	const firstLines = 10 // leaves room for a title
	formats := formatsOf(part)
	for _, line := range text.Head[:min(len(text.Head), firstLines)] {
		start := strings.ToLower(strings.TrimLeft(line[:min(len(line), 100)], "\" \t"))
		i := slices.IndexFunc(formats, func(f Format) bool { return f.hasLine != nil && f.hasLine(start) })
		if i >= 0 {
			return Match{Format: formats[i]}, true
		}
	}

	indexOf := func(h delimited.Heading) int {
		return slices.IndexFunc(formats, func(f Format) bool { return f.hasHeader != nil && f.hasHeader(h) })
	}
	heading, found := text.FindHeading(func(h delimited.Heading) bool { return indexOf(h) >= 0 })
	if found {
		return Match{Format: formats[indexOf(heading)], Heading: heading}, true
	}
	if part != Data || text.File.IsAmongOthers {
		return Match{}, false
	}
	heading, found = text.FindHeadingByShape()
	if isLong(heading) {
		return Match{Format: long, Heading: heading}, true
	}
	return Match{Format: wide, Heading: heading, IsByShape: true}, found
}

// Reader reads the files of one upload. It remembers the latest ones, since the arrays of
// a study list the same spots, which are then kept only once.
type Reader struct {
	Report *problem.Report

	latestSpots  *parsed.Spots
	latestProbes []string // of a GEO sample
}

// Read returns the tables in a file that was sent as a part.
func (r *Reader) Read(ctx context.Context, text *delimited.Text, part Part) ([]*parsed.Table, error) {
	match, found := Detect(text, part)
	if !found {
		return nil, text.Unrecognised(Expected(part))
	}
	in := &input{Reader: r, part: part, format: match.Name, text: text, heading: match.Heading}
	if match.hasHeader != nil {
		var err error
		in.rows, err = text.Begin(match.Heading)
		if err != nil {
			return nil, err
		}
	}
	tables, err := match.read(ctx, in)
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		t.IsByShape = match.IsByShape
		if t.Design != nil {
			t.Design.IsBundled = part == Data
		}
	}
	return tables, nil
}
