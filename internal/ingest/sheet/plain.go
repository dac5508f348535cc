package sheet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/unpack"
)

// The headers of a sheet's own columns.
const (
	cy5FileKey = "filenamecy5"
	cy3FileKey = "filenamecy3"
)

var (
	fileKeys = []string{"file", "filename", "filenames"}

	// A targets file, which lists files, may have these for the sample and the class.
	nameKeys  = []string{"name"}
	groupKeys = []string{"group", "condition"}

	targetsKeys = slices.Concat([]string{"cy5", "cy3", "class", "direction"}, groupKeys)
)

// plain reads dmh's own sheets, and limma's targets.
type plain struct {
	*Text
	Setting

	report *problem.Report

	// These are the places of the sheet's own columns, or −1. Any other is metadata.
	sample, class, externalID, array, direction int
	file, cy5File, cy3File, cy5, cy3            int
	fields                                      map[experiment.Field]int

	group int // stands in for the class, and is metadata too

	overruledWords []string // of the dye columns, where the group gives another class
}

func newPlain(t *Text, setting Setting, report *problem.Report) *plain {
	p := &plain{
		Text: t, Setting: setting, report: report,
		sample: t.Column(header.SampleKeys...), class: t.Column("class"), externalID: t.Column("externalid"),
		array: t.Column("array"), file: t.Column(fileKeys...),
		direction: -1, cy5File: -1, cy3File: -1, cy5: -1, cy3: -1, group: -1,
	}
	p.findFieldColumns()
	p.findDirection()
	if setting.HasScans {
		p.cy5 = t.Column("cy5")
		p.cy3 = t.Column("cy3")
	}
	if setting.HasOneDyeScans && t.HasAll(cy5FileKey, cy3FileKey) {
		p.cy5File = t.Column(cy5FileKey)
		p.cy3File = t.Column(cy3FileKey)
	}
	if setting.HasOneDyeScans && p.file < 0 {
		p.file = t.Column("chipid")
	}
	if !setting.HasScans && !setting.HasSampleFiles && len(p.fields) == 0 && p.sample >= 0 {
		p.file = -1
	}
	if p.file >= 0 || p.cy5File >= 0 {
		p.findLabsOwnColumns()
	}
	return p
}

// findFieldColumns takes a column named reference for metadata, unless its partner is there too.
func (p *plain) findFieldColumns() {
	p.fields = map[experiment.Field]int{}
	for _, kind := range header.Kinds {
		lacks := func(field experiment.Field) bool { return !p.HasAny(header.Key(string(field))) }
		if slices.ContainsFunc(kind.Channels(), lacks) {
			continue
		}
		for _, field := range header.Fields(kind) {
			if !lacks(field) {
				p.fields[field] = p.Column(header.Key(string(field)))
			}
		}
	}
}

// findDirection takes a column of that name for metadata, unless it gives the direction of some ratios.
func (p *plain) findDirection() {
	column := p.Column("direction")
	if slices.ContainsFunc(p.rows, func(r row) bool { return p.Words.direction(r.cell(column)) != "" }) {
		p.direction = column
	} else if column >= 0 {
		p.report.Warn("%s: the column %s is only kept as metadata; to turn ratios round, write test/reference or reference/test in it",
			p.File, p.Cells[column])
	}
}

func (p *plain) findLabsOwnColumns() {
	if p.sample < 0 && p.HasAny(nameKeys...) {
		p.sample = p.Column(nameKeys...)
		p.report.Warn("%s: no column is named sample, so %s is taken for it", p.File, p.Cells[p.sample])
	}
	if p.class < 0 && p.ClassColumn == "" && p.HasAny(groupKeys...) {
		p.group = p.Column(groupKeys...)
		p.report.Warn("%s: no column is named class, so %s is taken for it", p.File, p.Cells[p.group])
	}
}

// placesArrays reports whether the rows say where arrays are, and not only what they hold.
func (p *plain) placesArrays() bool {
	return p.file >= 0 || p.cy5File >= 0 || len(p.fields) > 0
}

func (p *plain) isMetadata(column int) bool {
	if column == p.array {
		return !p.placesArrays() && p.direction < 0
	}
	own := []int{p.sample, p.class, p.externalID, p.direction, p.file, p.cy5File, p.cy3File, p.cy5, p.cy3}
	return p.Cells[column] != "" && !slices.Contains(slices.AppendSeq(own, maps.Values(p.fields)), column)
}

func (p *plain) entries() []Entry {
	p.checkHeaders()
	metadataKeys := map[int]string{}
	for column, name := range p.Cells {
		if p.isMetadata(column) {
			metadataKeys[column] = metadataKey(name)
		}
	}

	var entries []Entry
	lineOf := map[string]int{}
	for _, r := range p.rows {
		e := p.entry(r)
		for column, key := range metadataKeys {
			if r.cell(column) != "" {
				e.Sample.Metadata[key] = experiment.Unescape(r.cell(column))
			}
		}
		earlier, isRepeated := lineOf[e.Sample.Name]
		if isRepeated && p.array < 0 && !p.placesArrays() {
			p.report.Add(e.At.Problem("sample %s is already on line %d", problem.Quote(e.Sample.Name), earlier))
		}
		lineOf[e.Sample.Name] = r.line
		entries = append(entries, e)
	}
	p.warnOfUnusedDyes()
	p.warnOfOverruledWords()
	return entries
}

func metadataKey(name string) string {
	key, isPrefixed := strings.CutPrefix(name, experiment.MetadataPrefix)
	if !isPrefixed {
		return name
	}
	return experiment.Unescape(key)
}

func (p *plain) checkHeaders() {
	seen := map[string]bool{}
	for column, name := range p.Cells {
		if !strings.HasPrefix(name, experiment.MetadataPrefix) {
			name = strings.ToLower(name)
		}
		if seen[name] && p.Keys[column] != "" {
			p.report.Add(p.at(p.headerLine, column).Problem("the sheet has two columns of this name"))
		}
		seen[name] = true
	}
}

// warnOfUnusedDyes is for a sheet that records dye swaps, where no scan is there to swap.
func (p *plain) warnOfUnusedDyes() {
	column := p.Column("cy5", "cy3")
	if !p.HasScans && slices.ContainsFunc(p.rows, func(r row) bool { return p.Words.Channel(r.cell(column)) != "" }) {
		p.report.Warn("%s: the column %s is only kept as metadata, as this upload has no scans; "+
			"to turn a sample's ratios round, use a column named direction", p.File, p.Cells[column])
	}
}

func (p *plain) ref(r row, column int) Ref {
	return Ref{Name: r.cell(column), At: p.at(r.line, column)}
}

func (p *plain) entry(r row) Entry {
	e := Entry{
		At:      p.at(r.line, max(p.file, p.cy5File)),
		Array:   r.cell(p.array),
		File:    p.ref(r, p.file),
		Cy5File: p.ref(r, p.cy5File),
		Cy3File: p.ref(r, p.cy3File),
		Columns: map[experiment.Field]Ref{},
	}
	e.Sample = experiment.Sample{
		Name:       unpack.Stem(cmp.Or(e.File.Name, e.Cy5File.Name)),
		Class:      experiment.Unescape(r.cell(max(p.class, p.group))),
		ExternalID: experiment.Unescape(r.cell(p.externalID)),
		Metadata:   map[string]string{},
	}
	if p.sample >= 0 {
		e.At = p.at(r.line, p.sample)
		e.Sample.Name = r.cells[p.sample] // NA is a possible name.
	}
	if e.Sample.Name == "" {
		p.report.Add(e.At.Problem("the row names no sample"))
	}
	for field, column := range p.fields {
		if r.cell(column) != "" {
			e.Columns[field] = p.ref(r, column)
		}
	}
	p.readDirection(r, &e)
	p.readDyes(r, &e)
	p.checkNotExcluded(r)
	return e
}

func (p *plain) readDirection(r row, e *Entry) {
	cell := r.cell(p.direction)
	if isNothing(cell) {
		return
	}
	e.Direction = p.Words.direction(cell)
	if e.Direction == "" {
		p.report.Add(p.at(r.line, p.direction).Problem(
			"%s is none of test/reference, reference/test, undigested/digested or digested/undigested", problem.Quote(cell)))
	}
}

func (p *plain) readDyes(r row, e *Entry) {
	red := r.cell(p.cy5)
	green := r.cell(p.cy3)
	if red == "" && green == "" {
		return
	}
	if !p.placesArrays() {
		e.File = Ref{Name: e.Sample.Name, At: e.At} // The scan must be named after its sample.
	}
	e.InCy5 = p.Words.inCy5(p.at(r.line, max(p.cy5, p.cy3)), []string{red}, []string{green}, p.report)

	// limma's targets name the condition where others name the channel.
	word := green
	if isSampleChannel(e.InCy5) {
		word = red
	}
	if p.class >= 0 || p.HasAny(header.SampleKeys...) || p.Words.Channel(word) != "" {
		return
	}
	if p.group < 0 {
		e.Sample.Class = word
	} else if !strings.EqualFold(word, e.Sample.Class) {
		p.overruledWords = append(p.overruledWords, word)
	}
}

// warnOfOverruledWords is for dye columns that would have made classes of their own.
func (p *plain) warnOfOverruledWords() {
	slices.Sort(p.overruledWords)
	words := slices.Compact(p.overruledWords)
	if len(words) > 1 {
		p.report.Warn("%s: the classes come from the column %s, and not from the dyes' words %s; to use those, rename that column",
			p.File, p.Cells[p.group], problem.Names(words))
	}
}

func (p *plain) checkNotExcluded(r row) {
	for column, key := range p.Keys {
		if !slices.Contains(experiment.ExclusionKeys, key) {
			continue
		}
		isMarked, _ := delimited.ParseBool(r.cell(column))
		if isMarked {
			p.report.Add(p.at(r.line, column).Problem("a sheet cannot leave a sample out; remove this column, and give jobs the parameter exclude"))
		}
	}
}
