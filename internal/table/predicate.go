package table

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// predicate builds one comparison. As in SQL, a missing value passes none but
// the test for being missing.
func predicate(kind Kind, op, operand string) (func(cell) bool, error) {
	if op == "==" { // as R and Python have it
		op = "="
	}
	isEquality := op == "=" || op == "!="
	if isEquality && (operand == missingText || operand == "null") {
		return func(c cell) bool { return c.missing() == (op == "=") }, nil
	}

	var test func(cell) bool
	switch {
	case kind == KindText && isEquality:
		test = func(c cell) bool { return holdsItem(c.text, operand) == (op == "=") }
	case kind == KindText && op == "~":
		test = containing(operand)
	case kind == KindText:
		return nil, fmt.Errorf("%s does not apply to text", op)
	case op == "~":
		return nil, errors.New("~ applies only to text")
	default:
		number, err := parseOperand(kind, operand)
		if err != nil {
			return nil, err
		}
		test = comparingWith(op, number)
	}
	return func(c cell) bool { return !c.missing() && test(c) }, nil
}

func containing(part string) func(cell) bool {
	lower := strings.ToLower(part)
	return func(c cell) bool { return strings.Contains(strings.ToLower(c.text), lower) }
}

func comparingWith(op string, number float64) func(cell) bool {
	switch op {
	case "<":
		return func(c cell) bool { return c.number < number }
	case "<=":
		return func(c cell) bool { return c.number <= number }
	case ">":
		return func(c cell) bool { return c.number > number }
	case ">=":
		return func(c cell) bool { return c.number >= number }
	case "!=":
		return func(c cell) bool { return c.number != number }
	default:
		return func(c cell) bool { return c.number == number }
	}
}

// holdsItem reports whether text is item, or a ;-separated list that has it.
func holdsItem(text, item string) bool {
	for part := range strings.SplitSeq(text, ";") {
		if strings.EqualFold(strings.TrimSpace(part), item) {
			return true
		}
	}
	return strings.EqualFold(text, item)
}

func parseOperand(kind Kind, operand string) (float64, error) {
	if kind == KindBool {
		truth, err := strconv.ParseBool(operand)
		if err != nil {
			return 0, fmt.Errorf("%q is neither true nor false", operand)
		}
		return Bools{truth}.cell(0).number, nil
	}
	number, err := strconv.ParseFloat(operand, 64)
	if err != nil || math.IsNaN(number) {
		return 0, fmt.Errorf("%q is not a number", operand)
	}
	return number, nil
}
