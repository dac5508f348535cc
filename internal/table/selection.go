package table

import (
	"cmp"
	"context"
	"slices"
	"strings"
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

// selection is the list of rows that a query yields.
type selection struct {
	len  int
	rows []int // nil for every row in the order stored, which needs no list
}

func (s selection) window(offset, limit int) []int {
	from := min(offset, s.len)
	to := from + min(limit, s.len-from)
	if s.rows == nil {
		return sequence(from, to)
	}
	return s.rows[from:to]
}

// selectRows reads only the columns that the query names.
func (s Stored) selectRows(ctx context.Context, query Query) (selection, error) {
	var needed []int
	for _, f := range query.filters {
		needed = append(needed, f.column)
	}
	for _, key := range query.order {
		needed = append(needed, key.column)
	}
	if len(needed) == 0 {
		return selection{len: s.Len}, nil
	}
	slices.Sort(needed)
	needed = slices.Compact(needed)
	loaded, err := s.columns(ctx, needed)
	if err != nil {
		return selection{}, err
	}
	columns := make([]Values, len(s.Fields))
	for i, position := range needed {
		columns[position] = loaded[i]
	}

	rows := sequence(0, s.Len)
	for _, f := range query.filters {
		rows = slices.DeleteFunc(rows, func(row int) bool { return !f.keep(columns[f.column].cell(row)) })
	}
	if len(query.order) > 0 {
		slices.SortFunc(rows, func(a, b int) int {
			for _, key := range query.order {
				if order := key.compare(columns[key.column].cell(a), columns[key.column].cell(b)); order != 0 {
					return order
				}
			}
			return a - b // Ties keep the stored order, so pages never overlap.
		})
	}
	return selection{len: len(rows), rows: rows}, nil
}

// compare puts missing values last, in either direction.
func (k sortKey) compare(a, b cell) int {
	switch {
	case a.missing() && b.missing():
		return 0
	case a.missing():
		return +1
	case b.missing():
		return -1
	case k.descending:
		a, b = b, a
	}
	return cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(a.text, b.text))
}
