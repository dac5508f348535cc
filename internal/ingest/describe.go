package ingest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// describe gives samples their classes and metadata: those that they had in the
// extended experiment, and then the sheet's.
func (a *assembly) describe(samples []experiment.Sample, s *sheet) {
	defer experiment.UnifyClasses(samples)
	byName := map[string]*experiment.Sample{}
	for i := range samples {
		byName[samples[i].Name] = &samples[i]
	}
	described := map[string]bool{}
	if a.Base != nil {
		for _, old := range a.Base.Samples {
			old.Arrays = byName[old.Name].Arrays
			*byName[old.Name], described[old.Name] = old, true
		}
	}
	if s == nil {
		return
	}

	merged := map[string]entry{}
	for _, e := range s.entries {
		name := e.sample.Name
		if byName[name] == nil {
			a.add(e.at.problem("the data has no sample %s; its samples are %s", excerpt(name), list(experiment.Names(samples))))
			continue
		}
		merged[name], described[name] = a.mergeEntries(merged[name], e), true
	}
	for name, e := range merged {
		sample := byName[name]
		sample.Class, sample.ExternalID = cmp.Or(e.sample.Class, sample.Class), cmp.Or(e.sample.ExternalID, sample.ExternalID)
		metadata := map[string]string{}
		maps.Copy(metadata, sample.Metadata)
		maps.Copy(metadata, e.sample.Metadata)
		sample.Metadata = metadata
	}
	if err := experiment.CheckExternalIDs(samples); err != nil {
		a.add(Position{File: s.entries[0].at.File}.problem("%v", err))
	}
	if unlisted := slices.DeleteFunc(experiment.Names(samples), func(name string) bool { return described[name] }); len(unlisted) > 0 {
		a.warn("these samples are not in the sample sheet, and have no class: %s", list(unlisted))
	}
	unclassed := slices.DeleteFunc(slices.Clone(samples), func(s experiment.Sample) bool { return s.Class != "" || !described[s.Name] })
	if len(unclassed) > 0 && (len(unclassed) < len(samples) || len(unclassed[0].Metadata) > 0) {
		a.warn("these samples have no class, which takes a column named class with a value in each row, and no merged cells: %s", list(experiment.Names(unclassed)))
	}
}

// mergeEntries joins the rows of one sample's arrays, with metadata that differs as a list.
func (a *assembly) mergeEntries(first, next entry) entry {
	if first.sample.Name == "" {
		return next
	}
	if class := next.sample.Class; class != "" && first.sample.Class != "" && !strings.EqualFold(class, first.sample.Class) {
		a.add(next.at.problem("sample %s is of class %s here, and of class %s on line %d", excerpt(next.sample.Name), excerpt(class), excerpt(first.sample.Class), first.at.Line))
	}
	if id := next.sample.ExternalID; id != "" && first.sample.ExternalID != "" && id != first.sample.ExternalID {
		a.add(next.at.problem("sample %s has another external_id on line %d", excerpt(next.sample.Name), first.at.Line))
	}
	first.sample.Class, first.sample.ExternalID = cmp.Or(first.sample.Class, next.sample.Class), cmp.Or(first.sample.ExternalID, next.sample.ExternalID)
	for key, value := range next.sample.Metadata {
		if earlier := first.sample.Metadata[key]; earlier == "" {
			first.sample.Metadata[key] = value
		} else if !strings.Contains("; "+earlier+"; ", "; "+value+"; ") {
			first.sample.Metadata[key] = earlier + "; " + value
		}
	}
	return first
}
