package scan

import (
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/sheet"
)

// Pair joins the scans that hold one dye each, as the sheet lists them or else by their
// names, and returns the tables that remain. The scans must have been aligned.
func Pair(tables []*parsed.Table, entries []sheet.Entry, report *problem.Report) []*parsed.Table {
	halves := slices.DeleteFunc(slices.Clone(tables), func(t *parsed.Table) bool { return t.Scan == nil || !t.Scan.IsOneDye })
	p := pairing{files: IndexFiles(halves), partnerOf: map[*parsed.Table]*parsed.Table{}, report: report}
	for _, e := range entries {
		// A row without files in this upload may be for an array of the extended experiment.
		if len(p.files.Named(e.Cy5File.Name))+len(p.files.Named(e.Cy3File.Name)) > 0 {
			p.pairListed(e)
		}
	}
	if len(report.List) == 0 {
		p.pairByName(halves)
	}

	var remaining []*parsed.Table
	for _, t := range tables {
		partner := p.partnerOf[t]
		switch {
		case partner == nil:
			remaining = append(remaining, t)
		case partner.Scan.IsOneDye: // The earlier of the two takes in the later.
			join(t, partner)
			remaining = append(remaining, t)
		}
	}
	return remaining
}

type pairing struct {
	files     Files
	partnerOf map[*parsed.Table]*parsed.Table
	report    *problem.Report
}

func (p pairing) pair(a, b *parsed.Table) {
	p.partnerOf[a] = b
	p.partnerOf[b] = a
}

func (p pairing) pairListed(e sheet.Entry) {
	red := p.claim(e.Cy5File, parsed.Cy5)
	green := p.claim(e.Cy3File, parsed.Cy3)
	switch {
	case red == nil || green == nil:
	case red == green:
		p.report.Add(e.Cy3File.At.Problem("%s cannot hold both dyes", problem.Quote(e.Cy3File.Name)))
	default:
		p.pair(red, green)
	}
}

// claim gives a file the dye that the sheet lists it under.
func (p pairing) claim(file sheet.Ref, dye experiment.Field) *parsed.Table {
	t := p.files.Only(file, p.report)
	if t == nil {
		return nil
	}
	if p.partnerOf[t] != nil {
		p.report.Add(file.At.Problem("%s is already used for another array", problem.Quote(file.Name)))
		return nil
	}
	if t.Scan.Dye != "" && t.Scan.Dye != dye {
		p.report.Warn("%s seems to hold %s, but is read as %s, as the sheet says on line %d", t.File, t.Scan.Dye, dye, file.At.Line)
	}
	t.Scan.Dye = dye
	return t
}

func (p pairing) pairByName(halves []*parsed.Table) {
	const remedy = "list each array's two files in a sample sheet, as FileNameCy3 and FileNameCy5"
	single := slices.DeleteFunc(slices.Clone(halves), func(t *parsed.Table) bool { return p.partnerOf[t] != nil })
	byName := map[string][]*parsed.Table{}
	for _, t := range single {
		name := strings.ToLower(t.Scan.Name)
		byName[name] = append(byName[name], t)
	}
	for _, t := range single {
		namesakes := byName[strings.ToLower(t.Scan.Name)]
		at := problem.In(t.File)
		switch {
		case t.Scan.Dye == "":
			p.report.Add(at.Problem("the file holds one dye, and its name and content do not say which, or disagree; %s", remedy))
		case len(namesakes) == 1:
			p.report.Add(at.Problem("the file holds only one colour (%s), and a methylation ratio needs two; send the other one too, or %s",
				t.Scan.Dye, remedy))
		case len(namesakes) > 2 || namesakes[0].Scan.Dye == namesakes[1].Scan.Dye:
			p.report.Add(at.Problem("array %s has several files for one dye; %s", t.Scan.Name, remedy))
		case namesakes[0].Scan.Dye != "" && namesakes[1].Scan.Dye != "":
			p.pair(namesakes[0], namesakes[1])
		}
	}
}

// join makes a whole array of a half.
func join(t, other *parsed.Table) {
	t.Data[0].Field = t.Scan.Dye
	other.Data[0].Field = other.Scan.Dye
	t.Data = append(t.Data, other.Data...)
	t.Scan.IsOneDye = false
	t.Scan.Files = []string{t.File, other.File}
}
