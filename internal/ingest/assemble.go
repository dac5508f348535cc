package ingest

import (
	"cmp"
	"context"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/genome"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/format"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/probeset"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/scale"
	"dmh/internal/ingest/scan"
	"dmh/internal/ingest/sheet"
)

// Result is an upload that has been read.
type Result struct {
	Name       string // of the first file of data, if there is one
	Experiment *experiment.Experiment
	Files      []experiment.File
	Origins    []Origin
	Warnings   []string
}

// assembly is what the stages hand on to each other.
type assembly struct {
	Options

	upload *Upload
	report *problem.Report
	words  *sheet.Words

	tables, probeFiles []*parsed.Table
	sheet              sheet.Sheet
	directions         directions
	arrays             []parsed.Array
	experiment         experiment.Experiment

	isCy5Used, isDirectionUsed, isPlatformUsed bool
}

// stages lists the steps from parsed files to an experiment. Each needs the ones before it
// to have found no problem. An error from one ends the upload at once.
var stages = []func(*assembly, context.Context) error{
	(*assembly).choosePlatform,
	(*assembly).readSheet,
	(*assembly).settleScans,
	(*assembly).alignScans,
	(*assembly).nameColumns,
	(*assembly).settleNumbers,
	(*assembly).widenLongTables,
	(*assembly).joinTables,
	(*assembly).checkValues,
	(*assembly).annotateProbes,
}

// Assemble checks the files against each other and builds the experiment.
func (u *Upload) Assemble(ctx context.Context, options Options) (Result, error) {
	if len(u.tables) == 0 && options.Base == nil {
		return Result{}, problem.Problem{Cause: "the upload has no table of measurements; send one as the file named data"}.Err()
	}
	a := &assembly{
		Options: options, upload: u, report: u.report, words: sheet.NewWords(options.Undigested, options.Reference),
		tables: u.tables, probeFiles: u.probeFiles,
	}
	for _, stage := range stages {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		if err := stage(a, ctx); err != nil {
			return Result{}, err
		}
		if err := a.report.Err(); err != nil {
			return Result{}, err
		}
	}
	a.warnOfIdleOptions()

	e := new(a.experiment)
	e.Arrays = make(map[experiment.ArrayID]experiment.Array, len(a.arrays))
	result := Result{Name: u.name, Experiment: e, Files: u.files, Warnings: a.report.Warnings()}
	for _, array := range a.arrays {
		e.Arrays[array.ID] = measurementsOf(array)
		result.Origins = append(result.Origins, originOf(array))
	}
	*u = Upload{} // The columns that were not used need not outlive this.
	return result, nil
}

func (a *assembly) scans() []*parsed.Table {
	return slices.DeleteFunc(slices.Clone(a.tables), func(t *parsed.Table) bool { return t.Scan == nil })
}

func (a *assembly) readSheet(context.Context) error {
	text := cmp.Or(a.upload.sheet, a.upload.packedSheet)
	if text == nil {
		return nil
	}
	if a.upload.sheet != nil && a.upload.packedSheet != nil {
		a.report.Warn("%s is ignored, as %s is the sample sheet", a.upload.packedSheet.File, text.File)
	}
	scans := a.scans()
	a.sheet = text.Interpret(sheet.Setting{
		Words:          a.words,
		Cy5:            a.Cy5,
		ClassColumn:    a.ClassColumn,
		HasScans:       len(scans) > 0,
		HasOneDyeScans: slices.ContainsFunc(scans, func(t *parsed.Table) bool { return t.Scan.IsOneDye }),
		HasSampleFiles: slices.ContainsFunc(a.tables, isSampleFile),
	}, a.report)
	return nil
}

// settleScans comes early, since their spots are about to be reordered.
func (a *assembly) settleScans(context.Context) error {
	for _, t := range a.scans() {
		t.Settle(a.Decimal, &a.report.List)
	}
	scan.NameSpots(a.scans(), a.probeFiles, a.report)
	return nil
}

func (a *assembly) alignScans(context.Context) error {
	scan.Align(a.scans(), a.report)
	a.tables = scan.Pair(a.tables, a.sheet.Entries, a.report)
	return nil
}

// nameColumns gives every column of data its array and its field, except in long tables.
func (a *assembly) nameColumns(context.Context) error {
	links := link(a.tables, a.sheet, a.Options, a.words, a.report)
	a.isCy5Used = links.isCy5Used
	a.directions = links.directions
	a.tables = chooseColumns(a.tables, a.sheet, a.report)
	return nil
}

func (a *assembly) settleNumbers(context.Context) error {
	for _, t := range slices.Concat(a.tables, a.probeFiles) {
		t.Settle(a.Decimal, &a.report.List)
		if t.Long == nil && t.Scan == nil && !t.IsProbes {
			checkPastedOnce(t, a.report)
		}
	}
	return nil
}

func (a *assembly) widenLongTables(ctx context.Context) error {
	for _, t := range a.tables {
		if t.Long == nil {
			continue
		}
		if err := widen(ctx, t, a.sheet, a.upload.budget, a.report); err != nil {
			return err
		}
	}
	return nil
}

// joinTables finds the experiment's probes, arrays and samples.
func (a *assembly) joinTables(ctx context.Context) (err error) {
	tables := a.tables
	if a.Base != nil {
		tables = append([]*parsed.Table{storedTable(a.Base)}, tables...)
	}
	e := &a.experiment
	e.Probes, err = probeset.Join(ctx, tables, a.probeFiles, a.upload.budget, a.report)
	a.arrays, e.Kind = groupArrays(tables, a.report)
	e.Samples = samplesOf(a.arrays, a.report)
	describeSamples(e.Samples, a.arrays, a.sheet, a.Options, a.report)
	return err
}

func (a *assembly) checkValues(ctx context.Context) (err error) {
	e := &a.experiment
	fresh := slices.DeleteFunc(slices.Clone(a.arrays), func(array parsed.Array) bool { return array.Table.IsStored })
	judge := scale.Judge{Report: a.report, Stated: a.Scale, ToLog2: toLog2[a.LogBase], Formats: format.Expected(format.Data)}
	if a.Base != nil {
		judge.Base = a.Base.Scale
	}
	e.Scale, err = judge.Scale(ctx, fresh, e.Kind)
	if err != nil {
		return err
	}
	a.convertRatios(fresh)
	if len(a.report.List) > 0 {
		return nil
	}
	return checkCopies(ctx, a.arrays, e.Kind, a.report)
}

func (a *assembly) annotateProbes(ctx context.Context) error {
	p := &a.experiment.Probes
	p.Control = probeset.Mark(*p, p.Control, "controls", a.Controls, a.report)
	p.Excluded = probeset.Mark(*p, p.Excluded, "excluded", a.Excluded, a.report)
	u := a.upload
	if u.islands != nil {
		padding := *cmp.Or(a.IslandPadding, new(genome.DefaultIslandPadding))
		probeset.AssignIslands(p, u.islands, padding, a.AcceptLowOverlap, a.report)
	}
	if u.genes != nil {
		if err := probeset.AssignGenes(ctx, p, u.genes, u.budget, a.report); err != nil {
			return err
		}
	}

	// One cell of a file may by now describe many probes, and is stored for each.
	var text int64
	for _, column := range [][]string{p.Names, p.Island, p.Gene, p.Chrom} {
		text += delimited.TextUse(column)
	}
	return u.budget.Keep(problem.Position{}, budget.Use{TextBytes: max(text-u.budget.Kept().TextBytes, 0)})
}
