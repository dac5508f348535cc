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

// WorkingBytes estimates the memory that it takes to select a query's rows, and to hold
// some of them.
func (s Stored) WorkingBytes(query Query, rows int) int64 {
	const perRow, perTerm, perCell, perScatteredCell = 24, 32, 24, 56
	cells := int64(min(rows, s.Len)) * int64(len(s.Fields))
	if terms := len(query.filters) + len(query.order); terms > 0 {
		return int64(s.Len)*int64(perRow+perTerm*terms) + perScatteredCell*cells
	}
	return perCell * cells
}

// selection is the rows that a query yields.
type selection struct {
	len  int
	rows []int       // in the order stored; nil for every row, which needs no list
	keys [][]float64 // to sort upwards by, with an entry for every row of the table
}

// selectRows reads only the columns that the query names.
func (s Stored) selectRows(ctx context.Context, query Query) (selection, error) {
	var ranges []Range
	for _, f := range query.filters {
		ranges = append(ranges, Range{Column: f.column, Length: wholeColumn})
	}
	for _, key := range query.order {
		ranges = append(ranges, Range{Column: key.column, Length: wholeColumn})
	}
	selected := selection{len: s.Len}
	if len(ranges) == 0 {
		return selected, nil
	}
	slices.SortFunc(ranges, func(a, b Range) int { return a.Column - b.Column })
	ranges = slices.Compact(ranges)
	columns := make([]Values, len(s.Fields))
	err := s.Read(ctx, ranges, func(i int, data []byte) {
		if column := ranges[i].Column; s.Fields[column].Kind == KindText {
			columns[column] = decodeLabels(s.Len, data)
		} else {
			columns[column] = decode(s.Fields[column].Kind, s.Len, data)
		}
	})
	if err != nil {
		return selected, err
	}

	selected.rows = sequence(0, s.Len)
	for _, f := range query.filters {
		selected.rows = f.apply(columns[f.column], selected.rows)
	}
	for _, key := range query.order {
		selected.keys = append(selected.keys, key.numbers(columns[key.column]))
	}
	selected.len = len(selected.rows)
	return selected, nil
}

// apply tests each distinct text only once.
func (f filter) apply(values Values, rows []int) []int {
	labels, isText := values.(Labels)
	if !isText {
		return slices.DeleteFunc(rows, func(row int) bool { return !f.keep(values.cell(row)) })
	}
	passes := make([]bool, len(labels.Names))
	for i := range passes {
		passes[i] = f.keep(labels.Names.cell(i))
	}
	return slices.DeleteFunc(rows, func(row int) bool { return !passes[labels.Index[row]] })
}

// numbers stands for a column by numbers that rise in the key's order, with missing
// values last in either direction.
func (k sortKey) numbers(values Values) []float64 {
	keys := make([]float64, values.Len())
	if labels, isText := values.(Labels); isText {
		ranks := ranksOf(labels.Names)
		for row, name := range labels.Index {
			keys[row] = ranks[name]
		}
	} else {
		copy(keys, Floats(values))
	}
	sign := float64(1 - 2*stats.Indicator(k.descending))
	for row, v := range keys {
		if keys[row] = sign * v; (cell{number: v}).missing() {
			keys[row] = math.Inf(1)
		}
	}
	return keys
}

func ranksOf(names Texts) []float64 {
	order, ranks := sequence(0, len(names)), make([]float64, len(names))
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	for rank, i := range order {
		if ranks[i] = float64(rank) + names.cell(i).number; rank > 0 && names[i] == names[order[rank-1]] {
			ranks[i] = ranks[order[rank-1]]
		}
	}
	return ranks
}

// window returns some of the rows in their final order. It sorts only those whose first
// key lies within the window's, so a page of a million rows takes linear time.
func (s selection) window(offset, limit int) []int {
	from := min(offset, s.len)
	to := from + min(limit, s.len-from)
	switch {
	case s.rows == nil || from == to:
		return sequence(from, to)
	case s.keys == nil:
		return s.rows[from:to]
	}

	first := Pick(s.keys[0], s.rows)
	low := stats.Select(first, from)
	high := stats.Select(first[from:], to-1-from)
	var within []int
	before := 0
	for _, row := range s.rows {
		if key := s.keys[0][row]; key >= low && key <= high {
			within = append(within, row)
		} else {
			before += stats.Indicator(key < low)
		}
	}
	slices.SortFunc(within, func(a, b int) int {
		for _, key := range s.keys {
			if key[a] != key[b] {
				return cmp.Compare(key[a], key[b])
			}
		}
		return a - b // Ties keep the stored order, so pages never overlap.
	})
	return within[from-before : to-before]
}
