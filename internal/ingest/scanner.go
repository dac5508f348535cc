package ingest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// The fields of a scan, until the sheet says what each dye carried.
const (
	cy5 experiment.Field = "cy5"
	cy3 experiment.Field = "cy3"
)

// scanLayout names the columns of a scanner's file, by their keys.
type scanLayout struct {
	format   Format
	channels map[experiment.Field]string
	position []string // from the outermost in
	probe    []string // in order of preference
	gene     string
	location string

	// judge gives a spot's flag and saturation. It gets each of the flags columns as
	// a number, which is NaN where the file lacks it.
	flags []string
	judge func(flags []float64) (flag int8, saturated bool)
}

func oneColour(rows *rowReader) error {
	return refuse(rows.at(-1).problem("this scan has only one colour, and a methylation ratio needs two channels, red and green"))
}

// firstScan is what an upload's other scans must line up with.
type firstScan struct {
	*dataTable

	position [][]float64
}

// readScan parses one array's file, and puts its spots in the order of their places.
func (u *Upload) readScan(rows *rowReader, layout scanLayout) (*dataTable, error) {
	rows.recoded.Store(nil) // GenePix's own header has a ², and none of it is kept.
	t := &dataTable{file: rows.content.name, format: layout.format, pointIsUsual: true}
	parsers, err := layout.parsers(rows, t, u.firstScan == nil)
	if err != nil {
		return nil, err
	}
	numbers := func(keys []string) []*numberColumn {
		columns := make([]*numberColumn, len(keys))
		for i, key := range keys {
			if column := rows.column(key); column >= 0 {
				columns[i] = &numberColumn{}
				parsers = append(parsers, boundParser{columnParser: columns[i], column: column})
			}
		}
		return columns
	}
	position, flags := numbers(layout.position), numbers(layout.flags)
	cells := rows.budget.cells
	lines, err := rows.parse(parsers, func([]string) bool { return true })
	if err != nil {
		return nil, err
	}
	rows.budget.cells = cells + len(lines)*len(t.data) // The others are not kept.

	// A scan is settled now, to keep nothing but its intensities.
	var found problems
	if t.settle("", &found); len(found) > 0 {
		return nil, found.err()
	}
	t.data = append(t.data, layout.judgeSpots(flags, t.probes().at, len(lines))...)
	t.splitLocations()
	places := t.sortSpots(position, len(lines))

	if u.firstScan == nil {
		u.firstScan = &firstScan{dataTable: t, position: places}
		return t, nil
	}
	err = u.firstScan.checkAlignment(t, places)
	t.annotations = nil
	return t, err
}

func (l scanLayout) parsers(rows *rowReader, t *dataTable, annotated bool) (parsers []boundParser, err error) {
	if rows.column(l.channels[cy5]) < 0 != (rows.column(l.channels[cy3]) < 0) {
		return nil, oneColour(rows)
	}
	hasBackground := rows.column(l.channels[cy5.Background()], l.channels[cy3.Background()]) >= 0
	for _, field := range []experiment.Field{cy5, cy3, cy5.Background(), cy3.Background()} {
		if column := rows.column(l.channels[field]); column >= 0 {
			parser := &dataColumn{at: rows.at(column), field: field}
			t.data, parsers = append(t.data, parser), append(parsers, boundParser{columnParser: parser, column: column})
		} else if field == cy5 || field == cy3 || hasBackground {
			return nil, refuse(rows.at(-1).problem("the scan lacks the column %s; export it again with median signals and backgrounds", l.channels[field]))
		}
	}

	wanted := [][2]string{{experiment.ColumnProbe, ""}}
	if annotated {
		wanted = append(wanted, [][2]string{{experiment.ColumnGene, l.gene}, {columnLocation, l.location}, {experiment.ColumnExcluded, keyControlType}}...)
	}
	if rows.column(l.probe...) < 0 {
		return nil, refuse(rows.at(-1).problem("the scan lacks the column %s", l.probe[0]))
	}
	wanted[0][1] = rows.keys[rows.column(l.probe...)]
	for _, w := range wanted {
		if column := rows.column(w[1]); column >= 0 {
			parser := rows.annotation(column, w[0])
			t.annotations, parsers = append(t.annotations, parser), append(parsers, boundParser{columnParser: parser, column: column})
		}
	}
	return parsers, nil
}

func (l scanLayout) judgeSpots(columns []*numberColumn, at Position, spots int) []*dataColumn {
	at = Position{File: at.File, Line: at.Line}
	flag := &dataColumn{at: at, field: experiment.Flag, codes: make([]int8, spots)}
	saturated := &dataColumn{at: at, field: experiment.Saturated, codes: make([]int8, spots)}
	flags := slices.Repeat([]float64{math.NaN()}, len(columns))
	for row := range spots {
		for i, column := range columns {
			if column != nil {
				flags[i] = column.all()[row]
			}
		}
		var isSaturated bool
		flag.codes[row], isSaturated = l.judge(flags)
		saturated.codes[row] = int8(stats.Indicator(isSaturated))
	}
	return []*dataColumn{flag, saturated}
}

// sortSpots undoes any sorting in a spreadsheet, and returns the sorted places.
func (t *dataTable) sortSpots(position []*numberColumn, spots int) (places [][]float64) {
	for _, column := range position {
		if column != nil {
			places = append(places, column.all())
		}
	}
	order := make([]int, spots)
	for i := range order {
		order[i] = i
	}
	byPlace := func(a, b int) int {
		for _, place := range places {
			if place[a] != place[b] {
				return cmp.Compare(place[a], place[b])
			}
		}
		return 0
	}
	if slices.IsSortedFunc(order, byPlace) {
		return places
	}
	slices.SortStableFunc(order, byPlace)
	t.pick(order)
	for i := range places {
		places[i] = table.Pick(places[i], order)
	}
	return places
}

func (f *firstScan) checkAlignment(t *dataTable, places [][]float64) error {
	ours, theirs := f.probes().texts, t.probes().texts
	var cause string
	switch {
	case len(ours) != len(theirs):
		cause = fmt.Sprintf("it has %d spots, and that has %d", len(theirs), len(ours))
	case !slices.Equal(ours, theirs):
		row := firstDifference(ours, theirs)
		cause = fmt.Sprintf("spot %d is %s here, and %s there", row+1, excerpt(theirs[row]), excerpt(ours[row]))
	case !slices.EqualFunc(f.position, places, func(a, b []float64) bool { return slices.Compare(a, b) == 0 }): // NaN equals NaN here.
		cause = "they are in other places"
	default:
		return nil
	}
	return refuse(Position{File: t.file}.problem("the spots do not line up with those of %s: %s; an experiment's arrays must be of one design", f.file, cause))
}
