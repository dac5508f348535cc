package ingest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/format"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/scan"
	"dmh/internal/ingest/sheet"
)

// linker ties the entries of a sheet to the files and columns that they name.
type linker struct {
	Options

	words  *sheet.Words
	report *problem.Report

	files    scan.Files
	byHeader map[string][]*parsed.Column

	isTaken       map[experiment.ArrayID]bool
	linkedFiles   map[*parsed.Table]sheet.Entry
	linkedColumns map[*parsed.Column]problem.Position
	channelIn     map[string]experiment.Field // one that each column of metadata has named

	directions directions
	isCy5Used  bool
}

func link(tables []*parsed.Table, s sheet.Sheet, options Options, words *sheet.Words, report *problem.Report) *linker {
	l := newLinker(tables, options, words, report)
	hasArrayFiles := slices.ContainsFunc(tables, func(t *parsed.Table) bool { return t.Scan != nil || isSampleFile(t) })
	for _, e := range s.Entries {
		if e.Cy5File.Name != "" {
			e.File = e.Cy5File // The array goes by either of its files.
		}
		id := experiment.ArrayID{Sample: e.Sample.Name, Array: e.Array}
		if len(e.Columns) > 0 {
			id = l.linkColumns(e)
		} else if e.File.Name != "" && hasArrayFiles {
			id = l.linkFile(e)
		}
		l.directions.add(id, e, report)
	}

	for _, t := range tables {
		_, isLinked := l.linkedFiles[t]
		if t.Scan == nil || isLinked {
			continue
		}
		if l.Cy5 == "" {
			report.Add(problem.In(t.File).Problem("nothing says what this scan's dyes carried; " +
				"list it in a sample sheet with the columns file, sample, cy5 and cy3, or state cy5"))
			continue
		}
		l.isCy5Used = true
		setDyes(t, l.newArray(s.Spelling(t.Scan.Name), ""), l.Cy5)
	}
	return l
}

// isSampleFile holds for a file with the ratios of one sample, which it does not name.
func isSampleFile(t *parsed.Table) bool {
	return t.Format == format.GEOSampleName
}

func newLinker(tables []*parsed.Table, options Options, words *sheet.Words, report *problem.Report) *linker {
	l := &linker{
		Options: options, words: words, report: report,
		files:         scan.IndexFiles(tables),
		byHeader:      map[string][]*parsed.Column{},
		isTaken:       map[experiment.ArrayID]bool{},
		linkedFiles:   map[*parsed.Table]sheet.Entry{},
		linkedColumns: map[*parsed.Column]problem.Position{},
		channelIn:     map[string]experiment.Field{},
		directions:    directions{},
	}
	for _, t := range tables {
		if t.Scan != nil || t.Long != nil {
			continue
		}
		for _, column := range t.Data {
			key := strings.ToLower(column.At.Header)
			l.byHeader[key] = append(l.byHeader[key], column)
		}
	}
	if options.Base != nil {
		for _, id := range options.Base.ArrayIDs() {
			l.isTaken[id] = true
		}
	}
	return l
}

// newArray numbers an array after its sample's others, unless the sheet names it.
func (l *linker) newArray(sample, array string) experiment.ArrayID {
	id := experiment.ArrayID{Sample: sample, Array: array}
	if array == "" {
		id.Array = onlyArray
		for n := 2; l.isTaken[id]; n++ {
			id.Array = strconv.Itoa(n)
		}
	}
	l.isTaken[id] = true
	return id
}

// isInBase lets one sheet serve every batch: a row for something that is not in this upload
// may be for an array that the extended experiment has.
func (l *linker) isInBase(e sheet.Entry, what string) bool {
	if l.Base == nil || !slices.ContainsFunc(l.Base.Samples, func(s experiment.Sample) bool { return s.Name == e.Sample.Name }) {
		return false
	}
	l.report.Warn("%s, line %d: %s is not in this upload, and is taken for an array that sample %s already has",
		e.At.File, e.At.Line, what, e.Sample.Name)
	return true
}

// linkFile returns the array that it made of an entry's file, if any.
func (l *linker) linkFile(e sheet.Entry) experiment.ArrayID {
	if len(l.files.Named(e.File.Name)) == 0 && l.isInBase(e, e.File.Name) {
		return experiment.ArrayID{}
	}
	t := l.files.Only(e.File, l.report)
	if t == nil || t.Scan == nil && !isSampleFile(t) || !l.claimFile(t, e) {
		return experiment.ArrayID{}
	}
	id := l.newArray(e.Sample.Name, e.Array)
	if t.Scan != nil {
		l.linkScan(t, id, e)
		return id
	}
	for _, column := range t.Data {
		if column.Field == experiment.LogRatio {
			column.ID = id
		}
	}
	return id
}

// claimFile reports whether the entry is the first to name a file. An array of two files may
// have a row for each, if they agree.
func (l *linker) claimFile(t *parsed.Table, e sheet.Entry) bool {
	earlier, isTaken := l.linkedFiles[t]
	if !isTaken {
		l.linkedFiles[t] = e
		return true
	}
	isOtherHalf := t.Scan != nil && t.Scan.Files != nil && earlier.File.Name != e.File.Name
	if !isOtherHalf {
		l.report.Add(e.File.At.Problem("%s is already used on line %d", problem.Quote(e.File.Name), earlier.At.Line))
	} else if earlier.Sample.Name != e.Sample.Name || earlier.InCy5 != e.InCy5 {
		l.report.Add(e.File.At.Problem("%s and %s, on line %d, are the two dyes of one array; give them the same sample and the same cy5",
			problem.Quote(e.File.Name), problem.Quote(earlier.File.Name), earlier.At.Line))
	}
	return false
}

func (l *linker) linkScan(t *parsed.Table, id experiment.ArrayID, e sheet.Entry) {
	switch {
	case e.InCy5 == "" && l.Cy5 == "":
		l.report.Add(e.File.At.Problem("nothing says what this scan's dyes carried; fill in the columns cy5 and cy3, or state cy5"))
		return
	case e.InCy5 == "":
		l.isCy5Used = true
		l.checkUnreadDyes(e)
	case l.Cy5 != "" && l.Cy5 != e.InCy5:
		l.report.Warn("cy5 is stated as %s, but %s says %s for %s, and the sheet is followed", l.Cy5, e.At.File, e.InCy5, t.File)
	}
	setDyes(t, id, cmp.Or(e.InCy5, l.Cy5))
}

// checkUnreadDyes refuses to give every scan the same dyes while the sheet seems to
// record dye swaps, under a header that is not known.
func (l *linker) checkUnreadDyes(e sheet.Entry) {
	for _, header := range slices.Sorted(maps.Keys(e.Sample.Metadata)) {
		channel := l.words.Channel(e.Sample.Metadata[header])
		l.channelIn[header] = cmp.Or(l.channelIn[header], channel)
		if channel != "" && channel != l.channelIn[header] {
			l.report.Add(e.File.At.Problem("cy5 is stated for every scan, but the column %s seems to record dye swaps; "+
				"if it does, name it cy5 or cy3, and otherwise remove it", problem.Quote(header)))
		}
	}
}

// setDyes gives a scan's columns their array and their fields.
func setDyes(t *parsed.Table, id experiment.ArrayID, inCy5 experiment.Field) {
	t.Scan.InCy5 = inCy5
	inCy3 := sheet.Partner(inCy5)
	for _, column := range t.Data {
		column.ID = id
		switch column.Field {
		case parsed.Cy5:
			column.Field = inCy5
		case parsed.Cy3:
			column.Field = inCy3
		case parsed.Cy5.Background():
			column.Field = inCy5.Background()
		case parsed.Cy3.Background():
			column.Field = inCy3.Background()
		}
	}
}

// linkColumns returns the array that it made of an entry's columns, if any.
func (l *linker) linkColumns(e sheet.Entry) experiment.ArrayID {
	var id experiment.ArrayID
	for i, field := range slices.Sorted(maps.Keys(e.Columns)) {
		named := e.Columns[field]
		found := l.columnsNamed(named.Name, e.File.Name)
		if len(found) == 0 && i == 0 && l.isInBase(e, named.Name) {
			return id
		}
		if !l.claimColumn(found, named) {
			continue
		}
		if id.Sample == "" {
			id = l.newArray(e.Sample.Name, e.Array)
		}
		found[0].ID = id
		found[0].Field = field
	}
	return id
}

// claimColumn reports whether a cell names just one column, which no other cell has.
func (l *linker) claimColumn(found []*parsed.Column, named sheet.Ref) bool {
	name := problem.Quote(named.Name)
	if len(found) == 0 {
		l.report.Add(named.At.Problem("the data has no column %s", name))
		return false
	}
	if len(found) > 1 {
		l.report.Add(named.At.Problem("%s could be column %d of %s or column %d of %s; rename one of them, or add a column named file to the sheet",
			name, found[0].At.Column, found[0].At.File, found[1].At.Column, found[1].At.File))
		return false
	}
	earlier, isTaken := l.linkedColumns[found[0]]
	if isTaken {
		l.report.Add(named.At.Problem("%s is already used on line %d", name, earlier.Line))
		return false
	}
	l.linkedColumns[found[0]] = named.At
	return true
}

// columnsNamed looks in any letter case, in one file if that is named.
func (l *linker) columnsNamed(header, file string) []*parsed.Column {
	found := l.byHeader[strings.ToLower(header)]
	files := l.files.Named(file)
	if file == "" || len(files) == 0 && l.Base == nil {
		return found
	}
	return slices.DeleteFunc(slices.Clone(found), func(c *parsed.Column) bool {
		return !slices.ContainsFunc(files, func(t *parsed.Table) bool { return t.File == c.At.File })
	})
}
