package ingest

import (
	"context"
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/sheet"
)

// series is the rows of a long table that give the same fields of the same array.
type series struct {
	sample, array, field string
}

// pivot says where each row of a long table goes in the wide one.
type pivot struct {
	*parsed.Long

	order     []series
	rowsOf    map[series][]int32
	spotOf    []int // each row's place in the wide table
	firstRows []int // the first row of each place
	names     int   // how many different ones the probes have
}

// widen turns a settled long table into a wide one. A probe that a series repeats is
// a replicate spot, and one that it lacks is missing.
func widen(ctx context.Context, t *parsed.Table, s sheet.Sheet, b *budget.Budget, report *problem.Report) error {
	at := problem.In(t.File)
	p := pivot{Long: t.Long}
	p.groupRows(b.Columns)
	p.placeRows(t.Probes().Texts())
	spots := len(p.firstRows)
	if spots > b.Probes || len(p.order)*len(t.Data) > b.Columns {
		return at.TooLarge("the table passes the limit of %d probes, or of %d columns once it is made wide", b.Probes, b.Columns).Err()
	}
	if err := b.Keep(at, budget.Use{Cells: spots * len(p.order) * len(t.Data)}); err != nil {
		return err
	}
	if p.Array == nil && spots >= 2*p.names {
		report.Warn("%s: each sample has every probe several times, and they are read as replicate spots; "+
			"if they are arrays, add a column named array", t.File)
	}

	p.widenAnnotation(t, report)
	var wide []*parsed.Column
	for _, each := range p.order {
		for _, long := range t.Data {
			column := p.columnOf(each, long, s, report)
			column.Values = slices.Repeat([]float64{math.NaN()}, spots)
			for _, row := range p.rowsOf[each] {
				column.Values[p.spotOf[row]] = long.Values[row]
			}
			wide = append(wide, column)
		}
	}
	t.Data = wide
	t.Long = nil
	return ctx.Err()
}

// groupRows stops once it has found more series than the limit.
func (p *pivot) groupRows(limit int) {
	p.rowsOf = map[series][]int32{}
	for row, sample := range p.Sample.Values {
		s := series{sample: sample, array: onlyArray}
		if p.Array != nil {
			s.array = p.Array.Values[row]
		}
		if p.Field != nil {
			s.field = p.Field.Values[row]
		}
		rows := p.rowsOf[s]
		if rows == nil {
			p.order = append(p.order, s)
		}
		if len(p.order) > limit {
			return
		}
		p.rowsOf[s] = append(rows, int32(row))
	}
}

func (p *pivot) placeRows(probes []string) {
	type replicates struct {
		spots        []int
		series, used int // how many of them the latest series has used
	}
	p.spotOf = make([]int, len(probes))
	byName := map[string]*replicates{}
	for i, s := range p.order {
		for _, row := range p.rowsOf[s] {
			r := byName[probes[row]]
			if r == nil {
				r = &replicates{}
				byName[probes[row]] = r
			}
			if r.series != i {
				r.series = i
				r.used = 0
			}
			if r.used == len(r.spots) {
				r.spots = append(r.spots, len(p.firstRows))
				p.firstRows = append(p.firstRows, int(row))
			}
			p.spotOf[row] = r.spots[r.used]
			r.used++
		}
	}
	p.names = len(byName)
}

// widenAnnotation demands that all rows of a probe describe it alike.
func (p *pivot) widenAnnotation(t *parsed.Table, report *problem.Report) {
	for _, column := range slices.Clone(t.Annotations) {
		whole := column.Values
		column.Pick(p.firstRows)
		row := parsed.FirstDifference(whole, column.Values.Pick(p.spotOf))
		switch {
		case row < 0:
		case column.Name == experiment.ColumnBlock: // It is then a block of samples, not of spots.
			report.WarnIgnored(column.At)
			t.Drop(column.Name)
		default:
			firstLine := p.Lines[p.firstRows[p.spotOf[row]]]
			report.Add(column.At.OnLine(int(p.Lines[row])).Problem("the probe has another value here on line %d", firstLine))
		}
	}
}

// columnOf names the wide column that a series makes of a long one.
func (p *pivot) columnOf(each series, long *parsed.Column, s sheet.Sheet, report *problem.Report) *parsed.Column {
	line := int(p.Lines[p.rowsOf[each][0]])
	column := parsed.NewColumn(long.At.OnLine(line), long.Field)
	column.ID = experiment.ArrayID{Sample: s.Spelling(each.sample), Array: each.array}
	if p.Field != nil {
		column.Field = header.Field(each.field)
	}
	switch {
	case each.sample == "":
		report.Add(p.Sample.At.OnLine(line).Problem("the row names no sample"))
	case each.array == "":
		report.Add(p.Array.At.OnLine(line).Problem("the row names no array"))
	case column.Field == "":
		report.Add(p.Field.At.OnLine(line).Problem(
			"%s is none of digested, undigested, test, reference, log_ratio, flag or a background", problem.Quote(each.field)))
	}
	return column
}
