package table

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"dmh/internal/stats"
)

// Page returns up to limit of the rows that a query selects, from offset on,
// and the number that it selects in all.
func (s Stored) Page(ctx context.Context, query Query, offset, limit int) (page Table, total int, err error) {
	selected, err := s.selectRows(ctx, query)
	if err != nil {
		return Table{}, 0, err
	}
	page, err = s.Rows(ctx, selected.window(offset, limit))
	return page, selected.len, err
}

// selection is the rows that a query yields.
type selection struct {
	len  int
	rows []int       // in the order stored; nil for every row, which needs no list
	keys [][]float64 // to sort upwards by, with an entry for every row of the table
}

// selectRows reads only the columns that the query names, and holds one at a time.
func (s Stored) selectRows(ctx context.Context, query Query) (selection, error) {
	positions := query.columns()
	if len(positions) == 0 && query.search == nil {
		return selection{len: s.Len}, nil
	}
	var keys [][]float64
	if query.IsSorted() {
		keys = make([][]float64, len(query.order))
	}
	failed := make([]bool, s.Len) // by some filter
	found := make([]bool, s.Len)  // by the search, in some column

	err := s.eachColumn(ctx, positions, func(i int, values Values) {
		for _, f := range query.filters {
			if f.column == positions[i] {
				mark(failed, values, func(c cell) bool { return !f.keep(c) })
			}
		}
		if query.search != nil && values.Kind() == KindText {
			mark(found, values, query.search)
		}
		for k, key := range query.order {
			if key.column == positions[i] {
				keys[k] = key.numbers(values)
			}
		}
	})
	if err != nil {
		return selection{}, err
	}

	rows := make([]int, 0, s.Len)
	for row := range s.Len {
		if !failed[row] && (found[row] || query.search == nil) {
			rows = append(rows, row)
		}
	}
	return selection{len: len(rows), rows: rows, keys: keys}, nil
}

// mark sets the marks of the rows whose cell passes a test. It tests each name of
// Labels once, and a run of equal cells once.
func mark(marks []bool, values Values, test func(cell) bool) {
	if labels, isLabels := values.(Labels); isLabels {
		passes := make([]bool, len(labels.Names))
		mark(passes, labels.Names, test)
		for row, name := range labels.Index {
			marks[row] = marks[row] || passes[name]
		}
		return
	}
	previous := cell{number: math.NaN()} // It equals no cell.
	passes := false
	for row := range marks {
		current := values.cell(row)
		if current != previous {
			passes = test(current)
			previous = current
		}
		marks[row] = marks[row] || passes
	}
}

// numbers stands for a column by numbers that rise in the key's order, with missing
// values last in either direction.
func (k sortKey) numbers(values Values) []float64 {
	var keys []float64
	switch values := values.(type) {
	case Labels:
		ranks := ranksOf(values.Names)
		keys = make([]float64, len(values.Index))
		for row, name := range values.Index {
			keys[row] = ranks[name]
		}
	case Texts:
		keys = ranksOf(values)
	default:
		keys = slices.Clone(Floats(values))
	}
	for row, v := range keys {
		if (cell{number: v}).missing() {
			keys[row] = math.Inf(1)
		} else if k.descending {
			keys[row] = -v
		}
	}
	return keys
}

// ranksOf numbers texts in alphabetical order. Equal texts have equal ranks, and
// missing ones NaN.
func ranksOf(texts Texts) []float64 {
	order := sequence(0, len(texts))
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(texts[a], texts[b]) })
	ranks := make([]float64, len(texts))
	rank := math.NaN()
	previous := ""
	for place, i := range order {
		if texts[i] != previous {
			rank = float64(place)
			previous = texts[i]
		}
		ranks[i] = rank
	}
	return ranks
}

// window returns some of the rows in their final order.
func (s selection) window(offset, limit int) []int {
	from := min(offset, s.len)
	to := from + min(limit, s.len-from)
	switch {
	case s.rows == nil || from == to:
		return sequence(from, to)
	case s.keys == nil:
		return s.rows[from:to]
	default:
		return s.sortedWindow(from, to)
	}
}

// sortedWindow sorts only the rows whose first key lies within the window's, so a page
// of a million rows takes linear time.
func (s selection) sortedWindow(from, to int) []int {
	firstKeys := Pick(s.keys[0], s.rows)
	low := stats.Select(firstKeys, from)
	high := stats.Select(firstKeys[from:], to-1-from)

	// A row carries its first key, which saves most comparisons a trip to far memory.
	type keyedRow struct {
		key float64
		row int
	}
	within := make([]keyedRow, 0, to-from)
	before := 0
	for _, row := range s.rows {
		key := s.keys[0][row]
		if key < low {
			before++
		} else if key <= high {
			within = append(within, keyedRow{key: key, row: row})
		}
	}
	slices.SortFunc(within, func(a, b keyedRow) int {
		switch {
		case a.key < b.key:
			return -1
		case a.key > b.key:
			return 1
		default:
			return s.breakTie(a.row, b.row)
		}
	})

	rows := make([]int, to-from)
	for i := range rows {
		rows[i] = within[from-before+i].row
	}
	return rows
}

// breakTie compares two rows by the keys after the first. Rows that are equal in all
// keep the stored order, so pages never overlap.
func (s selection) breakTie(a, b int) int {
	for _, key := range s.keys[1:] {
		if key[a] != key[b] {
			return cmp.Compare(key[a], key[b])
		}
	}
	return cmp.Compare(a, b)
}
