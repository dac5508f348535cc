package delimited

import (
	"bytes"
	"math"
	"slices"

	"dmh/internal/ingest/problem"
)

// Decimal is the mark before the fraction of a number.
type Decimal string

// The decimal marks. The other of the two may separate thousands.
const (
	Point Decimal = "point"
	Comma Decimal = "comma"
)

// MaxLog2 is beyond any scanner's intensity on the log2 scale, and below any array's median
// intensity on the raw scale.
const MaxLog2 = 32

// marks records how a column uses the two marks.
type marks struct {
	point, comma markUse
}

func (m *marks) of(mark byte) *markUse {
	if mark == '.' {
		return &m.point
	}
	return &m.comma
}

type markUse struct {
	decimal      sighting // the first cell in which it is certainly the decimal mark
	doubtful     sighting // the first cell in which it may separate thousands
	doubtfulRows []int32
}

// sighting is the first cell of some kind.
type sighting struct {
	line int
	cell string
}

func (s *sighting) isSeen() bool {
	return s.line > 0
}

func (s *sighting) note(line int, cell []byte) {
	if !s.isSeen() {
		*s = sighting{line: line, cell: string(cell)}
	}
}

// note records a number that has this mark once, and not the other.
func (u *markUse) note(number []byte, mark byte, line, row int) {
	if !mayGroupThousands(number, mark) {
		u.decimal.note(line, number)
		return
	}
	u.doubtful.note(line, number)
	u.doubtfulRows = append(u.doubtfulRows, int32(row))
}

// mayGroupThousands reports whether a number with one mark looks like 12,345.
func mayGroupThousands(number []byte, mark byte) bool {
	if number[0] == '-' || number[0] == '+' {
		number = number[1:]
	}
	at := len(number) - 4
	if at < 1 || at > 3 || number[at] != mark || number[0] == '0' {
		return false
	}
	return !bytes.ContainsFunc(number[at:], func(r rune) bool { return r > '9' }) // such as an exponent
}

// extend adds the use in the rows that follow the first rowsBefore.
func (u *markUse) extend(later markUse, rowsBefore int) {
	if !u.decimal.isSeen() {
		u.decimal = later.decimal
	}
	if !u.doubtful.isSeen() {
		u.doubtful = later.doubtful
	}
	if u.decimal.isSeen() {
		u.doubtfulRows = nil // There is no doubt left.
		return
	}
	for _, row := range later.doubtfulRows {
		u.doubtfulRows = append(u.doubtfulRows, row+int32(rowsBefore))
	}
}

// Settle decides the column's decimal mark, unless that is stated, and corrects the cells
// in which the other mark separated thousands. It must come before any reordering.
// isPointUsual says that a program wrote the numbers, so that 12.345 is a decimal.
func (c *Numbers) Settle(stated Decimal, isPointUsual bool, found *problem.List) {
	point, comma := c.marks.point, c.marks.comma
	c.marks = marks{}
	hasPoint := point.decimal.isSeen()
	hasComma := comma.decimal.isSeen()

	switch {
	case hasPoint && hasComma:
		found.Add(c.At.OnLine(max(point.decimal.line, comma.decimal.line)).Problem(
			"the column has a decimal point on line %d (%s) and a decimal comma on line %d (%s); use one or the other",
			point.decimal.line, point.decimal.cell, comma.decimal.line, comma.decimal.cell))
	case stated == Comma && hasPoint:
		found.Add(c.At.OnLine(point.decimal.line).Problem("%s has a decimal point, but decimal is stated as comma", point.decimal.cell))
	case stated == Point && hasComma:
		found.Add(c.At.OnLine(comma.decimal.line).Problem("%s has a decimal comma, but decimal is stated as point", comma.decimal.cell))
	case stated == Point || hasPoint:
		c.toThousands(comma.doubtfulRows)
	case stated == Comma || hasComma:
		c.toThousands(point.doubtfulRows)
	case comma.doubtful.isSeen():
		found.Add(c.ambiguous(comma.doubtful))
	case point.doubtful.isSeen() && !isPointUsual && !c.mayBeLogarithms():
		found.Add(c.ambiguous(point.doubtful))
	}
}

// mayBeLogarithms matters as those are often written with three decimals, and never run
// to thousands.
func (c *Numbers) mayBeLogarithms() bool {
	return !slices.ContainsFunc(c.Values, func(v float64) bool { return v > MaxLog2 })
}

func (c *Numbers) ambiguous(s sighting) problem.Problem {
	return c.At.OnLine(s.line).Problem("%s may hold a decimal mark or a thousands separator, "+
		"and no other cell of the column says which; state decimal as point or comma", s.cell)
}

func (c *Numbers) toThousands(rows []int32) {
	for _, row := range rows {
		c.Values[row] = math.Round(c.Values[row] * 1000)
	}
}
