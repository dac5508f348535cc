package format

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"dmh/internal/experiment"
	"dmh/internal/ingest/delimited"
	"dmh/internal/ingest/header"
	"dmh/internal/ingest/parsed"
	"dmh/internal/ingest/problem"
	"dmh/internal/table"
)

// binding gathers the columns of a file that are to be read into a table.
type binding struct {
	rows  *delimited.Table
	table *parsed.Table

	// keepsOtherColumns is set where a column that is no annotation may be a sample.
	keepsOtherColumns bool

	columns    []delimited.Column
	isBound    []bool
	afterParse []func()
}

func bind(rows *delimited.Table, t *parsed.Table) *binding {
	return &binding{rows: rows, table: t, isBound: make([]bool, len(rows.Cells))}
}

func (b *binding) add(index int, column delimited.Column) {
	b.columns = append(b.columns, column)
	b.isBound[index] = true
}

// unbound lists the columns that nothing reads yet.
func (b *binding) unbound() []int {
	var indexes []int
	for i, isBound := range b.isBound {
		if !isBound {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// data reads a column of measurements.
func (b *binding) data(index int, field experiment.Field) *parsed.Column {
	column := parsed.NewColumn(b.rows.At(index), field)
	b.add(index, &column.Numbers)
	b.table.Data = append(b.table.Data, column)
	return column
}

// numbers reads a column that is no part of the table. It stays empty for the index −1.
func (b *binding) numbers(index int) *delimited.Numbers {
	column := &delimited.Numbers{At: b.rows.At(index)}
	if index >= 0 {
		b.add(index, column)
	}
	return column
}

// annotation reads a column that describes the probes. It does nothing for the index −1.
func (b *binding) annotation(index int, name string) {
	if index < 0 {
		return
	}
	switch name {
	case experiment.ColumnControl, experiment.ColumnExcluded:
		isControlType := b.rows.Keys[index] == header.ControlType
		b.mark(index, name, func(row *delimited.Row) (bool, error) {
			if isControlType {
				return isArrayControl(row.Value(index)), nil
			}
			return delimited.ParseBool(row.Value(index))
		})
	case experiment.ColumnStart, experiment.ColumnEnd, experiment.ColumnBlock:
		numbers := b.numbers(index)
		numbers.IsTentative = name == experiment.ColumnBlock || b.table.IsProbes && b.table.GEO != nil
		b.describe(index, name, func() table.Values { return table.Numbers(numbers.Values) }).Numbers = numbers
	default:
		texts := &delimited.Texts{At: b.rows.At(index)}
		b.add(index, texts)
		b.describe(index, name, func() table.Values { return table.Texts(texts.Values) })
	}
}

// mark reads an annotation that is true or false.
func (b *binding) mark(index int, name string, convert func(*delimited.Row) (bool, error)) {
	bools := &delimited.Values[bool]{At: b.rows.At(index), Convert: convert}
	b.add(index, bools)
	b.describe(index, name, func() table.Values { return table.Bools(bools.Values) })
}

func (b *binding) describe(index int, name string, values func() table.Values) *parsed.Annotation {
	annotation := &parsed.Annotation{At: b.rows.At(index), Name: name}
	b.table.Annotations = append(b.table.Annotations, annotation)
	b.afterParse = append(b.afterParse, func() { annotation.Values = values() })
	return annotation
}

// isArrayControl reads Agilent's ControlType, which is a signed number in its own files and
// a word, such as pos or false, in GenePix's and GEO's. Other makers have words for ordinary
// probes too, so only those that are known to mean a control count.
func isArrayControl(cell string) bool {
	truth, err := delimited.ParseBool(cell)
	if err == nil {
		return truth
	}
	number, err := strconv.ParseFloat(cell, 64)
	if err == nil {
		return number != 0
	}
	return controlWord.MatchString(header.Key(cell))
}

var controlWord = regexp.MustCompile(`^(pos|neg|ignore|control|ctrl|spike|blank|empty|buffer|corner|dark|bright|deletion|qc|landmark|fiducial)`)

// parse reads the rows.
func (b *binding) parse(ctx context.Context, report *problem.Report) (delimited.Outcome, error) {
	outcome, err := b.rows.Parse(ctx, b.columns...)
	if err != nil {
		return outcome, err
	}
	for _, finish := range b.afterParse {
		finish()
	}
	for _, annotation := range slices.Clone(b.table.Annotations) {
		b.checkAnnotation(annotation, report)
	}
	splitLocations(b.table)
	return outcome, nil
}

// checkAnnotation deals with the columns that hold something other than their headers suggest.
func (b *binding) checkAnnotation(annotation *parsed.Annotation, report *problem.Report) {
	numbers := annotation.Numbers
	switch {
	case annotation.Name == experiment.ColumnBlock && (numbers.Faults != nil || !parsed.AreBlocks(numbers.Values)):
		b.table.Drop(annotation.Name)
		if b.keepsOtherColumns {
			b.table.Data = append(b.table.Data, &parsed.Column{Numbers: *numbers})
			slices.SortFunc(b.table.Data, func(x, y *parsed.Column) int { return x.At.Column - y.At.Column })
		} else {
			report.WarnIgnored(annotation.At)
		}
	case annotation.Name == experiment.ColumnIsland && areYesOrNo(annotation.Texts(), b.table.Design != nil):
		b.table.Drop(annotation.Name)
		report.Warn("%s: column %s is ignored, as it says whether a probe is in an island, and not in which", b.table.File, annotation.At.Header)
	case annotation.Name == experiment.ColumnExcluded && header.Key(annotation.At.Header) == header.ControlType:
		warnOfManyControls(annotation, report)
	case numbers != nil && numbers.Faults != nil:
		report.Warn("%s: this cell is no number, so it and others like it are taken as missing", numbers.Faults[0].Position)
	}
}

// areYesOrNo counts 1 and 0 only where asked to, since a user may number islands.
func areYesOrNo(cells []string, withDigits bool) bool {
	return hasText(cells) && !slices.ContainsFunc(cells, func(cell string) bool {
		_, err := delimited.ParseBool(cell)
		return err != nil || !withDigits && delimited.IsWhole(cell)
	})
}

func warnOfManyControls(annotation *parsed.Annotation, report *problem.Report) {
	marks, _ := annotation.Values.(table.Bools)
	controls := 0
	for _, isControl := range marks {
		if isControl {
			controls++
		}
	}
	if 2*controls > len(marks) {
		report.Warn("%s: column %s marks %d of the %d probes as the array's own controls, which no analysis uses",
			annotation.At.File, annotation.At.Header, controls, len(marks))
	}
}
