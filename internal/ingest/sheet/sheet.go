// Package sheet reads sample sheets: dmh's own, limma's targets, MAGE-TAB SDRFs and
// NimbleGen's sample keys.
package sheet

import (
	"cmp"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/problem"
)

// Sheet is what a sample sheet says. The zero sheet says nothing.
type Sheet struct {
	File    string
	Entries []Entry

	names  map[string]bool
	byFold map[string]string // keyed in lower case; "" where two names differ only in case
}

// Entry describes a sample, and perhaps where one of its arrays is.
type Entry struct {
	At        problem.Position
	Sample    experiment.Sample
	Array     string // its name, if the sheet gives one
	Direction Direction

	File             Ref                      // that holds the array
	Cy5File, Cy3File Ref                      // that hold one dye each
	InCy5            experiment.Field         // the channel, on a scan
	Columns          map[experiment.Field]Ref // of a table
}

// Ref is a cell that names something elsewhere in the upload.
type Ref struct {
	Name string
	At   problem.Position
}

// Setting is what the meaning of a sheet depends on.
type Setting struct {
	Words *Words

	// Cy5 is the channel that the caller has stated for that dye, or "".
	Cy5 experiment.Field

	HasScans       bool
	HasOneDyeScans bool
	HasSampleFiles bool // each with the ratios of one sample

	// ClassColumn is the column that the caller has named for the class, or "".
	ClassColumn string
}

// Interpret says what the sheet means.
func (t *Text) Interpret(setting Setting, report *problem.Report) Sheet {
	s := Sheet{File: t.File, names: map[string]bool{}, byFold: map[string]string{}}
	switch {
	case isSDRF(t.Heading):
		s.Entries = sdrf{Text: t, Setting: setting, report: report}.entries()
	case isSampleKey(t.Heading) && setting.HasOneDyeScans:
		s.Entries = sdrf{Text: t.asSDRF(), Setting: setting, report: report, takesStatedCy5: !t.swapsDyes()}.entries()
	case isSampleKey(t.Heading) && !t.HasAny(header.SampleKeys...):
		report.Add(problem.In(t.File).Problem("this is a NimbleGen sample key, and the upload has no pair or xys files"))
	default:
		s.Entries = newPlain(t, setting, report).entries()
	}
	for _, e := range s.Entries {
		s.addName(e.Sample.Name)
	}
	return s
}

func (s Sheet) addName(name string) {
	s.names[name] = true
	folded := strings.ToLower(name)
	earlier, isTaken := s.byFold[folded]
	if isTaken && earlier != name {
		s.byFold[folded] = ""
	} else {
		s.byFold[folded] = name
	}
}

// Find returns the sheet's spelling of a sample's name, or "" if it lacks the sample.
func (s Sheet) Find(name string) string {
	if s.names[name] {
		return name
	}
	return s.byFold[strings.ToLower(name)]
}

// Spelling is Find for a name that stands either way.
func (s Sheet) Spelling(name string) string {
	return cmp.Or(s.Find(name), name)
}
