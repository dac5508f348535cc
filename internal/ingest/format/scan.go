package format

import (
	"context"
	"math"
	"slices"

	"dmh/internal/experiment"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/unpack"
)

// scanLayout names the columns of a scanner's file, by their keys. With one, and a header
// to be recognised by, a new scanner's format is complete.
type scanLayout struct {
	// red and green are the foreground and the background of Cy5 and of Cy3. A file of
	// one dye has only a signal.
	red, green [2]string
	signal     string

	places    []string // from the outermost in
	hasBlocks bool     // the first of them is the print-tip block
	probe     []string // in order of preference; none if the names come from the design
	gene      string
	location  string

	// hasNoQuoting is for a format in which a quotation mark is a character like any other.
	hasNoQuoting bool

	// describe, if set, binds further annotation.
	describe func(b *binding)

	// judge, if set, gives a spot's flag and saturation. It gets each of the flags columns as
	// a number, which is NaN where the file lacks it.
	flags []string
	judge func(flags []float64) (flag int8, isSaturated bool)
}

func refuseOneColour(rows *delimited.Table) error {
	return rows.At(-1).Problem("this scan has only one colour, and a methylation ratio needs two channels, red and green").Err()
}

// read parses one array's file. Only an upload's first scan gives annotation, since all
// must be of one design.
func (l scanLayout) read(ctx context.Context, in *input) (*parsed.Table, error) {
	rows := in.rows
	rows.ForgetRecoded() // GenePix's own header has a ², and none of it is kept.
	rows.IsOneLine = l.hasNoQuoting
	t := in.newTable()
	t.IsPointUsual = true
	t.Scan = &parsed.Scan{Name: unpack.Stem(t.File), IsOneDye: l.signal != ""}

	b := bind(rows, t)
	if err := l.bindIntensities(b); err != nil {
		return nil, err
	}
	if l.probe != nil && !rows.HasAny(l.probe...) {
		return nil, rows.At(-1).Problem("the scan lacks the column %s", l.probe[0]).Err()
	}
	b.annotation(rows.Column(l.probe...), experiment.ColumnProbe)
	if in.latestSpots == nil {
		l.bindAnnotation(b)
	} else if len(in.latestSpots.Places) > 0 {
		rows.ExpectedRows = len(in.latestSpots.Places[0])
	}
	places := b.numbersOf(l.places)
	flags := b.numbersOf(l.flags)

	outcome, err := b.parse(ctx, in.Report)
	if err != nil {
		return nil, err
	}
	if l.judge != nil {
		l.judgeSpots(t, flags, outcome.Rows)
	}
	if in.keepSpots(t, l.spotsOf(t, places)) {
		// Of all that was read, only the measurements are kept.
		outcome.Use.Cells -= outcome.Rows * len(t.Data)
		rows.File.Budget.Drop(budget.Use{Cells: max(outcome.Use.Cells, 0), TextBytes: outcome.Use.TextBytes})
	}
	return t, nil
}

func (l scanLayout) bindIntensities(b *binding) error {
	rows := b.rows
	if l.signal != "" {
		b.data(rows.Column(l.signal), "")
		return nil
	}
	if rows.HasAny(l.red[0]) != rows.HasAny(l.green[0]) {
		return refuseOneColour(rows)
	}
	keys := []string{l.red[0], l.green[0]}
	if l.red[1] != "" && rows.HasAny(l.red[1], l.green[1]) {
		keys = append(keys, l.red[1], l.green[1])
	}
	fields := []experiment.Field{parsed.Cy5, parsed.Cy3, parsed.Cy5.Background(), parsed.Cy3.Background()}
	for i, key := range keys {
		if !rows.HasAny(key) {
			return rows.At(-1).Problem("the scan lacks the column %s; export it again with median signals and backgrounds", key).Err()
		}
		b.data(rows.Column(key), fields[i])
	}
	return nil
}

func (l scanLayout) bindAnnotation(b *binding) {
	if l.probe == nil {
		return
	}
	if l.gene != "" {
		b.annotation(b.rows.Column(l.gene), experiment.ColumnGene)
	}
	if l.location != "" {
		b.annotation(b.rows.Column(l.location), header.Location)
	}
	b.annotation(b.rows.Column(header.ControlType), experiment.ColumnExcluded)
	if l.describe != nil {
		l.describe(b)
	}
}

func (b *binding) numbersOf(keys []string) []*delimited.Numbers {
	columns := make([]*delimited.Numbers, len(keys))
	for i, key := range keys {
		columns[i] = b.numbers(b.rows.Column(key))
	}
	return columns
}

func (l scanLayout) judgeSpots(t *parsed.Table, columns []*delimited.Numbers, spots int) {
	at := t.Data[0].At.Row()
	flag := parsed.NewColumn(at, experiment.Flag)
	flag.Codes = make([]int8, spots)
	saturated := parsed.NewColumn(at, experiment.Saturated)
	saturated.Codes = make([]int8, spots)

	flags := slices.Repeat([]float64{math.NaN()}, len(columns))
	for row := range spots {
		for i, column := range columns {
			if column.Values != nil {
				flags[i] = column.Values[row]
			}
		}
		code, isSaturated := l.judge(flags)
		flag.Codes[row] = code
		if isSaturated {
			saturated.Codes[row] = 1
		}
	}
	t.Data = append(t.Data, flag, saturated)
}

func (l scanLayout) spotsOf(t *parsed.Table, places []*delimited.Numbers) *parsed.Spots {
	spots := &parsed.Spots{HasBlocks: l.hasBlocks}
	if t.Probes() != nil {
		spots.Names = t.Probes().Texts()
	}
	for _, place := range places {
		if place.Values != nil {
			spots.Places = append(spots.Places, place.Values)
		}
	}
	return spots
}

// keepSpots gives a scan its spots, and reports whether it shares those of the latest one.
func (r *Reader) keepSpots(t *parsed.Table, spots *parsed.Spots) (isShared bool) {
	latest := r.latestSpots
	if latest != nil {
		t.Annotations = nil
		isShared = slices.Equal(latest.Names, spots.Names) && slices.EqualFunc(latest.Places, spots.Places, parsed.SameNumbers)
	}
	if !isShared {
		r.latestSpots = spots
	}
	t.Scan.Spots = r.latestSpots
	return isShared
}
