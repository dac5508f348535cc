package delimited

import (
	"context"

	"dmh/internal/ingest/problem"
)

// maxSkippedRows is twice the rows of a worksheet, all of which may be saved empty.
const maxSkippedRows = 2 << 20

// Each calls visit with one row after another. An error from it ends the reading. Lesser
// problems are for the list that it is given.
func (t *Table) Each(ctx context.Context, visit func(row *Row, found *problem.List) error) error {
	var (
		p    progress
		c    chunk
		w    = t.newWalker()
		rows int
	)
	for !p.isOver && p.err == nil {
		t.cut(&c)
		w.walk(&c, p.state, func(row *Row) {
			rows++
			if p.err == nil && rows > t.MaxRows {
				p.err = t.tooManyRows(row.Line).Err()
			}
			if p.err == nil {
				p.err = visit(row, &w.found)
			}
		})
		p.add(ctx, w, &c)
	}
	return p.result()
}

func (t *Table) tooManyRows(line int) problem.Problem {
	return t.At(-1).OnLine(line).TooLarge("the table passes the limit of %d rows", t.MaxRows)
}

// progress is what the chunks so far have come to.
type progress struct {
	state   state
	skipped int
	found   problem.List
	err     error // that outweighs what was found
	isOver  bool
}

// add takes in what a walker found in the next chunk.
func (p *progress) add(ctx context.Context, w *walker, c *chunk) {
	p.state = w.state
	p.skipped += w.skipped
	p.found.Add(w.found...)
	isTooLarge := len(w.found) > 0 && w.found[len(w.found)-1].TooLarge
	p.isOver = true
	switch {
	case c.err != nil:
		p.found.Add(w.File.Explain(c.errLine, c.err))
	case p.skipped > maxSkippedRows:
		p.found.Add(w.At(-1).OnLine(c.firstLine).TooLarge("the file passes the limit of %d empty rows", maxSkippedRows))
	case ctx.Err() != nil && !c.isFileRead: // A client that hung up is told where its file broke off.
		p.err = ctx.Err()
	default:
		p.isOver = c.isLast || isTooLarge || p.found.IsFull()
	}
}

func (p *progress) result() error {
	if p.err != nil {
		return p.err
	}
	return p.found.Err()
}
