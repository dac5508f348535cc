package ingest

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Decimal is the mark before the fraction of a number.
type Decimal string

// The decimal marks. The other of the two may separate thousands.
const (
	Point Decimal = "point"
	Comma Decimal = "comma"
)

const chunkLength = 4096

var (
	missingNumbers = []string{"", "na", "n/a", "#n/a", "null"}

	groupedByCommas = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	groupedByPoints = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
)

// numberColumn parses a column of numbers written with either decimal mark.
//
// A cell such as 12,345 does not say which mark it holds. It is read as a
// decimal, and put right by settle once the whole column is known.
type numberColumn struct {
	// The values are gathered in chunks, since growing one slice would copy them
	// several times over and leave the copies as garbage.
	chunks [][]float64
	values []float64 // the latest chunk, or after all, every value

	point markUse
	comma markUse
}

// markUse records how a column uses one of the two marks.
type markUse struct {
	decimal      sighting // the first cell in which it is certainly the decimal mark
	doubtful     sighting // the first cell in which it may separate thousands
	doubtfulRows []int32
}

type sighting struct {
	line int
	cell string
}

func (s *sighting) seen() bool { return s.line > 0 }

func (s *sighting) note(line int, cell string) {
	if !s.seen() {
		*s = sighting{line: line, cell: strings.Clone(cell)}
	}
}

func (c *numberColumn) add(cell string, line int) error {
	value, ok, err := 0.0, false, error(nil)
	// Once a column has shown its kind, most cells need only the fastest parser for it.
	if c.point.decimal.seen() {
		value, err = strconv.ParseFloat(cell, 64)
		ok = err == nil
	} else if !c.comma.decimal.seen() && !c.point.doubtful.seen() {
		whole, err := strconv.Atoi(cell)
		value, ok = float64(whole), err == nil
	}
	if !ok {
		value, err = c.parse(strings.Replace(strings.TrimSpace(cell), "−", "-", 1), line)
	}
	if math.IsNaN(value) || math.IsInf(value, 0) {
		value = math.NaN()
	}
	if len(c.values) == chunkLength {
		c.chunks, c.values = append(c.chunks, c.values), make([]float64, 0, chunkLength)
	}
	c.values = append(c.values, value+0) // Adding turns −0 into 0.
	return err
}

// all returns every value.
func (c *numberColumn) all() []float64 {
	if c.chunks != nil {
		c.chunks, c.values = nil, slices.Concat(append(c.chunks, c.values)...)
	}
	return c.values
}

// parse reads any spelling of a number, and notes what it shows about the marks.
func (c *numberColumn) parse(cell string, line int) (float64, error) {
	points, commas := strings.Count(cell, "."), strings.Count(cell, ",")
	plain, use, doubtful := cell, (*markUse)(nil), false
	switch {
	case points+commas == 0:
		if slices.ContainsFunc(missingNumbers, func(word string) bool { return strings.EqualFold(cell, word) }) {
			return math.NaN(), nil
		}
	case points == 1 && commas == 0:
		use, doubtful = &c.point, mayGroupThousands(cell, '.')
	case commas == 1 && points == 0:
		plain, use, doubtful = strings.Replace(cell, ",", ".", 1), &c.comma, mayGroupThousands(cell, ',')
	case groupedByCommas.MatchString(cell):
		plain, use = strings.ReplaceAll(cell, ",", ""), &c.point
	case groupedByPoints.MatchString(cell):
		plain, use = strings.Replace(strings.ReplaceAll(cell, ".", ""), ",", ".", 1), &c.comma
	}

	value, err := strconv.ParseFloat(plain, 64)
	switch {
	case err != nil:
		return 0, errors.New(excerpt(cell) + " is not a number; write NA or nothing for a missing value")
	case doubtful:
		use.doubtful.note(line, cell)
		use.doubtfulRows = append(use.doubtfulRows, int32(len(c.chunks)*chunkLength+len(c.values)))
	case use != nil:
		use.decimal.note(line, cell)
	}
	return value, nil
}

// mayGroupThousands reports whether a number with one mark looks like 12,345.
func mayGroupThousands(cell string, mark byte) bool {
	digits := strings.TrimLeft(cell, "+-")
	at := strings.IndexByte(digits, mark)
	return at >= 1 && at <= 3 && len(digits) == at+4 && digits[0] != '0' && !strings.ContainsAny(digits, "eE")
}

// settle decides the column's decimal mark, unless it is stated, and corrects
// the cells in which the other mark separated thousands.
func (c *numberColumn) settle(stated Decimal, pointIsUsual bool, column Position) (Problem, bool) {
	c.all()
	defer func() { c.point, c.comma = markUse{}, markUse{} }() // It is settled once.
	point, comma := c.point.decimal, c.comma.decimal
	switch {
	case point.seen() && comma.seen():
		return column.onLine(max(point.line, comma.line)).problem("the column has a decimal point on line %d (%s) and a decimal comma on line %d (%s); use one or the other",
			point.line, point.cell, comma.line, comma.cell), false
	case stated == Comma && point.seen():
		return column.onLine(point.line).problem("%s has a decimal point, but decimal is stated as comma", point.cell), false
	case stated == Point && comma.seen():
		return column.onLine(comma.line).problem("%s has a decimal comma, but decimal is stated as point", comma.cell), false
	case stated == Point || point.seen():
		c.toThousands(c.comma.doubtfulRows)
	case stated == Comma || comma.seen():
		c.toThousands(c.point.doubtfulRows)
	case c.comma.doubtful.seen():
		return ambiguous(column, c.comma.doubtful), false
	case c.point.doubtful.seen() && !pointIsUsual && slices.ContainsFunc(c.values, isRawSized):
		// Logarithms are often written with three decimals, and never run to thousands.
		return ambiguous(column, c.point.doubtful), false
	}
	return Problem{}, true
}

func ambiguous(column Position, s sighting) Problem {
	return column.onLine(s.line).problem("%s may hold a decimal mark or a thousands separator, and no other cell of the column says which; state decimal as point or comma", s.cell)
}

func (c *numberColumn) toThousands(rows []int32) {
	for _, row := range rows {
		c.values[row] = math.Round(c.values[row] * 1000)
	}
}
