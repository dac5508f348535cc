package ingest

import (
	"context"
	"hash/maphash"
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
	"dmh/internal/table"
)

// arrayColumns holds the columns that make up one array.
type arrayColumns struct {
	id     experiment.ArrayID
	at     Position // of its first column
	format Format
	fields map[experiment.Field]*dataColumn
}

// groupArrays sorts data columns into arrays, in order of first appearance, and
// finds the kind of experiment that they belong to.
func (a *assembly) groupArrays(tables []*dataTable) ([]arrayColumns, experiment.Kind) {
	var (
		arrays  []arrayColumns
		indexOf = map[experiment.ArrayID]int{}
		kind    = experiment.Ratios
		example *dataColumn // the first column that showed the kind
	)
	for _, t := range tables {
		for _, column := range t.data {
			if k := kindOf(column.field); k != "" && example == nil {
				kind, example = k, column
			} else if k != "" && k != kind {
				a.add(column.at.problem("this column and %s belong to different kinds of experiment, as %s and as %s in %s; upload them separately",
					example.at.Header, column.field, example.field, example.at.File))
				continue
			}

			if _, ok := indexOf[column.id]; !ok {
				indexOf[column.id] = len(arrays)
				arrays = append(arrays, arrayColumns{id: column.id, at: column.at, format: t.format, fields: map[experiment.Field]*dataColumn{}})
			}
			fields := arrays[indexOf[column.id]].fields
			if earlier := fields[column.field]; earlier != nil {
				a.add(column.at.problem("array %s is repeated: its %s is already in %s", column.id, column.field, earlier.at))
			}
			fields[column.field] = column
		}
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
	seed, digests := maphash.MakeSeed(), make([]uint64, len(arrays))
	_ = parallel.EachWith(context.Background(), len(arrays), func(encoded *[]byte, i int) {
		*encoded = (*encoded)[:0]
		for _, channel := range kind.Channels() {
			if values := arrays[i].fields[channel].values; slices.ContainsFunc(values, isPresent) {
				*encoded = table.AppendEncoded(*encoded, table.Narrow(table.Numbers(values)))
			}
		}
		if len(*encoded) > 0 {
			digests[i] = maphash.Bytes(seed, *encoded)
		}
	})
	seen := map[uint64]experiment.ArrayID{}
	for i, array := range arrays {
		if original, ok := seen[digests[i]]; ok && digests[i] != 0 {
			a.add(array.at.problem("array %s has the same values as array %s; one of them is probably a copy", array.id, original))
		}
		seen[digests[i]] = array.id
	}
}

func isPresent(v float64) bool {
	return !math.IsNaN(v)
}

func (c arrayColumns) array() experiment.Array {
	array := experiment.Array{Values: map[experiment.Field][]float64{}}
	for field, column := range c.fields {
		switch field {
		case experiment.Flag:
			array.Flags = column.narrowed()
		case experiment.Saturated:
			array.Saturated = column.narrowed()
		default:
			array.Values[field] = column.values
		}
	}
	return array
}

func (c arrayColumns) origin() Origin {
	origin := Origin{ArrayID: c.id, File: c.at.File, Format: c.format, Columns: map[experiment.Field]string{}}
	for field, column := range c.fields {
		if column.at.Header != "" {
			origin.Columns[field] = column.at.Header
		}
	}
	return origin
}

func (c *dataColumn) narrowed() []int8 {
	if c.codes != nil {
		return c.codes
	}
	codes := make([]int8, len(c.values))
	for i, v := range c.values {
		codes[i] = narrowFlag(v)
	}
	return codes
}

// narrowFlag fits a flag into a byte. All that do not fit one mean a bad spot.
func narrowFlag(v float64) int8 {
	switch {
	case math.IsNaN(v):
		return experiment.FlagNone
	case v == math.Trunc(v) && math.Abs(v) <= math.MaxInt8:
		return int8(v)
	default:
		return experiment.FlagBad
	}
}
