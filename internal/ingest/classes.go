package ingest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/problem"
)

// classColumn is the caller's name for the metadata that holds the class, or "".
type classColumn string

// matches lets the caller leave out what an SDRF puts around a name, and add or leave out GEO's first channel.
func (c classColumn) matches(key string) bool {
	wanted := header.Key(string(c))
	key = header.Key(key)
	spellings := []string{wanted, "characteristics" + wanted, "factorvalue" + wanted, strings.TrimSuffix(wanted, "ch1"), wanted + "ch1"}
	return key != "" && wanted != "" && slices.Contains(spellings, key)
}

// of returns a sample's value in the column, or "".
func (c classColumn) of(sample experiment.Sample) string {
	if c == "" {
		return ""
	}
	if value, isExact := sample.Metadata[string(c)]; isExact {
		return value
	}
	for _, key := range slices.Sorted(maps.Keys(sample.Metadata)) {
		if c.matches(key) {
			return sample.Metadata[key]
		}
	}
	return ""
}

// apply gives the samples their classes from the column.
func (c classColumn) apply(samples []experiment.Sample, hasSheetClasses bool, report *problem.Report) {
	if c == "" || c.matches("class") && hasSheetClasses {
		return
	}
	if !slices.ContainsFunc(samples, func(s experiment.Sample) bool { return c.of(s) != "" }) {
		columns := map[string]string{}
		for _, sample := range samples {
			maps.Copy(columns, sample.Metadata)
		}
		others := cmp.Or(problem.Names(slices.Sorted(maps.Keys(columns))), "none")
		report.Add(problem.Position{}.Problem("class_column is stated as %s, but no sample has a value in such a column; the columns to choose from are %s",
			problem.Quote(string(c)), others))
		return
	}

	var overruled []string
	for i := range samples {
		sample := &samples[i]
		class := c.of(*sample)
		if hasSheetClasses && sample.Class != "" && !strings.EqualFold(class, sample.Class) {
			overruled = append(overruled, sample.Name)
		}
		// A sample of the extended experiment may have got its class in another way.
		if class != "" || hasSheetClasses {
			sample.Class = class
		}
	}
	if overruled != nil {
		report.Warn("class_column is stated as %s, and is followed where the sheet gives another class: %s", c, problem.Names(overruled))
	}
}

// How the warnings about samples without a class start. Stored warnings are plain text, so
// this is how [CurrentWarnings] knows them, and these words must stay as the first release had them.
const (
	unlistedWarning  = "these samples are not in the sample sheet, and have no class"
	classlessWarning = "these samples have no class"
)

func (d describer) warnOfClassless() {
	var unlisted, classless []string
	hasMetadata := false
	for _, sample := range d.samples {
		switch {
		case !d.isDescribed[sample.Name]:
			unlisted = append(unlisted, sample.Name)
		case sample.Class == "":
			classless = append(classless, sample.Name)
			hasMetadata = hasMetadata || len(sample.Metadata) > 0
		}
	}
	if unlisted != nil {
		d.report.Warn("%s: %s", unlistedWarning, problem.Names(unlisted))
	}
	// A sheet of nothing but names is not meant to give classes.
	if classless != nil && (len(classless) < len(d.samples) || hasMetadata) {
		d.report.Warn("%s, which takes a column named class, or the one stated in class_column, with a value in each row and no merged cells: %s",
			classlessWarning, problem.Names(classless))
	}
}

// CurrentWarnings returns an upload's stored warnings as they hold now that its samples may have
// been given classes. One warning then names those that still have none.
func CurrentWarnings(stored []string, samples []experiment.Sample) []string {
	var classless []string
	for _, sample := range samples {
		if sample.Class == "" {
			classless = append(classless, sample.Name)
		}
	}
	names := problem.Names(classless)

	current := []string{}
	isNamed := classless == nil
	for _, warning := range stored {
		isOfClasses := strings.HasPrefix(warning, unlistedWarning) || strings.HasPrefix(warning, classlessWarning)
		switch {
		case !isOfClasses:
			current = append(current, warning)
		case isNamed:
		case strings.HasSuffix(warning, ": "+names):
			current = append(current, warning)
			isNamed = true
		default:
			current = append(current, classlessWarning+": "+names)
			isNamed = true
		}
	}
	return current
}
