package ingest

import (
	"hash/maphash"
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// arrayColumns holds the columns that make up one array.
type arrayColumns struct {
	id     experiment.ArrayID
	at     Position // of its first column
	fields map[experiment.Field]*dataColumn
}

// groupArrays sorts data columns into arrays, in order of first appearance, and
// finds the kind of experiment that they belong to.
func (a *assembly) groupArrays(columns []*dataColumn, sheet *sheet) ([]arrayColumns, experiment.Kind) {
	var (
		arrays  []arrayColumns
		indexOf = map[experiment.ArrayID]int{}
		kind    = experiment.Ratios
		example *dataColumn // the first column that showed the kind
	)
	for _, column := range columns {
		if k := kindOf(column.field); k != "" && example == nil {
			kind, example = k, column
		} else if k != "" && k != kind {
			a.add(column.at.problem("this column and %s belong to different kinds of experiment; upload them separately", example.at.Header))
			continue
		}

		id := splitStem(column.stem, sheet)
		if _, ok := indexOf[id]; !ok {
			indexOf[id] = len(arrays)
			arrays = append(arrays, arrayColumns{id: id, at: column.at, fields: map[experiment.Field]*dataColumn{}})
		}
		fields := arrays[indexOf[id]].fields
		if earlier := fields[column.field]; earlier != nil {
			a.add(column.at.problem("array %s is repeated: its %s is already in %s, column %d", id, column.field, earlier.at.File, earlier.at.Column))
		}
		fields[column.field] = column
	}
	for _, array := range arrays {
		a.checkPartners(array, kind)
	}
	return arrays, kind
}

// checkPartners demands every channel, and a background for all or for none.
func (a *assembly) checkPartners(array arrayColumns, kind experiment.Kind) {
	needed := kind.Channels()
	if slices.ContainsFunc(needed, func(f experiment.Field) bool { return array.fields[f.Background()] != nil }) {
		needed = kind.Fields()
	}
	for _, field := range needed {
		if array.fields[field] == nil {
			a.add(array.at.problem("array %s lacks the partner column %s", array.id, array.id.Column(field)))
		}
	}
}

// samplesOf lists the samples that the arrays belong to.
func (a *assembly) samplesOf(arrays []arrayColumns) []experiment.Sample {
	var samples []experiment.Sample
	indexOf := map[string]int{}
	for _, array := range arrays {
		i, ok := indexOf[array.id.Sample]
		if !ok {
			i, indexOf[array.id.Sample] = len(samples), len(samples)
			samples = append(samples, experiment.Sample{Name: array.id.Sample})
		}
		samples[i].Arrays = append(samples[i].Arrays, array.id.Array)
	}
	for _, array := range arrays {
		if _, clash := indexOf[array.id.String()]; clash {
			a.add(array.at.problem("%s names both a sample and an array of sample %s; rename one of them", array.id, array.id.Sample))
		}
	}
	return samples
}

// checkCopies refuses arrays with the same values, which a method would take
// for perfectly consistent replicates.
func (a *assembly) checkCopies(arrays []arrayColumns, kind experiment.Kind) {
	var (
		hash    maphash.Hash
		encoded []byte
		seen    = map[uint64]experiment.ArrayID{}
	)
	for _, array := range arrays {
		hash.Reset()
		empty := true
		for _, channel := range kind.Channels() {
			values := array.fields[channel].values
			encoded = table.AppendEncoded(encoded[:0], table.Numbers(values))
			hash.Write(encoded)
			empty = empty && !slices.ContainsFunc(values, isPresent)
		}
		if original, ok := seen[hash.Sum64()]; ok && !empty {
			a.add(array.at.problem("array %s has the same values as array %s; one of them is probably a copy", array.id, original))
		}
		seen[hash.Sum64()] = array.id
	}
}

func isPresent(v float64) bool {
	return !math.IsNaN(v)
}

func (c arrayColumns) array() experiment.Array {
	array := experiment.Array{Values: map[experiment.Field][]float64{}}
	for field, column := range c.fields {
		if field == experiment.Flag {
			array.Flags = flags(column.values)
		} else {
			array.Values[field] = column.values
		}
	}
	return array
}

// flags narrows flags to a byte. All that do not fit one mean a bad spot.
func flags(values []float64) []int8 {
	narrow := make([]int8, len(values))
	for i, v := range values {
		switch {
		case math.IsNaN(v):
			narrow[i] = experiment.FlagNone
		case v == math.Trunc(v) && math.Abs(v) <= math.MaxInt8:
			narrow[i] = int8(v)
		default:
			narrow[i] = experiment.FlagBad
		}
	}
	return narrow
}
