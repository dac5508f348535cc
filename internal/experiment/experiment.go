// Package experiment holds a microarray experiment in memory: its probes, its
// samples and their arrays, with a slice per column.
package experiment

import (
	"slices"

	"dmh/internal/table"
)

// Kind says what an experiment's arrays measure.
type Kind string

// The kinds of experiment.
const (
	Digestion Kind = "digested_undigested" // McrBC-digested against mock-digested DNA
	Reference Kind = "test_reference"      // each sample against a common reference
	Ratios    Kind = "log_ratio"           // ratios that were computed elsewhere
)

// Scale says whether intensities have been logged.
type Scale string

// The scales.
const (
	Raw  Scale = "raw"
	Log2 Scale = "log2"
)

// Field is one measurement of a spot.
type Field string

// The fields, as they end the column names of the wide table.
const (
	Digested             Field = "digested"
	Undigested           Field = "undigested"
	Test                 Field = "test"
	CommonReference      Field = "reference"
	LogRatio             Field = "log_ratio"
	DigestedBackground   Field = Digested + backgroundSuffix
	UndigestedBackground Field = Undigested + backgroundSuffix
	TestBackground       Field = Test + backgroundSuffix
	ReferenceBackground  Field = CommonReference + backgroundSuffix
	Flag                 Field = "flag"
	Saturated            Field = "saturated"

	backgroundSuffix = "_background"
)

// Background returns the field that holds a channel's local background.
func (f Field) Background() Field {
	return f + backgroundSuffix
}

// Channels returns the fields that every array of this kind has.
func (k Kind) Channels() []Field {
	switch k {
	case Digestion:
		return []Field{Digested, Undigested}
	case Reference:
		return []Field{Test, CommonReference}
	default:
		return []Field{LogRatio}
	}
}

// Fields returns the channels and then the backgrounds that an array may have.
func (k Kind) Fields() []Field {
	fields := k.Channels()
	if k != Ratios {
		fields = append(fields, fields[0].Background(), fields[1].Background())
	}
	return fields
}

// Design describes an experiment without its measurements.
type Design struct {
	Kind    Kind
	Scale   Scale
	Samples []Sample
}

// Outline is a design with the counts that decide which methods suit it.
type Outline struct {
	Design

	Probes            int
	Controls, Islands int   // among the probes that are not excluded
	Values            int64 // the intensities and ratios
	TextBytes         int64 // of the probes' names and annotation
}

// WorkingBytes estimates the most memory that any work on the experiment takes: the
// measurements, two derived copies, and the probes' annotation and results.
func (o Outline) WorkingBytes() int64 {
	const (
		perValue    = 3 * 8
		perProbe    = 500
		perTextByte = 3 // as it is read, as it is held, and as a result's column is written
		fixed       = 8 << 20
	)
	return perValue*o.Values + perProbe*int64(o.Probes) + perTextByte*o.TextBytes + fixed
}

// Outline counts the experiment's probes.
func (e *Experiment) Outline() Outline {
	p := e.Probes
	outline := Outline{Design: e.Design, Probes: len(e.Probes.Names)}
	islands := map[string]bool{}
	for row := range p.Names {
		if p.Excluded != nil && p.Excluded[row] {
			continue
		}
		if p.Control != nil && p.Control[row] {
			outline.Controls++
		}
		if p.Island != nil && p.Island[row] != "" {
			islands[p.Island[row]] = true
		}
	}
	outline.Islands = len(islands)
	for _, column := range [][]string{p.Names, p.Island, p.Gene, p.Chrom} {
		for _, text := range column {
			outline.TextBytes += int64(len(text))
		}
	}
	for _, array := range e.Arrays {
		outline.Values += int64(len(array.Values) * outline.Probes)
	}
	return outline
}

// Experiment is a design with its measurements.
type Experiment struct {
	Design

	Probes Probes
	Arrays map[ArrayID]Array
}

// File records an uploaded file. Its JSON form is part of the stored format.
type File struct {
	Name   string `json:"name"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// ArrayID names one array of one sample.
type ArrayID struct {
	Sample, Array string
}

// String returns the form that column names and the exclude parameter use.
func (id ArrayID) String() string {
	return id.Sample + "." + id.Array
}

// Array holds one hybridisation as it was uploaded, with a value per probe.
type Array struct {
	Values map[Field][]float64 // NaN where missing
	Flags  []int8              // GenePix flags; nil if the upload had none

	// Saturated is 1 where the scanner reached its limit; nil if the upload did not say.
	Saturated []int8
}

// Codes returns the values of the field Flag or Saturated, and nil for any other.
func (a Array) Codes(field Field) []int8 {
	switch field {
	case Flag:
		return a.Flags
	case Saturated:
		return a.Saturated
	}
	return nil
}

// Probes holds the annotation of each spot. Every slice but Names may be nil.
type Probes struct {
	Names    []string // unique
	Control  []bool   // known to be unmethylated
	Excluded []bool   // kept, but left out of every analysis
	Island   []string
	Gene     []string
	Chrom    []string
	Start    []float64
	End      []float64
	Block    []float64 // the print-tip group of a scanned spot
}

// Pick returns the probes at the given rows.
func (p Probes) Pick(rows []int) Probes {
	return Probes{
		Names:    table.Pick(p.Names, rows),
		Control:  table.Pick(p.Control, rows),
		Excluded: table.Pick(p.Excluded, rows),
		Island:   table.Pick(p.Island, rows),
		Gene:     table.Pick(p.Gene, rows),
		Chrom:    table.Pick(p.Chrom, rows),
		Start:    table.Pick(p.Start, rows),
		End:      table.Pick(p.End, rows),
		Block:    table.Pick(p.Block, rows),
	}
}

// Pick returns the spots at the given rows.
func (a Array) Pick(rows []int) Array {
	picked := Array{Values: make(map[Field][]float64, len(a.Values)), Flags: table.Pick(a.Flags, rows), Saturated: table.Pick(a.Saturated, rows)}
	for field, values := range a.Values {
		picked.Values[field] = table.Pick(values, rows)
	}
	return picked
}

// ArrayIDs lists every array, in the order of the samples.
func (d Design) ArrayIDs() []ArrayID {
	var ids []ArrayID
	for _, sample := range d.Samples {
		for _, array := range sample.Arrays {
			ids = append(ids, ArrayID{Sample: sample.Name, Array: array})
		}
	}
	return ids
}

// DropExcludedProbes removes the probes that take no part in an analysis.
func (e *Experiment) DropExcludedProbes() {
	if !slices.Contains(e.Probes.Excluded, true) {
		return
	}
	var rows []int
	for row, excluded := range e.Probes.Excluded {
		if !excluded {
			rows = append(rows, row)
		}
	}
	e.Probes = e.Probes.Pick(rows)
	for id, array := range e.Arrays { // One at a time, to need little more memory.
		e.Arrays[id] = array.Pick(rows)
	}
}

// Pick returns a copy with only some of the probes.
func (e *Experiment) Pick(rows []int) *Experiment {
	picked := &Experiment{Design: e.Design, Probes: e.Probes.Pick(rows), Arrays: map[ArrayID]Array{}}
	for _, id := range e.ArrayIDs() {
		picked.Arrays[id] = e.Arrays[id].Pick(rows)
	}
	return picked
}
