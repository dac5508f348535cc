package experiment

import (
	"slices"

	"dmh/internal/table"
)

// The annotation columns of the wide table.
const (
	ColumnProbe    = "probe"
	ColumnControl  = "control"
	ColumnExcluded = "excluded"
	ColumnIsland   = "island"
	ColumnGene     = "gene"
	ColumnChrom    = "chrom"
	ColumnStart    = "start"
	ColumnEnd      = "end"
	ColumnBlock    = "block"
)

// Columns returns the probes' names, and the places on the genome that the
// experiment gives for them. Every table of probes starts with these.
func (p Probes) Columns() []table.Column {
	return append([]table.Column{{Name: ColumnProbe, Values: table.Texts(p.Names)}}, present(
		optional(ColumnIsland, table.Texts(p.Island)),
		optional(ColumnGene, table.Texts(p.Gene)),
		optional(ColumnChrom, table.Texts(p.Chrom)),
		optional(ColumnStart, table.Numbers(p.Start)),
		optional(ColumnEnd, table.Numbers(p.End)),
	)...)
}

// optional returns a column that has no Values if values is nil.
func optional[V interface {
	~[]E
	table.Values
}, E any](name string, values V) table.Column {
	if values == nil {
		return table.Column{}
	}
	return table.Column{Name: name, Values: values}
}

func present(columns ...table.Column) []table.Column {
	return slices.DeleteFunc(columns, func(c table.Column) bool { return c.Values == nil })
}

// Annotation returns every column that describes the probes.
func (p Probes) Annotation() []table.Column {
	return append(p.Columns(), present(
		optional(ColumnControl, table.Bools(p.Control)),
		optional(ColumnExcluded, table.Bools(p.Excluded)),
		optional(ColumnBlock, table.Numbers(p.Block)),
	)...)
}

// Wide returns the experiment as a wide table, which shares its memory.
func (e *Experiment) Wide() table.Table {
	columns := e.Probes.Annotation()
	for _, id := range e.ArrayIDs() {
		for _, field := range e.Kind.Fields() {
			columns = append(columns, optional(id.Column(field), table.Numbers(e.Arrays[id].Values[field])))
		}
		for _, field := range []Field{Flag, Saturated} {
			columns = append(columns, optional(id.Column(field), table.Codes(e.Arrays[id].Codes(field))))
		}
	}
	return table.Table{Name: "data", Columns: present(columns...)}
}

// Column returns the name that one of the array's fields has in the wide table.
func (id ArrayID) Column(field Field) string {
	return id.String() + "." + string(field)
}

// FromWide is the inverse of [Experiment.Wide]. It takes only the arrays that
// the design lists.
func FromWide(design Design, wide table.Table) *Experiment {
	columns := make(map[string]table.Values, len(wide.Columns))
	for _, column := range wide.Columns {
		columns[column.Name] = column.Values
	}
	e := &Experiment{Design: design, Probes: ProbesFrom(columns), Arrays: map[ArrayID]Array{}}
	for _, id := range design.ArrayIDs() {
		array := Array{
			Values:    map[Field][]float64{},
			Flags:     valuesOf[table.Codes](columns, id.Column(Flag)),
			Saturated: valuesOf[table.Codes](columns, id.Column(Saturated)),
		}
		for _, field := range design.Kind.Fields() {
			if values := valuesOf[table.Numbers](columns, id.Column(field)); values != nil {
				array.Values[field] = values
			}
		}
		e.Arrays[id] = array
	}
	return e
}

// ProbesFrom gathers the annotation among columns, which are keyed by name.
func ProbesFrom(columns map[string]table.Values) Probes {
	return Probes{
		Names:    valuesOf[table.Texts](columns, ColumnProbe),
		Control:  valuesOf[table.Bools](columns, ColumnControl),
		Excluded: valuesOf[table.Bools](columns, ColumnExcluded),
		Island:   valuesOf[table.Texts](columns, ColumnIsland),
		Gene:     valuesOf[table.Texts](columns, ColumnGene),
		Chrom:    valuesOf[table.Texts](columns, ColumnChrom),
		Start:    valuesOf[table.Numbers](columns, ColumnStart),
		End:      valuesOf[table.Numbers](columns, ColumnEnd),
		Block:    valuesOf[table.Numbers](columns, ColumnBlock),
	}
}

// valuesOf returns nil for an absent column.
func valuesOf[V table.Values](columns map[string]table.Values, name string) V {
	values, _ := columns[name].(V)
	return values
}
