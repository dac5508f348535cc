package ingest

import (
	"cmp"
	"slices"

	"dmh/internal/experiment"
)

// Options state what the files leave open.
type Options struct {
	// These are judged from the data if they are empty.
	Scale   experiment.Scale
	Decimal Decimal

	// These describe log ratios. A GEO series matrix needs both.
	LogBase   LogBase
	Direction Direction

	// Reference and Undigested list a sheet's own words for those channels.
	Reference, Undigested string

	// Cy5 is the channel in Cy5 on the scans for which no sheet says.
	Cy5 experiment.Field

	// Controls and Excluded list probes to mark as such.
	Controls, Excluded string

	IslandPadding    int // in bases
	AcceptLowOverlap bool

	// Base is the experiment that the upload extends, which it may modify, or nil.
	Base *experiment.Experiment
}

// Result is an upload that has been read.
type Result struct {
	Name       string // of the first file of data, if there is one
	Experiment *experiment.Experiment
	Files      []experiment.File
	Origins    []Origin
	Warnings   []string
}

// Origin says where an array was read from.
type Origin struct {
	experiment.ArrayID

	File    string
	Format  Format
	Columns map[experiment.Field]string // the header of each field
}

// assembly gathers what comes up while the files are put together.
type assembly struct {
	problems
	*warnings
	Options
}

// Finish checks the files against each other and builds the experiment. Each stage
// needs the one before it to have succeeded.
func (u *Upload) Finish(opts Options) (Result, error) {
	if len(u.tables) == 0 && opts.Base == nil {
		return Result{}, refuse(Problem{Cause: "the upload has no table; send it as the file named data"})
	}
	var (
		a      = assembly{warnings: &u.warnings, Options: opts}
		e      = &experiment.Experiment{}
		sheet  *sheet
		arrays []arrayColumns
	)
	for _, stage := range []func(){
		func() { sheet = a.interpret(cmp.Or(u.sheet, u.packedSheet), u.tables) },
		func() { a.nameColumns(u.tables, sheet) },
		func() {
			for _, t := range slices.Concat(u.tables, u.probes) {
				t.settle(opts.Decimal, &a.problems)
			}
		},
		func() {
			for _, t := range u.tables {
				if t.pivot != nil {
					a.widen(t, sheet, &u.budget)
				} else if t.format == Wide {
					a.checkPastedOnce(t)
				}
			}
		},
		func() {
			tables := append(baseTable(opts.Base), u.tables...)
			e.Probes = a.joinProbes(tables, u.probes)
			arrays, e.Kind = a.groupArrays(tables)
			e.Samples = a.samplesOf(arrays)
			a.describe(e.Samples, sheet)
		},
		func() {
			a.convertRatios(arrays, e.Kind)
			e.Scale = a.judgeScale(arrays, e.Kind)
			a.checkCopies(arrays, e.Kind)
			a.mark(&e.Probes)
			a.assignIslands(&e.Probes, u.islands)
			a.assignGenes(&e.Probes, u.genes)
		},
	} {
		if stage(); len(a.problems) > 0 {
			return Result{}, a.err()
		}
	}

	result := Result{Name: u.name, Experiment: e, Files: u.files, Warnings: a.all()}
	e.Arrays = make(map[experiment.ArrayID]experiment.Array, len(arrays))
	for _, columns := range arrays {
		e.Arrays[columns.id], result.Origins = columns.array(), append(result.Origins, columns.origin())
	}
	return result, nil
}

// nameColumns gives every column of data its array and its field, except in long tables.
func (a *assembly) nameColumns(tables []*dataTable, sheet *sheet) {
	a.link(tables, sheet)
	for _, t := range tables {
		if t.format == Wide || t.format == GEO {
			a.chooseColumns(t, sheet)
		}
	}
}

// baseTable presents the experiment that is extended as the upload's first table.
func baseTable(e *experiment.Experiment) []*dataTable {
	if e == nil {
		return nil
	}
	at := Position{File: "the extended experiment"}
	t := &dataTable{file: at.File, format: Stored}
	for _, column := range e.Probes.Annotation() {
		t.annotations = append(t.annotations, annotationOf(at, column))
	}
	for _, id := range e.ArrayIDs() {
		array := e.Arrays[id]
		for _, field := range append(e.Kind.Fields(), experiment.Flag, experiment.Saturated) {
			column := &dataColumn{at: Position{File: at.File, Header: id.Column(field)}, id: id, field: field}
			column.values, column.codes = array.Values[field], array.Codes(field)
			if column.values != nil || column.codes != nil {
				t.data = append(t.data, column)
			}
		}
	}
	return []*dataTable{t}
}
