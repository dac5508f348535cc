// Package ingest turns uploaded files into an experiment, or into a list of
// problems that each name a file, a line, a column and a cause.
//
// Files are parsed as they arrive, in any order, and never held as text.
package ingest

import (
	"fmt"
	"io"
	"slices"

	"dmh/internal/experiment"
)

// Options state what the files leave open. A zero value is judged from the data.
type Options struct {
	Scale   experiment.Scale
	Decimal Decimal
}

// Result is an upload that has been read.
type Result struct {
	Name       string // of the first table
	Experiment *experiment.Experiment
	Files      []experiment.File
	Warnings   []string
}

// Upload gathers the files of one experiment. After an error it is of no use.
type Upload struct {
	limits       Limits
	unpackedLeft int64
	cellsLeft    int

	files  []experiment.File
	tables []*wideTable
	sheet  *sheet
	probes []*wideTable
}

// NewUpload returns an upload with no files.
func NewUpload(limits Limits) *Upload {
	return &Upload{limits: limits, unpackedLeft: limits.UnpackedBytes, cellsLeft: limits.Cells}
}

// AddData reads a wide table.
func (u *Upload) AddData(name string, r io.Reader) error {
	return u.read(name, r, experiment.ColumnProbe, func(rows *rowReader) error {
		t, err := readWide(rows, true, &u.cellsLeft)
		u.tables = append(u.tables, t)
		return err
	})
}

// AddProbes reads a table of annotation alone.
func (u *Upload) AddProbes(name string, r io.Reader) error {
	return u.read(name, r, experiment.ColumnProbe, func(rows *rowReader) error {
		t, err := readWide(rows, false, &u.cellsLeft)
		u.probes = append(u.probes, t)
		return err
	})
}

// AddSheet reads the sample sheet.
func (u *Upload) AddSheet(name string, r io.Reader) error {
	if u.sheet != nil {
		return refuse(Position{File: name}.problem("an upload takes one sample sheet, and this is the second"))
	}
	return u.read(name, r, sheetSample, func(rows *rowReader) (err error) {
		u.sheet, err = readSheet(rows)
		return err
	})
}

func (u *Upload) read(name string, r io.Reader, key string, parse func(*rowReader) error) error {
	if len(u.files) >= u.limits.Files {
		return refuse(Position{File: name}.tooLarge("the upload passes the limit of %d files", u.limits.Files))
	}
	src := newSource(name, r)
	rows, err := newRowReader(src, key, u.limits, &u.unpackedLeft)
	if err != nil {
		return err
	}
	if err := parse(rows); err != nil {
		return err
	}
	u.files = append(u.files, src.file())
	return nil
}

// assembly gathers what comes up while the files are put together.
type assembly struct {
	problems

	warnings []string
}

func (a *assembly) warn(format string, args ...any) {
	a.warnings = append(a.warnings, fmt.Sprintf(format, args...))
}

// Finish checks the files against each other and builds the experiment.
func (u *Upload) Finish(opts Options) (Result, error) {
	if len(u.tables) == 0 {
		return Result{}, refuse(Problem{Cause: "the upload has no table; send it as the file named data"})
	}

	var (
		a       assembly
		columns []*dataColumn
	)
	for _, t := range slices.Concat(u.tables, u.probes) {
		t.settleDecimals(opts.Decimal, &a.problems)
		columns = append(columns, t.data...)
		for _, column := range t.ignored {
			if !column.blank {
				a.warn("%s: column %d (%s) is ignored", t.file, column.at.Column, column.at.Header)
			}
		}
	}
	annotation := a.joinProbes(u.tables)
	for _, file := range u.probes {
		a.annotate(annotation, file)
	}
	probes := experiment.ProbesFrom(annotation)
	arrays, kind := a.groupArrays(columns, u.sheet)
	samples := a.samplesOf(arrays)
	if u.sheet != nil {
		if unlisted := u.sheet.describe(samples, &a.problems); unlisted != nil {
			a.warn("these samples are not in the sample sheet, and have no class: %s", list(unlisted))
		}
	}
	// The checks on the values need whole arrays of one length.
	if err := a.err(); err != nil {
		return Result{}, err
	}

	scale := a.judgeScale(arrays, kind, opts.Scale, len(probes.Names))
	a.checkCopies(arrays, kind)
	if err := a.err(); err != nil {
		return Result{}, err
	}

	e := &experiment.Experiment{
		Design: experiment.Design{Kind: kind, Scale: scale, Samples: samples},
		Probes: probes,
		Arrays: make(map[experiment.ArrayID]experiment.Array, len(arrays)),
	}
	for _, columns := range arrays {
		e.Arrays[columns.id] = columns.array()
	}
	return Result{Name: u.tables[0].file, Experiment: e, Files: u.files, Warnings: a.warnings}, nil
}
