package ingest

import (
	"cmp"
	"context"
	"slices"

	"dmh/internal/parallel"
)

// A batch is large enough to pay for its goroutines, and small enough for the cache.
const (
	batchCells = 128 << 10
	batchRows  = 8 << 10
	batchBytes = 8 << 20
)

// columnParser takes a column's cells one by one.
type columnParser interface {
	add(cell string, line int) error
}

// boundParser is a parser with the column that it reads.
type boundParser struct {
	columnParser

	column int
	found  problems
}

type batch struct {
	cells []string // row by row, one for each parser
	lines []int32
}

// parse feeds each column to its parser, and returns the line of every row. Rows
// for which keep returns false are left out. While one goroutine reads a batch of
// rows, the others parse the batch before it.
func (r *rowReader) parse(parsers []boundParser, keep func(cells []string) bool) ([]int32, error) {
	var (
		found          problems
		lines          []int32
		ready, filling batch
	)
	for first := true; first || len(ready.lines) > 0 && !found.full(); first = false {
		_ = parallel.Each(context.Background(), 1+len(parsers), func(task int) {
			if task == 0 {
				r.fill(&filling, parsers, len(lines)+len(ready.lines), keep, &found)
			} else {
				r.parseColumn(ready, parsers, task-1)
			}
		})
		lines = append(lines, ready.lines...)
		ready, filling = filling, ready
		for i := range parsers {
			found, parsers[i].found = append(found, parsers[i].found...), nil
		}
	}
	if len(lines) == 0 && len(found) == 0 {
		found.add(r.at(-1).problem("the table has a header but no rows"))
	}
	slices.SortStableFunc(found, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	found = found[:min(len(found), maxProblems)]
	return lines, found.err()
}

func (r *rowReader) fill(b *batch, parsers []boundParser, rows int, keep func([]string) bool, found *problems) {
	b.cells, b.lines = b.cells[:0], b.lines[:0]
	for end := r.budget.unpacked + batchBytes; len(b.cells) < batchCells && len(b.lines) < batchRows && r.budget.unpacked < end; {
		cells := r.next(found)
		if cells == nil {
			return
		}
		if !keep(cells) {
			continue
		}
		r.budget.longest = max(r.budget.longest, rows+len(b.lines))
		err := r.budget.addCells(len(parsers))
		if rows+len(b.lines) >= r.maxRows {
			err = limitErrorf("the table passes the limit of %d rows", r.maxRows)
		}
		if err != nil {
			found.add(r.content.explain(r.line, err))
			r.records = nil
			return
		}
		for _, parser := range parsers {
			b.cells = append(b.cells, cells[parser.column])
		}
		b.lines = append(b.lines, int32(r.line))
	}
}

func (r *rowReader) parseColumn(b batch, parsers []boundParser, i int) {
	parser := &parsers[i]
	for row, line := range b.lines {
		if err := parser.add(b.cells[row*len(parsers)+i], int(line)); err != nil {
			at := Position{File: r.content.name, Line: int(line), Column: parser.column + 1, Header: r.header[parser.column]}
			parser.found.add(at.problem("%v", err))
		}
	}
}
