// Package ingest turns uploaded files into an experiment, or into a list of problems that
// each name a file, a line, a column and a cause.
//
// Files are parsed as they arrive, in any order, and never held as text: package unpack gets
// the text out of them, and package format, sheet or genome reads it, by way of package
// delimited. What depends on several files waits for the stages of [Upload.Assemble].
package ingest

import (
	"context"
	"fmt"
	"io"

	"dmh/internal/experiment"
	"dmh/internal/genome"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/format"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/sheet"
	"dmh/internal/ingest/unpack"
)

// These are all that a caller needs of the packages below this one.
type (
	// Limits bound an upload.
	Limits = budget.Limits

	// Error lists what is wrong with an upload.
	Error = problem.Error

	// Problem is one reason why an upload cannot be read.
	Problem = problem.Problem
)

// DefaultLimits admit 5 million probes, or 2,000 arrays of 244,000 ratios.
func DefaultLimits() Limits {
	return budget.DefaultLimits()
}

// Part says what a file is for.
type Part string

// The parts of an upload.
const (
	Data    Part = "data"    // tables, scanner files and GEO's files, or an archive of them
	Samples Part = "samples" // the sample sheet
	Probes  Part = "probes"  // annotation, by probe name
	Islands Part = "islands" // CpG islands, by coordinates
	Genes   Part = "genes"   // genes, by coordinates
)

// Parts lists them all.
var Parts = []Part{Data, Samples, Probes, Islands, Genes}

// Upload gathers the files of one experiment. After an error it is of no use.
type Upload struct {
	budget *budget.Budget
	report *problem.Report
	reader format.Reader

	name  string
	files []experiment.File

	tables         []*parsed.Table
	probeFiles     []*parsed.Table
	sheet          *sheet.Text
	packedSheet    *sheet.Text // one that came in an archive of data
	islands, genes *genome.Regions
}

// NewUpload returns an upload with no files.
func NewUpload(limits Limits) *Upload {
	report := &problem.Report{}
	return &Upload{budget: budget.New(limits), report: report, reader: format.Reader{Report: report}}
}

// Hold adds memory that the caller needs to what the upload reserves.
func (u *Upload) Hold(bytes int64) error {
	return u.budget.Hold(bytes)
}

// Add reads a file to its end, and returns the record of it.
func (u *Upload) Add(ctx context.Context, part Part, name string, r io.Reader) (experiment.File, error) {
	// Buffers fill before any data is kept, and a client may stall there.
	if err := u.budget.Begin(); err != nil {
		return experiment.File{}, err
	}
	job := unpack.Job{Budget: u.budget, Report: u.report, Expected: expected(part)}
	job.Read = func(f unpack.File) error {
		text, err := delimited.Open(f)
		if err != nil {
			return err
		}
		if err := u.read(ctx, part, text); err != nil {
			return err
		}
		if text.Recoded() != "" {
			u.report.Warn("%s is not UTF-8, and is read as Windows-1252; check that %s is spelt right", f.Name, problem.Quote(text.Recoded()))
		}
		return nil
	}
	file, err := job.Run(name, r)
	if err != nil {
		return file, err
	}
	if part == Data && u.name == "" {
		u.name = file.Name
	}
	u.files = append(u.files, file)
	return file, nil
}

func expected(part Part) string {
	switch part {
	case Data:
		return format.Expected(format.Data)
	case Probes:
		return format.Expected(format.Probes)
	case Islands:
		return genome.Islands.Expected
	case Genes:
		return genome.Genes.Expected
	default:
		return sheet.Expected
	}
}

func (u *Upload) read(ctx context.Context, part Part, text *delimited.Text) error {
	switch part {
	case Data:
		return u.readData(ctx, text)
	case Probes:
		return u.readTables(ctx, text, format.Probes)
	case Samples:
		return readOnce(ctx, text, &u.sheet, "sample sheet", sheet.Read)
	case Islands:
		return readOnce(ctx, text, &u.islands, "islands file", genome.Islands.Read)
	case Genes:
		return readOnce(ctx, text, &u.genes, "genes file", genome.Genes.Read)
	default:
		return fmt.Errorf("an upload has no part %q", part)
	}
}

// readData also takes the first sheet that it finds in an archive.
func (u *Upload) readData(ctx context.Context, text *delimited.Text) error {
	err := u.readTables(ctx, text, format.Data)
	if !problem.IsUnrecognised(err) || text.Position().Line > 0 {
		return err
	}
	_, isSheet := sheet.Detect(text)
	switch {
	case isSheet && text.File.IsMember && u.packedSheet == nil:
		u.packedSheet, err = sheet.Read(ctx, text)
	case isSheet:
		err = problem.In(text.File.Name).Unrecognised("this is a sample sheet, which is sent as samples, not as data").Err()
	}
	return err
}

func (u *Upload) readTables(ctx context.Context, text *delimited.Text, part format.Part) error {
	tables, err := u.reader.Read(ctx, text, part)
	for _, t := range tables {
		if t.IsProbes {
			u.probeFiles = append(u.probeFiles, t)
		} else {
			u.tables = append(u.tables, t)
		}
	}
	return err
}

type textReader[T any] func(context.Context, *delimited.Text) (*T, error)

func readOnce[T any](ctx context.Context, text *delimited.Text, into **T, what string, read textReader[T]) error {
	content, err := read(ctx, text)
	if err != nil {
		return err
	}
	if *into != nil {
		return problem.In(text.File.Name).Problem("an upload takes one %s, and this is the second", what).Err()
	}
	*into = content
	return nil
}
