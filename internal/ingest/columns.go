package ingest

import (
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/sheet"
)

// onlyArray names the array of a sample that has one.
const onlyArray = "1"

// chooseColumns keeps those columns of the wide tables that hold data, once the sheet has
// named its own, and returns the tables that have any.
func chooseColumns(tables []*parsed.Table, s sheet.Sheet, report *problem.Report) []*parsed.Table {
	isMapped := map[string]bool{} // the files in which the sheet names columns
	for _, t := range tables {
		if slices.ContainsFunc(t.Data, hasArray) {
			isMapped[t.File] = true
		}
	}

	var chosen []*parsed.Table
	for _, t := range tables {
		if t.Scan == nil && t.Long == nil && t.Faults == nil {
			chooseColumnsOf(t, isMapped[t.File], s, report)
		}
		switch {
		case len(t.Data) > 0 || t.Faults != nil:
			chosen = append(chosen, t)
		case !isMapped[t.File]: // Otherwise it is a sample of a SOFT file that the sheet leaves out.
			report.Add(t.Probes().At.Row().Problem("the table has no data columns; " +
				"name them <sample>.<array>.digested and <sample>.<array>.undigested, or list them in the sample sheet"))
		}
	}
	return chosen
}

func hasArray(c *parsed.Column) bool {
	return c.ID != experiment.ArrayID{}
}

// chooseColumnsOf takes any column of numbers for a sample's log ratios, unless the table, its
// format or the sheet says which columns are data.
func chooseColumnsOf(t *parsed.Table, isMapped bool, s sheet.Sheet, report *problem.Report) {
	hasChannels := slices.ContainsFunc(t.Data, func(c *parsed.Column) bool {
		return header.KindOf(c.Field) != "" && c.Field != experiment.LogRatio
	})
	isOneSample := t.GEO != nil && t.GEO.IsOneSample

	var kept []*parsed.Column
	for _, c := range t.Data {
		if !hasChannels && !isMapped && !isOneSample && mayBeRatios(c, s) {
			c.Stem = c.At.Header
			c.Field = experiment.LogRatio
			c.IsBare = true
		}
		isUnused := c.Field == "" || c.Field == experiment.LogRatio && hasChannels || isOneSample && isMapped && !hasArray(c)
		if isUnused {
			warnUnused(c, isOneSample, report)
			continue
		}
		if !hasArray(c) {
			c.ID = splitStem(c.Stem, s)
		}
		kept = append(kept, c)
	}
	t.Data = kept
}

func warnUnused(c *parsed.Column, isOneSample bool, report *problem.Report) {
	isSubmitters := isOneSample && c.Field == "" // GEO gives only VALUE a meaning.
	isRowNames := c.At.Header == "" && (c.At.Column == 1 || c.IsBlank())
	if !isSubmitters && !isRowNames {
		report.WarnIgnored(c.At)
	}
}

func mayBeRatios(c *parsed.Column, s sheet.Sheet) bool {
	name := c.At.Header
	// A column named block is here only if it holds no print tips.
	isAnnotation := header.IsAnnotation(header.Key(name)) && header.Key(name) != experiment.ColumnBlock
	if c.Field != "" || name == "" || isAnnotation {
		return false
	}
	isSample := s.Find(name) != "" || !header.IsDerived(name)
	return isSample && (c.HasNumbers() || c.IsBlank())
}

// splitStem reads <sample>.<array>, or <sample> for a single array. Either name may hold dots,
// so the sheet's longest match decides where it can; otherwise an array's name is a whole number.
func splitStem(stem string, s sheet.Sheet) experiment.ArrayID {
	if s.Find(stem) != "" {
		return experiment.ArrayID{Sample: s.Find(stem), Array: onlyArray}
	}
	const mostDots = 10 // in an array's name
	end := len(stem)
	for range mostDots {
		end = strings.LastIndexByte(stem[:end], '.')
		if end < 0 {
			break
		}
		id := cutStem(stem, end)
		if id.Array != "" && s.Find(id.Sample) != "" {
			return experiment.ArrayID{Sample: s.Find(id.Sample), Array: id.Array}
		}
	}

	dot := strings.LastIndexByte(stem, '.')
	if dot > 0 && delimited.IsWhole(cutStem(stem, dot).Array) {
		return cutStem(stem, dot)
	}
	return experiment.ArrayID{Sample: stem, Array: onlyArray}
}

func cutStem(stem string, dot int) experiment.ArrayID {
	return experiment.ArrayID{Sample: strings.TrimSpace(stem[:dot]), Array: strings.TrimSpace(stem[dot+1:])}
}

// checkPastedOnce refuses a table whose second half is its first again. The rows would
// pass for replicate spots, and double the evidence.
func checkPastedOnce(t *parsed.Table, report *problem.Report) {
	names := t.Probes().Texts()
	half := len(names) / 2
	if half <= 1 || names[0] == names[half-1] || !slices.Equal(names[:half], names[half:]) {
		return
	}
	differs := func(c *parsed.Column) bool { return !parsed.SameNumbers(c.Values[:half], c.Values[half:]) }
	if !slices.ContainsFunc(t.Data, differs) {
		report.Add(problem.In(t.File).Problem("the first %d rows come again with the same values, as if they were pasted twice; remove the copy", half))
	}
}
