package scan

import (
	"slices"
	"strings"

	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/sheet"
	"dmh/internal/ingest/unpack"
)

// Files finds tables by the names that a sheet has for their files.
type Files struct {
	tables []*parsed.Table
	byStem map[string][]*parsed.Table
}

// IndexFiles indexes tables. An array of two files goes by either of them, and by its own name.
func IndexFiles(tables []*parsed.Table) Files {
	f := Files{tables: tables, byStem: map[string][]*parsed.Table{}}
	for _, t := range tables {
		var stems []string
		for _, name := range namesOf(t) {
			stems = append(stems, stemKey(name))
		}
		slices.Sort(stems)
		for _, stem := range slices.Compact(stems) {
			f.byStem[stem] = append(f.byStem[stem], t)
		}
	}
	return f
}

func namesOf(t *parsed.Table) []string {
	if t.Scan == nil || t.Scan.Files == nil {
		return []string{t.File}
	}
	return append([]string{t.Scan.Name}, t.Scan.Files...)
}

func stemKey(name string) string {
	return strings.ToLower(unpack.Stem(name))
}

// Named prefers files whose whole path matches, and else goes by their stems.
func (f Files) Named(name string) []*parsed.Table {
	found := f.byStem[stemKey(name)]
	path := "/" + strings.ReplaceAll(name, `\`, "/")
	isExact := func(file string) bool { return strings.HasSuffix("/"+file, path) }
	exact := slices.DeleteFunc(slices.Clone(found), func(t *parsed.Table) bool { return !slices.ContainsFunc(namesOf(t), isExact) })
	if len(exact) > 0 {
		return exact
	}
	return found
}

// Only returns the table that a sheet's cell names, or reports why there is not just one.
func (f Files) Only(file sheet.Ref, report *problem.Report) *parsed.Table {
	found := f.Named(file.Name)
	switch len(found) {
	case 1:
		return found[0]
	case 0:
		var names []string
		for _, t := range f.tables {
			names = append(names, t.File)
		}
		report.Add(file.At.Problem("the upload has no file %s; its files are %s", problem.Quote(file.Name), problem.Names(slices.Compact(names))))
	default:
		report.Add(file.At.Problem("%s could be %s or %s; rename one of them, or give its folder", problem.Quote(file.Name), found[0].File, found[1].File))
	}
	return nil
}
