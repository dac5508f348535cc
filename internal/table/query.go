package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Query selects and orders the rows of one table. The zero value keeps all rows,
// in the order stored.
type Query struct {
	filters []filter
	order   []sortKey

	search   func(cell) bool // which some cell of a row must pass; nil for no search
	searched []int           // the columns of text
}

// WithSearch returns the query for only those rows that have a text, in any letter case,
// within any of their columns of text. A blank text selects every row.
func (q Query) WithSearch(fields []Field, text string) Query {
	text = strings.TrimSpace(text)
	if text == "" {
		return q
	}
	q.search = containing(text)
	q.searched = nil
	for column, field := range fields {
		if field.Kind == KindText {
			q.searched = append(q.searched, column)
		}
	}
	return q
}

// IsSorted reports whether the query has an order of its own.
func (q Query) IsSorted() bool {
	return len(q.order) > 0
}

// columns returns the positions of the columns that the query reads, each once.
func (q Query) columns() []int {
	positions := slices.Clone(q.searched)
	for _, f := range q.filters {
		positions = append(positions, f.column)
	}
	for _, key := range q.order {
		positions = append(positions, key.column)
	}
	slices.Sort(positions)
	return slices.Compact(positions)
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
		columns[field.Path()] = i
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
			operand := strings.TrimSpace(rest[len(operators[op]):])
			keep, err := predicate(fields[column].Kind, operators[op], operand)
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
