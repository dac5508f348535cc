package ingest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/sheet"
)

// samplesOf lists the samples that the arrays belong to.
func samplesOf(arrays []parsed.Array, report *problem.Report) []experiment.Sample {
	var samples []experiment.Sample
	indexOf := map[string]int{}
	for _, array := range arrays {
		i, isKnown := indexOf[array.ID.Sample]
		if !isKnown {
			i = len(samples)
			indexOf[array.ID.Sample] = i
			samples = append(samples, experiment.Sample{Name: array.ID.Sample})
		}
		samples[i].Arrays = append(samples[i].Arrays, array.ID.Array)
	}
	for _, array := range arrays {
		checkArrayName(array, indexOf, report)
	}
	return samples
}

// checkArrayName demands that <sample>.<array> can be read in only one way, since that names
// the array's columns in the stored table, and the array in a job's parameters.
func checkArrayName(array parsed.Array, samples map[string]int, report *problem.Report) {
	const maxNameBytes = 2000
	id := array.ID
	name := id.String()
	if len(name) > maxNameBytes || strings.ContainsAny(name, "\r\n") {
		report.Add(array.At.Problem("the name of array %s has a line break, or over %d bytes; rename it", problem.Quote(name), maxNameBytes))
		return
	}
	if _, isSample := samples[name]; isSample {
		report.Add(array.At.Problem("%s names both a sample and an array of sample %s; rename one of them", id, id.Sample))
	}
	for end := len(id.Sample) + 1; end < len(name); end++ {
		if _, isSample := samples[name[:end]]; isSample && name[end] == '.' {
			report.Add(array.At.Problem("%s could be array %s of sample %s, or array %s of sample %s; rename one of the samples, or the array",
				id, id.Array, id.Sample, name[end+1:], name[:end]))
		}
	}
}

// describer gives samples their classes and metadata.
type describer struct {
	samples     []experiment.Sample
	byName      map[string]*experiment.Sample
	isDescribed map[string]bool
	classColumn classColumn
	report      *problem.Report
}

// describeSamples takes what the extended experiment says, then the files of data, and then
// the sheet. The later outweighs the earlier.
func describeSamples(samples []experiment.Sample, arrays []parsed.Array, s sheet.Sheet, options Options, report *problem.Report) {
	d := describer{
		samples: samples, byName: map[string]*experiment.Sample{}, isDescribed: map[string]bool{},
		classColumn: classColumn(options.ClassColumn), report: report,
	}
	for i := range samples {
		d.byName[samples[i].Name] = &samples[i]
	}
	if options.Base != nil {
		d.copyStored(options.Base.Samples)
	}
	d.noteDyes(arrays)
	ofFiles := entriesOf(arrays)
	d.apply(ofFiles)
	d.apply(s.Entries)
	d.classColumn.apply(samples, slices.ContainsFunc(s.Entries, func(e sheet.Entry) bool { return e.Sample.Class != "" }), report)
	experiment.UnifyClasses(samples)

	if err := experiment.CheckExternalIDs(samples); err != nil {
		report.Add(problem.In(s.File).Problem("%v", err))
	}
	if s.File != "" || ofFiles != nil {
		d.warnOfClassless()
	}
}

func (d describer) copyStored(stored []experiment.Sample) {
	for _, old := range stored {
		sample := d.byName[old.Name]
		old.Arrays = sample.Arrays
		old.Dyes = maps.Clone(old.Dyes)
		*sample = old
		d.isDescribed[old.Name] = true
	}
}

// noteDyes records for each scan the dye of the channel whose brightness raises the log ratio.
func (d describer) noteDyes(arrays []parsed.Array) {
	for _, array := range arrays {
		if array.Table.Scan == nil {
			continue
		}
		dye := parsed.Cy3
		inCy5 := array.Table.Scan.InCy5
		if inCy5 == experiment.Test || inCy5 == experiment.Undigested {
			dye = parsed.Cy5
		}
		sample := d.byName[array.ID.Sample]
		if sample.Dyes == nil {
			sample.Dyes = map[string]string{}
		}
		sample.Dyes[array.ID.Array] = string(dye)
	}
}

// entriesOf returns what GEO's files say of their samples, as a sheet would.
func entriesOf(arrays []parsed.Array) []sheet.Entry {
	var entries []sheet.Entry
	for _, array := range arrays {
		column := array.Fields[experiment.LogRatio]
		if column != nil && column.Metadata != nil {
			sample := experiment.Sample{Name: array.ID.Sample, Metadata: maps.Clone(column.Metadata)}
			entries = append(entries, sheet.Entry{At: column.At, Sample: sample})
		}
	}
	return entries
}

func (d describer) apply(entries []sheet.Entry) {
	merged := map[string]*sheet.Entry{}
	for _, e := range entries {
		name := e.Sample.Name
		switch {
		case d.byName[name] == nil && d.report.IsFull():
		case d.byName[name] == nil:
			d.report.Add(e.At.Problem("the data has no sample %s; its samples are %s", problem.Quote(name), problem.Names(experiment.Names(d.samples))))
		case merged[name] == nil:
			merged[name] = &e
		default:
			d.merge(merged[name], e)
		}
	}
	for name, e := range merged {
		sample := d.byName[name]
		sample.Class = cmp.Or(e.Sample.Class, sample.Class)
		sample.ExternalID = cmp.Or(e.Sample.ExternalID, sample.ExternalID)
		metadata := map[string]string{}
		maps.Copy(metadata, sample.Metadata)
		maps.Copy(metadata, e.Sample.Metadata)
		sample.Metadata = metadata
		d.isDescribed[name] = true
	}
}

// merge joins the rows of one sample's arrays, with metadata that differs as a list.
func (d describer) merge(into *sheet.Entry, next sheet.Entry) {
	first := &into.Sample
	name := problem.Quote(first.Name)
	class := cmp.Or(d.classColumn.of(next.Sample), next.Sample.Class)
	firstClass := cmp.Or(d.classColumn.of(*first), first.Class)
	if class != "" && firstClass != "" && !strings.EqualFold(class, firstClass) {
		d.report.Add(next.At.Problem("sample %s is of class %s here, and of class %s on line %d",
			name, problem.Quote(class), problem.Quote(firstClass), into.At.Line))
	}
	if next.Sample.ExternalID != "" && first.ExternalID != "" && next.Sample.ExternalID != first.ExternalID {
		d.report.Add(next.At.Problem("sample %s has another external_id on line %d", name, into.At.Line))
	}
	first.Class = cmp.Or(first.Class, next.Sample.Class)
	first.ExternalID = cmp.Or(first.ExternalID, next.Sample.ExternalID)

	const separator = "; "
	for key, value := range next.Sample.Metadata {
		earlier := first.Metadata[key]
		isListed := strings.Contains(separator+earlier+separator, separator+value+separator)
		if earlier == "" {
			first.Metadata[key] = value
		} else if !isListed && !d.classColumn.matches(key) {
			first.Metadata[key] = earlier + separator + value
		}
	}
}
