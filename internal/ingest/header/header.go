// Package header knows what the columns of tables and sheets are called.
package header

import (
	"slices"
	"strings"

	"dmh/internal/experiment"
)

// Location is the annotation that is split into chrom, start and end.
const Location = "location"

// ControlType is the key of the column in which Agilent marks an array's own controls.
const ControlType = "controltype"

// The keys that leave no doubt about a column.
var (
	ProbeKeys  = []string{"probe", "probeid", "probename", "idref"}
	SampleKeys = []string{"sample", "samplename", "sampleid"}
)

// Annotation is a column that describes probes, with the keys that it goes by, best first.
type Annotation struct {
	Name string
	Keys []string
}

// Annotations lists those of a lab's own table. The probes' names come first.
var Annotations = []Annotation{
	{experiment.ColumnProbe, slices.Concat(ProbeKeys, []string{"id", "name"})},
	{experiment.ColumnControl, []string{"control"}},
	{experiment.ColumnExcluded, []string{"excluded", ControlType}},
	{experiment.ColumnIsland, []string{"island", "cpgisland", "cgi"}},
	{experiment.ColumnGene, []string{"gene", "genesymbol", "genename", "symbol"}},
	{experiment.ColumnChrom, []string{"chrom", "chr", "chromosome"}},
	{experiment.ColumnStart, []string{"start", "position"}},
	{experiment.ColumnEnd, []string{"end", "stop"}},
	{experiment.ColumnBlock, []string{"block"}},
	{Location, []string{"systematicname", "chromosomallocation"}},
}

// Key reduces a header to its letters and digits, in lower case.
func Key(header string) string {
	return experiment.HeaderKey(header)
}

// Keys applies [Key] to each header.
func Keys(headers []string) []string {
	keys := make([]string, len(headers))
	for i, header := range headers {
		keys[i] = Key(header)
	}
	return keys
}

// IsAnnotation reports whether a key is that of one of the [Annotations].
func IsAnnotation(key string) bool {
	return slices.ContainsFunc(Annotations, func(a Annotation) bool { return slices.Contains(a.Keys, key) })
}

// Kinds lists the kinds of experiment.
var Kinds = []experiment.Kind{experiment.Digestion, experiment.Reference, experiment.Ratios}

// Fields lists every field that an array of a kind may have.
func Fields(kind experiment.Kind) []experiment.Field {
	return append(kind.Fields(), experiment.Flag, experiment.Saturated)
}

var fieldsByKey = func() map[string]experiment.Field {
	fields := map[string]experiment.Field{}
	for _, kind := range Kinds {
		for _, field := range Fields(kind) {
			fields[Key(string(field))] = field
		}
	}
	return fields
}()

// Field returns the field that a word names, or "".
func Field(word string) experiment.Field {
	return fieldsByKey[Key(word)]
}

// KindOf returns the kind of experiment that has a field, or "" if none or all do.
func KindOf(field experiment.Field) experiment.Kind {
	for _, kind := range Kinds {
		if slices.Contains(kind.Fields(), field) {
			return kind
		}
	}
	return ""
}

// SplitField reads a header of the form <stem>.<field>, whose stem names an array. For any
// other header the field is "".
func SplitField(header string) (stem string, field experiment.Field) {
	dot := strings.LastIndexByte(header, '.')
	if dot < 0 {
		return "", ""
	}
	stem = strings.TrimSpace(header[:dot])
	if stem == "" {
		return "", ""
	}
	return stem, Field(header[dot+1:])
}

// NamesField reports whether a header has the form <stem>.<field>.
func NamesField(header string) bool {
	_, field := SplitField(header)
	return field != ""
}
