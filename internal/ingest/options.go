package ingest

import (
	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/sheet"
)

type (
	// Decimal is the mark before the fraction of a number: point or comma.
	Decimal = delimited.Decimal

	// Direction is the order of the channels in log ratios, such as test/reference.
	Direction = sheet.Direction

	// LogBase is the base of uploaded log ratios: 2, 10 or e.
	LogBase string
)

// Options state what the files leave open.
type Options struct {
	// These are judged from the data if they are empty.
	Scale   experiment.Scale
	Decimal Decimal

	// These describe log ratios. GEO's need both.
	LogBase   LogBase
	Direction Direction

	// Reference and Undigested list a sheet's own words for those channels.
	Reference, Undigested string

	// Cy5 is the channel in Cy5 on the scans for which no sheet says.
	Cy5 experiment.Field

	// Platform chooses among those of GEO's files.
	Platform string

	// ClassColumn is the column of the sheet, or the GEO characteristic, that holds the class.
	ClassColumn string

	// Controls and Excluded list probes to mark as such.
	Controls, Excluded string

	IslandPadding    *int // in bases; nil for the default
	AcceptLowOverlap bool

	// Base is the experiment that the upload extends, which it may modify, or nil.
	Base *experiment.Experiment
}

// warnOfIdleOptions names those that were stated in vain. The caller expected something of
// them, and so may be mistaken about the files.
func (a *assembly) warnOfIdleOptions() {
	hasNoData := len(a.upload.tables) == 0
	hasNoIslands := a.upload.islands == nil
	for _, option := range []struct {
		name   string
		isIdle bool
		reason string
	}{
		{"scale", a.Scale != "" && hasNoData, "it has no data"},
		{"decimal", a.Decimal != "" && hasNoData && len(a.probeFiles) == 0, "it has no table"},
		{"log_base", a.LogBase != "" && hasNoData, "it has no data"},
		{"direction", a.Direction != "" && !a.isDirectionUsed, "it has no ratios whose direction the sheet leaves open"},
		{"cy5", a.Cy5 != "" && !a.isCy5Used, "it has no scan whose dyes the sheet leaves open"},
		{"reference", a.Reference != "" && !a.words.HasReference, "no sheet names a dye's channel with that word"},
		{"undigested", a.Undigested != "" && !a.words.HasUndigested, "no sheet names a dye's channel with that word"},
		{"platform", a.Platform != "" && !a.isPlatformUsed, "no file names a GEO platform"},
		{"island_padding", a.IslandPadding != nil && hasNoIslands, "it has no islands file"},
		{"accept_low_overlap", a.AcceptLowOverlap && hasNoIslands, "it has no islands file"},
	} {
		if option.isIdle {
			a.report.Warn("%s has no effect on this upload, as %s", option.name, option.reason)
		}
	}
}
