package ingest

import (
	"slices"
	"strings"
	"unicode"

	"dmh/internal/experiment"
)

const (
	// onlyArray names the array of a sample that has one.
	onlyArray = "1"

	// columnLocation is annotation that is split into chrom, start and end.
	columnLocation = "location"

	keyControlType = "controltype"
)

var (
	probeKeys  = []string{"probe", "probeid", "probename", "idref"}
	sampleKeys = []string{"sample", "samplename", "sampleid"}
)

// annotationKeys lists the headers that each annotation column goes by, best first.
var annotationKeys = []struct {
	name string
	keys []string
}{
	{experiment.ColumnProbe, slices.Concat(probeKeys, []string{"id", "name"})},
	{experiment.ColumnControl, []string{"control"}},
	{experiment.ColumnExcluded, []string{"excluded", keyControlType}},
	{experiment.ColumnIsland, []string{"island", "cpgisland", "cgi"}},
	{experiment.ColumnGene, []string{"gene", "genesymbol", "genename", "symbol"}},
	{experiment.ColumnChrom, []string{"chrom", "chr", "chromosome"}},
	{experiment.ColumnStart, []string{"start", "position"}},
	{experiment.ColumnEnd, []string{"end", "stop"}},
	{columnLocation, []string{"systematicname"}},
}

// keyOf reduces a header to its letters and digits, in lower case.
func keyOf(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
}

func keysOf(headers []string) []string {
	keys := make([]string, len(headers))
	for i, header := range headers {
		keys[i] = keyOf(header)
	}
	return keys
}

func isProbeKey(key string) bool {
	return slices.Contains(probeKeys, key)
}

func isAnnotationKey(key string) bool {
	for _, known := range annotationKeys {
		if slices.Contains(known.keys, key) {
			return true
		}
	}
	return false
}

// fieldsByKey holds every field that an array may have.
var fieldsByKey = func() map[string]experiment.Field {
	fields := map[string]experiment.Field{}
	for _, kind := range kinds {
		for _, field := range append(kind.Fields(), experiment.Flag, experiment.Saturated) {
			fields[keyOf(string(field))] = field
		}
	}
	return fields
}()

// fieldOf returns "" for a key that names no field.
func fieldOf(key string) experiment.Field {
	return fieldsByKey[key]
}

var kinds = []experiment.Kind{experiment.Digestion, experiment.Reference, experiment.Ratios}

// kindOf returns the kind of experiment that has a field, or "" if none or all do.
func kindOf(field experiment.Field) experiment.Kind {
	for _, kind := range kinds {
		if slices.Contains(kind.Fields(), field) {
			return kind
		}
	}
	return ""
}

// splitField reads a header of the form <stem>.<field>. The stem names an array.
func splitField(header string) (stem string, field experiment.Field, ok bool) {
	stem, last, found := cutLastDot(header)
	field = fieldOf(keyOf(last))
	return stem, field, found && field != ""
}

// splitStem reads <sample>.<array>, or <sample> for a single array. A sample's
// name may hold dots, so the sheet decides where it can; otherwise an array's
// name is a whole number.
func splitStem(stem string, sheet *sheet) experiment.ArrayID {
	if name, ok := sheet.find(stem); ok {
		return experiment.ArrayID{Sample: name, Array: onlyArray}
	}
	if sample, array, ok := cutLastDot(stem); ok {
		if name, ok := sheet.find(sample); ok {
			return experiment.ArrayID{Sample: name, Array: array}
		}
		if isWhole(array) {
			return experiment.ArrayID{Sample: sample, Array: array}
		}
	}
	return experiment.ArrayID{Sample: stem, Array: onlyArray}
}

// cutLastDot reports false unless there is text on both sides of the last dot.
func cutLastDot(s string) (before, after string, ok bool) {
	dot := strings.LastIndexByte(s, '.')
	if dot < 0 {
		return "", "", false
	}
	before, after = strings.TrimSpace(s[:dot]), strings.TrimSpace(s[dot+1:])
	return before, after, before != "" && after != ""
}
