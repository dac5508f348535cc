package delimited

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/ingest/problem"
)

var (
	missingNumbers = []string{"", "na", "n/a", "#n/a", "null"}

	groupedByCommas = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	groupedByPoints = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
)

// Numbers is a column of numbers that are written with either decimal mark.
//
// A cell such as 12,345 does not say which mark it holds. It is read as a decimal, and
// put right by [Numbers.Settle] once the whole column is known.
type Numbers struct {
	At     problem.Position // of its header
	Values []float64        // NaN where missing

	// IsTentative is for a column that may turn out to hold anything. Cells that are no
	// numbers are then missing, and listed in Faults for the case that it is used.
	IsTentative bool
	Faults      problem.List

	marks  marks
	blocks blocks[float64]
}

// HasNumbers reports whether any cell is a number.
func (c *Numbers) HasNumbers() bool {
	return slices.ContainsFunc(c.Values, func(v float64) bool { return !math.IsNaN(v) })
}

// IsBlank reports whether every cell is missing.
func (c *Numbers) IsBlank() bool {
	return len(c.Faults) == 0 && !c.HasNumbers()
}

func (c *Numbers) newPiece(t *Table) piece {
	return &numberPiece{index: c.At.Column - 1, column: c, table: t}
}

func (c *Numbers) finish() {
	c.Values = c.blocks.take()
}

type numberPiece struct {
	index  int
	values []float64
	marks  marks
	faults problem.List
	column *Numbers
	table  *Table
}

func (p *numberPiece) reset() {
	p.values = p.values[:0]
	p.marks = marks{}
	p.faults = nil
}

func (p *numberPiece) add(row *Row, found *problem.List) {
	cell := row.raw(p.index)
	value, mark, isPlain := parsePlain(cell)
	if !isPlain {
		cell = bytes.TrimSpace(row.value(p.index))
		value, mark, isPlain = parsePlain(cell)
	}
	switch {
	case !isPlain:
		value = p.parseAny(cell, row.Line, found)
	case mark == '.' && !p.marks.point.decimal.isSeen():
		p.marks.point.note(cell, '.', row.Line, len(p.values))
	case mark == ',' && !p.marks.comma.decimal.isSeen():
		p.marks.comma.note(cell, ',', row.Line, len(p.values))
	}
	p.values = append(p.values, value)
}

// parseAny reads any spelling of a number or of a missing one.
func (p *numberPiece) parseAny(cell []byte, line int, found *problem.List) float64 {
	if len(cell) == 0 || string(cell) == "NA" {
		return math.NaN()
	}
	if p.column.IsTentative {
		found = &p.faults
		if found.IsFull() && cell[0] >= 'A' {
			return math.NaN() // A column of words is spared the rest.
		}
	}
	text := strings.Replace(string(cell), "−", "-", 1)
	plain, mark, isGrouped := withDecimalPoint(text)
	value, err := strconv.ParseFloat(plain, 64)
	switch {
	case err != nil && !isMissing(text):
		at := p.column.At.OnLine(line)
		found.Add(at.Problem("%s is not a number; write NA or nothing for a missing value", problem.Quote(text)))
		return math.NaN()
	case err != nil || math.IsInf(value, 0) || math.IsNaN(value):
		return math.NaN()
	case isGrouped:
		p.marks.of(mark).decimal.note(line, cell)
	case mark != 0 && !p.marks.of(mark).decimal.isSeen():
		p.marks.of(mark).note([]byte(text), mark, line, len(p.values))
	}
	return value + 0 // Adding turns −0 into 0.
}

func isMissing(cell string) bool {
	return slices.ContainsFunc(missingNumbers, func(word string) bool { return strings.EqualFold(cell, word) })
}

// withDecimalPoint rewrites a number for strconv. It returns the decimal mark that the
// number has or implies, if any, and whether the other mark separates its thousands.
func withDecimalPoint(number string) (plain string, mark byte, isGrouped bool) {
	points := strings.Count(number, ".")
	commas := strings.Count(number, ",")
	switch {
	case points+commas == 0:
		return number, 0, false
	case points == 1 && commas == 0:
		return number, '.', false
	case commas == 1 && points == 0:
		return strings.Replace(number, ",", ".", 1), ',', false
	case groupedByCommas.MatchString(number):
		return strings.ReplaceAll(number, ",", ""), '.', true
	case groupedByPoints.MatchString(number):
		return strings.Replace(strings.ReplaceAll(number, ".", ""), ",", ".", 1), ',', true
	}
	return number, 0, false
}

func (p *numberPiece) commit() int64 {
	c := p.column
	c.marks.point.extend(p.marks.point, c.blocks.length)
	c.marks.comma.extend(p.marks.comma, c.blocks.length)
	c.Faults.Add(p.faults...)
	c.blocks.append(p.values, p.table.ExpectedRows)
	return 0
}
