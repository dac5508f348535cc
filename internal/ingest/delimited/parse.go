package delimited

import (
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/problem"
	"dmh/internal/parallel"
)

// maxWorkers can convert cells faster than one of them at a time can read the file.
const maxWorkers = 8

// Column gathers the cells of one column of a table.
type Column interface {
	// newPiece returns a place for the column's cells in one chunk after another.
	newPiece(t *Table) piece

	// finish is called once every piece is in.
	finish()
}

// piece converts a column's cells in one chunk, apart from the other chunks.
type piece interface {
	reset()
	add(row *Row, found *problem.List)

	// commit appends the cells to the column, and returns the length of their text.
	commit() (textBytes int64)
}

// Outcome describes the rows that were parsed.
type Outcome struct {
	Rows int
	Use  budget.Use // that has been taken off the budget

	// These describe the first row that was passed over as a summary, if there was one.
	SummaryLine  int
	SummaryLabel string
}

// Parse reads the rest of the table into columns, on all cores.
//
// Each worker cuts a chunk off the file, converts it, and commits it once the chunk before
// it is in. It converts on the assumption that the chunks in between leave the state as it
// is, and does so again in the rare case that they did not.
func (t *Table) Parse(ctx context.Context, columns ...Column) (Outcome, error) {
	p := &parser{table: t, columns: columns, lastCommit: make(chan struct{})}
	close(p.lastCommit)

	// The first chunk sets the width of the rows, and is all of a small table.
	if p.newWorker().step(ctx) {
		// A cancelled request is noticed with each chunk, after any error from reading it.
		_ = parallel.Each(context.WithoutCancel(ctx), min(runtime.GOMAXPROCS(0), maxWorkers), func(int) { p.work(ctx) })
	}
	if err := p.result(); err != nil {
		return Outcome{}, err
	}
	if p.outcome.Rows == 0 && !t.MayBeEmpty {
		return Outcome{}, t.At(-1).Problem("the table has a header but no rows").Err()
	}
	p.outcome.SummaryLine = p.state.firstSummary.line
	p.outcome.SummaryLabel = p.state.firstSummary.cell
	return p.outcome, finishColumns(ctx, columns, p.outcome.Rows)
}

// finishColumns copies each column out of its blocks.
//
// The blocks that this frees are too small for the next column, and Go is slow to give them back
// to the system, so a vast table would take up to twice its size. It is therefore done in batches,
// with the memory returned after each.
func finishColumns(ctx context.Context, columns []Column, rows int) error {
	const cellBytes, vastBytes, batchBytes = 8, 256 << 20, 96 << 20
	// Columns of text come first in a table, and go last here, since they slow each collection.
	columns = slices.Clone(columns)
	slices.Reverse(columns)
	if cellBytes*rows*len(columns) < vastBytes {
		return parallel.Each(ctx, len(columns), func(i int) { columns[i].finish() })
	}
	for batch := range slices.Chunk(columns, max(batchBytes/(cellBytes*rows), 1)) {
		if err := parallel.Each(ctx, len(batch), func(i int) { batch[i].finish() }); err != nil {
			return err
		}
		debug.FreeOSMemory()
	}
	return nil
}

// parser is what the workers on one table share.
type parser struct {
	table   *Table
	columns []Column
	outcome Outcome

	cutting    sync.Mutex // guards the table's text, and these
	isCut      bool
	lastCommit chan struct{} // closed once the latest chunk to be cut is committed

	committing sync.Mutex // guards the progress
	progress
}

func (p *parser) latest() (_ state, isOver bool) {
	p.committing.Lock()
	defer p.committing.Unlock()
	return p.state, p.isOver
}

func (p *parser) work(ctx context.Context) {
	_, isOver := p.latest()
	if isOver {
		return
	}
	w := p.newWorker()
	for hasMore := true; hasMore; {
		hasMore = w.step(ctx)
	}
}

type worker struct {
	*parser

	walker *walker
	chunk  chunk
	pieces []piece
	lines  []int32 // of the rows in the pieces
}

func (p *parser) newWorker() *worker {
	w := &worker{parser: p, walker: p.table.newWalker()}
	for _, column := range p.columns {
		w.pieces = append(w.pieces, column.newPiece(p.table))
	}
	return w
}

// step does one chunk, and reports whether there may be another.
func (w *worker) step(ctx context.Context) bool {
	committed := make(chan struct{})
	defer close(committed)
	previous := w.cutNext(committed)
	if previous == nil {
		return false
	}
	assumed, _ := w.latest()
	w.convert(assumed)

	<-previous
	actual, isOver := w.latest()
	if isOver {
		return false
	}
	if actual != assumed {
		w.convert(actual)
	}
	return w.commit(ctx)
}

// cutNext returns the signal that the chunk before is committed, or nil at the table's end.
func (w *worker) cutNext(committed chan struct{}) <-chan struct{} {
	w.cutting.Lock()
	defer w.cutting.Unlock()
	if w.isCut {
		return nil
	}
	w.table.cut(&w.chunk)
	w.isCut = w.chunk.isLast
	previous := w.lastCommit
	w.lastCommit = committed
	return previous
}

func (w *worker) convert(before state) {
	w.lines = w.lines[:0]
	for _, piece := range w.pieces {
		piece.reset()
	}
	w.walker.walk(&w.chunk, before, func(row *Row) {
		w.lines = append(w.lines, int32(row.Line))
		for _, piece := range w.pieces {
			piece.add(row, &w.walker.found)
		}
	})
}

// commit needs no lock for the columns and the outcome, since the workers take turns.
func (w *worker) commit(ctx context.Context) (hasMore bool) {
	use := budget.Use{Cells: len(w.lines) * len(w.pieces)}
	for _, piece := range w.pieces {
		use.TextBytes += piece.commit()
	}
	room := w.table.MaxRows - w.outcome.Rows
	if len(w.lines) > room {
		w.walker.found.Add(w.table.tooManyRows(int(w.lines[room])))
	}
	w.outcome.Rows += len(w.lines)
	w.outcome.Use.Cells += use.Cells
	w.outcome.Use.TextBytes += use.TextBytes

	b := w.table.File.Budget
	b.NoteRows(min(w.outcome.Rows, b.Probes))
	shortage := b.Keep(w.table.At(-1).OnLine(w.chunk.firstLine), use)

	w.committing.Lock()
	defer w.committing.Unlock()
	w.add(ctx, w.walker, &w.chunk)
	if shortage != nil {
		w.err = shortage
		w.isOver = true
	}
	return !w.isOver
}
