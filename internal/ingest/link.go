package ingest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/experiment"
)

// fileStem returns a file's name without its folders and its usual extensions.
func fileStem(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	for slices.Contains([]string{".gz", ".gpr", ".txt", ".tsv", ".csv", ".xlsx"}, strings.ToLower(path.Ext(name))) && path.Ext(name) != name {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// linker ties the entries of a sheet to the files and columns that they name.
type linker struct {
	*assembly

	tables   []*dataTable
	byStem   map[string][]*dataTable
	byHeader map[string][]*dataColumn
	taken    map[experiment.ArrayID]bool
	linkedAt map[any]Position            // of each scan and column
	unread   map[string]experiment.Field // a channel that each column of metadata has named
}

func (a *assembly) link(tables []*dataTable, s *sheet) {
	l := linker{
		assembly: a, tables: tables, byStem: map[string][]*dataTable{}, byHeader: map[string][]*dataColumn{},
		taken: map[experiment.ArrayID]bool{}, linkedAt: map[any]Position{}, unread: map[string]experiment.Field{},
	}
	for _, t := range tables {
		stem := strings.ToLower(fileStem(t.file))
		l.byStem[stem] = append(l.byStem[stem], t)
		for _, c := range t.data {
			if t.format == Wide || t.format == GEO {
				l.byHeader[strings.ToLower(c.at.Header)] = append(l.byHeader[strings.ToLower(c.at.Header)], c)
			}
		}
	}
	if a.Base != nil {
		for _, id := range a.Base.ArrayIDs() {
			l.taken[id] = true
		}
	}
	hasScans := slices.ContainsFunc(tables, (*dataTable).isScan)
	for _, e := range cmp.Or(s, &sheet{}).entries {
		if len(e.columns) > 0 {
			l.linkColumns(e)
		} else if e.file != "" && hasScans {
			l.linkScan(e)
		}
	}

	for _, t := range tables {
		if _, linked := l.linkedAt[t]; linked || !t.isScan() {
			continue
		}
		if a.Cy5 == "" {
			a.add(Position{File: t.file}.problem("nothing says what this scan's dyes carried; list it in a sample sheet with the columns file, sample, cy5 and cy3, or state cy5"))
			continue
		}
		t.setDyes(l.newArray(entry{sample: experiment.Sample{Name: s.spelling(fileStem(t.file))}}), a.Cy5)
	}
}

// newArray numbers an array after its sample's others, unless the sheet names it.
func (l linker) newArray(e entry) experiment.ArrayID {
	id := experiment.ArrayID{Sample: e.sample.Name, Array: e.array}
	for n := 1; e.array == "" && (n == 1 || l.taken[id]); n++ {
		id.Array = strconv.Itoa(n)
	}
	l.taken[id] = true
	return id
}

// filesNamed prefers files whose whole path matches, and else goes by their stems.
func (l linker) filesNamed(name string) []*dataTable {
	found := l.byStem[strings.ToLower(fileStem(name))]
	exact := slices.DeleteFunc(slices.Clone(found), func(t *dataTable) bool {
		return !strings.HasSuffix("/"+t.file, "/"+strings.ReplaceAll(name, `\`, "/"))
	})
	if len(exact) > 0 {
		return exact
	}
	return found
}

// isEarlier lets one sheet serve every batch: a row for something that is not in
// this upload may be for an array that the extended experiment has.
func (l linker) isEarlier(e entry, what string) bool {
	if l.Base == nil || !slices.Contains(experiment.Names(l.Base.Samples), e.sample.Name) {
		return false
	}
	l.warn("%s, line %d: %s is not in this upload, and is taken for an array that sample %s already has", e.at.File, e.at.Line, what, e.sample.Name)
	return true
}

func (l linker) claim(what any, name string, at Position) bool {
	earlier, taken := l.linkedAt[what]
	if taken {
		l.add(at.problem("%s is already used on line %d", excerpt(name), earlier.Line))
	}
	l.linkedAt[what] = at
	return !taken
}

func (l linker) linkScan(e entry) {
	switch found := l.filesNamed(e.file); {
	case len(found) == 0 && l.isEarlier(e, e.file):
	case len(found) == 0:
		files := make([]string, len(l.tables))
		for i, t := range l.tables {
			files[i] = t.file
		}
		l.add(e.fileAt.problem("the upload has no file %s; its files are %s", excerpt(e.file), list(files)))
	case len(found) > 1:
		l.add(e.fileAt.problem("%s could be %s or %s; rename one of them, or give its folder", excerpt(e.file), found[0].file, found[1].file))
	case !found[0].isScan() || !l.claim(found[0], e.file, e.fileAt):
	case cmp.Or(e.cy5, l.Cy5) == "":
		l.add(e.fileAt.problem("nothing says what this scan's dyes carried; fill in the columns cy5 and cy3"))
	default:
		if e.cy5 == "" {
			l.checkUnreadDyes(e)
		}
		found[0].setDyes(l.newArray(e), cmp.Or(e.cy5, l.Cy5))
	}
}

// checkUnreadDyes refuses to give every scan the same dyes while the sheet seems to
// record dye swaps, under a header that is not known.
func (l linker) checkUnreadDyes(e entry) {
	for _, header := range slices.Sorted(maps.Keys(e.sample.Metadata)) {
		channel := l.channelOf(e.sample.Metadata[header])
		if l.unread[header] = cmp.Or(l.unread[header], channel); channel != "" && channel != l.unread[header] {
			l.add(e.fileAt.problem("cy5 is stated for every scan, but the column %s seems to record dye swaps; if it does, name it cy5 or cy3, and otherwise remove it", excerpt(header)))
		}
	}
}

func (l linker) linkColumns(e entry) {
	var id experiment.ArrayID
	for i, field := range slices.Sorted(maps.Keys(e.columns)) {
		named := e.columns[field]
		switch found := l.columnsNamed(named.name, e.file); {
		case len(found) == 0 && i == 0 && l.isEarlier(e, named.name):
			return
		case len(found) == 0:
			l.add(named.at.problem("the data has no column %s", excerpt(named.name)))
		case len(found) > 1:
			l.add(named.at.problem("%s could be column %d of %s or column %d of %s; rename one of them, or add a column named file to the sheet",
				excerpt(named.name), found[0].at.Column, found[0].at.File, found[1].at.Column, found[1].at.File))
		case l.claim(found[0], named.name, named.at):
			if id.Sample == "" {
				id = l.newArray(e)
			}
			found[0].id, found[0].field = id, field
		}
	}
}

// columnsNamed looks in any letter case, in one file if that is named.
func (l linker) columnsNamed(header, file string) []*dataColumn {
	found := l.byHeader[strings.ToLower(header)]
	if files := l.filesNamed(file); file != "" && (len(files) > 0 || l.Base != nil) {
		found = slices.DeleteFunc(slices.Clone(found), func(c *dataColumn) bool {
			return !slices.ContainsFunc(files, func(t *dataTable) bool { return t.file == c.at.File })
		})
	}
	return found
}
