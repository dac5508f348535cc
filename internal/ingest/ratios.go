package ingest

import (
	"cmp"
	"math"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/sheet"
)

// toLog2 holds the factor that turns logarithms to a base into log2 ones.
var toLog2 = map[LogBase]float64{"2": 1, "10": math.Log2E / math.Log10E, "e": math.Log2E}

// directions holds those that the sheet gives. The array "" stands for all of a sample's.
type directions map[experiment.ArrayID]sheet.Entry

func (d directions) add(id experiment.ArrayID, e sheet.Entry, report *problem.Report) {
	if e.Direction == "" || id.Sample == "" {
		return
	}
	earlier, isTaken := d[id]
	if isTaken && earlier.Direction.Sign() != e.Direction.Sign() {
		report.Add(e.At.Problem("the array has the opposite direction on line %d", earlier.At.Line))
	}
	d[id] = e
}

func (d directions) of(id experiment.ArrayID) Direction {
	return cmp.Or(d[id].Direction, d[experiment.ArrayID{Sample: id.Sample}].Direction)
}

// convertRatios makes the new arrays' ratios log2 ones in which positive means methylated.
func (a *assembly) convertRatios(arrays []parsed.Array) {
	if a.experiment.Kind != experiment.Ratios {
		if a.LogBase != "" || a.Direction != "" {
			a.report.Add(problem.Problem{Cause: "log_base and direction describe log ratios, and this upload holds intensities"})
		} else if len(a.directions) > 0 {
			a.report.Warn("%s: the column direction is ignored, as it describes log ratios and this upload holds intensities", a.sheet.File)
		}
		return
	}
	a.checkDirectionsHaveArrays()
	a.warnOfStoredDirections()

	var overruled []string
	for _, array := range arrays {
		own := a.directions.of(array.ID)
		direction := cmp.Or(own, a.Direction)
		if array.Table.GEO != nil && (a.LogBase == "" || direction == "") {
			a.report.Add(unstatedRatios(array))
			return
		}
		if own == "" || own.Sign() == a.Direction.Sign() {
			a.isDirectionUsed = true
		} else if a.Direction != "" {
			overruled = append(overruled, array.ID.String())
		}
		scaleBy(array.Fields[experiment.LogRatio].Values, cmp.Or(toLog2[a.LogBase], 1)*cmp.Or(direction.Sign(), 1))
	}
	if overruled != nil {
		a.report.Warn("direction is stated as %s, but %s says the opposite for these arrays, and the sheet is followed: %s",
			a.Direction, a.sheet.File, problem.Names(overruled))
	}
	if len(a.directions) == 0 {
		warnOfSwappedSources(arrays, a.report)
	}
}

func (a *assembly) checkDirectionsHaveArrays() {
	exists := map[experiment.ArrayID]bool{}
	for _, array := range a.arrays {
		exists[array.ID] = true
	}
	for id, e := range a.directions {
		if id.Array != "" && !exists[id] {
			a.report.Add(e.At.Problem("the row gives the direction of array %s, which the data lacks", problem.Quote(id.String())))
		}
	}
}

// warnOfStoredDirections is no refusal, so that one sheet can serve every batch.
func (a *assembly) warnOfStoredDirections() {
	var stored []string
	for _, array := range a.arrays {
		if array.Table.IsStored && a.directions.of(array.ID).Sign() < 0 {
			stored = append(stored, array.ID.String())
		}
	}
	if stored != nil {
		a.report.Warn("%s: the column direction has no effect on the extended experiment's arrays, which were turned round when they were "+
			"uploaded or not at all; to turn these, upload their data again: %s", a.sheet.File, problem.Names(stored))
	}
}

// unstatedRatios is for GEO, which has no rule for the base or the direction.
func unstatedRatios(array parsed.Array) problem.Problem {
	hint := "read its !Sample_data_processing"
	if array.Table.GEO.Processing != "" {
		hint = "it describes them as " + problem.Quote(array.Table.GEO.Processing) + "; " + hint + " too"
	}
	return problem.In(array.At.File).Problem("a GEO file has no rule for how its ratios were made; "+
		"%s, and state log_base (2, 10 or e) and direction (such as test/reference)", hint)
}

func scaleBy(values []float64, factor float64) {
	if factor == 1 {
		return
	}
	for i, v := range values {
		values[i] = float64(v*factor) + 0 // Adding turns −0 into 0.
	}
}

// warnOfSwappedSources looks for what is in one GEO sample's first channel, and in another's second.
func warnOfSwappedSources(arrays []parsed.Array, report *problem.Report) {
	sourcesOf := func(array parsed.Array) (first, second string) {
		metadata := array.Fields[experiment.LogRatio].Metadata
		return strings.ToLower(metadata["source_name_ch1"]), strings.ToLower(metadata["source_name_ch2"])
	}
	inFirst := map[string]string{}
	for _, array := range arrays {
		first, second := sourcesOf(array)
		if first != "" && first != second {
			inFirst[first] = array.ID.Sample
		}
	}
	for _, array := range arrays {
		first, second := sourcesOf(array)
		if inFirst[second] != "" && first != second {
			report.Warn("%s: %s is in channel 1 of %s and in channel 2 of %s; if their ratios are in opposite directions, "+
				"give each sample's in a sample sheet's column direction", array.At.File, problem.Quote(second), inFirst[second], array.ID.Sample)
			return
		}
	}
}
