package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Query selects and orders the rows of one table. The zero value keeps all rows,
// in the order stored.
type Query struct {
	filters []filter
	order   []sortKey
}

type filter struct {
	column int
	keep   func(cell) bool
}

type sortKey struct {
	column     int
	descending bool
}

// operators lists the longer spellings first, so that the first prefix is right.
var operators = []string{"==", "!=", "<=", ">=", "=", "<", ">", "~"}

// ParseQuery reads filters such as "direction=hyper" or "samples.A1>=0.5", and a
// sort order such as "-case_score,probe". The error lists every fault.
func ParseQuery(fields []Field, filters []string, sort string) (Query, error) {
	columns := make(map[string]int, 2*len(fields))
	for i, header := range headers(fields) {
		columns[header] = i
	}
	for i, field := range fields {
		columns[field.path()] = i
	}

	var (
		query  Query
		faults []error
	)
	for _, expression := range filters {
		f, err := parseFilter(expression, fields, columns)
		if err != nil {
			faults = append(faults, fmt.Errorf("filter %q: %w", expression, err))
		}
		query.filters = append(query.filters, f)
	}
	keys := strings.FieldsFunc(sort, func(r rune) bool { return r == ',' })
	if _, isOneName := columns[strings.TrimPrefix(sort, "-")]; isOneName {
		keys = []string{sort} // A sample's name may hold a comma.
	}
	for _, key := range keys {
		name, descending := strings.CutPrefix(strings.TrimSpace(key), "-")
		column, ok := columns[name]
		if !ok {
			faults = append(faults, fmt.Errorf("sort %q: no such column; %s", key, listColumns(fields)))
		}
		query.order = append(query.order, sortKey{column: column, descending: descending})
	}
	return query, errors.Join(faults...)
}

func parseFilter(expression string, fields []Field, columns map[string]int) (filter, error) {
	fault := fmt.Sprintf("expected a column, one of %s, and a value", strings.Join(operators, " "))
	// A sample's name may hold an operator, so look for the longest column name.
	for end := len(expression) - 1; end > 0; end-- {
		rest := expression[end:]
		op := slices.IndexFunc(operators, func(op string) bool { return strings.HasPrefix(rest, op) })
		if op < 0 {
			continue
		}
		name := strings.TrimSpace(expression[:end])
		fault = fmt.Sprintf("there is no column %q", name)
		if column, ok := columns[name]; ok {
			keep, err := predicate(fields[column].Kind, operators[op], strings.TrimSpace(rest[len(operators[op]):]))
			return filter{column: column, keep: keep}, err
		}
	}
	return filter{}, fmt.Errorf("%s; %s", fault, listColumns(fields))
}

func listColumns(fields []Field) string {
	const most = 30
	names := headers(fields)
	if len(names) > most {
		names = append(names[:most], "…")
	}
	return "the columns are " + strings.Join(names, ", ")
}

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
		lower := strings.ToLower(operand)
		test = func(c cell) bool { return strings.Contains(strings.ToLower(c.text), lower) }
	case kind == KindText:
		return nil, fmt.Errorf("%s does not apply to text", op)
	case op == "~":
		return nil, errors.New("~ applies only to text")
	default:
		number, err := parseOperand(kind, operand)
		if err != nil {
			return nil, err
		}
		// passes is indexed by the outcome of the comparison: less, equal, greater.
		passes := [3]bool{op == "!=" || op[0] == '<', op != "!=" && strings.HasSuffix(op, "="), op == "!=" || op[0] == '>'}
		test = func(c cell) bool { return passes[cmp.Compare(c.number, number)+1] }
	}
	return func(c cell) bool { return !c.missing() && test(c) }, nil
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
