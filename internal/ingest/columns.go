package ingest

import (
	"errors"
	"math"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// dataColumn holds one field of one array, or a column that may turn out to.
type dataColumn struct {
	numberColumn

	codes []int8 // in place of the numbers, for a scanner's flags
	at    Position

	// A column belongs to an array by its header's stem, or else by the sample sheet.
	stem  string
	id    experiment.ArrayID
	field experiment.Field

	// A column whose header names no field may hold anything, so its faults count
	// only if it is used.
	tentative  bool
	faults     problems
	hasNumbers bool
	hasCells   bool
}

func (c *dataColumn) add(cell string, line int) error {
	if !c.tentative {
		return c.numberColumn.add(cell, line)
	}
	if c.faults.full() {
		c.hasNumbers = c.hasNumbers || isNumber(cell)
		return nil
	}
	if err := c.numberColumn.add(cell, line); err != nil {
		c.faults.add(c.at.onLine(line).problem("%v", err))
		c.hasCells = true
	} else if !c.hasNumbers && !math.IsNaN(c.values[len(c.values)-1]) {
		c.hasNumbers, c.hasCells = true, true
	}
	return nil
}

// pick reorders a settled column.
func (c *dataColumn) pick(rows []int) {
	c.values, c.codes = table.Pick(c.values, rows), table.Pick(c.codes, rows)
}

// annotationColumn describes the probes. It fills the slice that suits its kind.
type annotationColumn struct {
	at      Position
	name    string
	texts   table.Texts
	bools   table.Bools
	numbers numberColumn

	parseText func(cell string) (string, error)
	parseBool func(cell string) (bool, error)
	latest    string // the latest cell of text, which the next often repeats
}

// annotation returns a parser for one of the wide table's annotation columns, or for
// any other column of text.
func (r *rowReader) annotation(column int, name string) *annotationColumn {
	c := &annotationColumn{at: r.at(column), name: name}
	switch name {
	case experiment.ColumnStart, experiment.ColumnEnd:
	case experiment.ColumnControl, experiment.ColumnExcluded:
		if c.parseBool = parseBool; r.keys[column] == keyControlType {
			c.parseBool = isArrayControl
		}
	default:
		c.parseText = r.text
	}
	return c
}

func (c *annotationColumn) add(cell string, line int) (err error) {
	switch {
	case c.parseText != nil:
		var text string
		if len(c.texts) > 0 && cell == c.latest {
			text = c.texts[len(c.texts)-1]
		} else if text, err = c.parseText(cell); err == nil {
			c.latest = cell
		}
		c.texts = append(c.texts, text)
	case c.parseBool != nil:
		var truth bool
		truth, err = c.parseBool(cell)
		c.bools = append(c.bools, truth)
	default:
		err = c.numbers.add(cell, line)
	}
	return err
}

func (c *annotationColumn) values() table.Values {
	switch {
	case c.texts != nil:
		return c.texts
	case c.bools != nil:
		return c.bools
	default:
		return table.Numbers(c.numbers.all())
	}
}

// pick reorders a settled column.
func (c *annotationColumn) pick(rows []int) {
	c.texts, c.bools, c.numbers.values = table.Pick(c.texts, rows), table.Pick(c.bools, rows), table.Pick(c.numbers.values, rows)
}

func parseBool(cell string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(cell)) {
	case "1", "1.0", "1,0", "true", "t", "yes", "y":
		return true, nil
	case "0", "0.0", "0,0", "false", "f", "no", "n", "", "na", "nan", "null":
		return false, nil
	}
	return false, errors.New(excerpt(cell) + " is none of 1, 0, true, false, yes, no or empty")
}

// isArrayControl reads Agilent's ControlType, which is a signed number in its own
// files and a word, such as pos or false, in GenePix's.
func isArrayControl(cell string) (bool, error) {
	truth, err := parseBool(cell)
	return truth || err != nil, nil
}
