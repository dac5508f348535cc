package table

import (
	"cmp"
	"context"
	"io"
	"sync"
	"sync/atomic"

	"dmh/internal/parallel"
)

const (
	// lanes is the most batches that are worked on at once. Each takes memory, and a
	// connection to storage while it reads.
	lanes = 3

	// A batch that is read from storage is large, to spread the cost of each range. One that
	// is only formatted is small, since its text may wait long for a slow reader.
	storedBatchCells = 1 << 18
	memoryBatchCells = 1 << 14
)

// batchRows returns how many rows have about that many cells.
func batchRows(cells, columns int) int {
	return max(cells/max(columns, 1), 1)
}

// exportBatchRows keeps the ranges of a very wide table from getting too short to pay.
func (s Stored) exportBatchRows() int {
	const fewestRows = 128
	return max(batchRows(storedBatchCells, len(s.Fields)), fewestRows)
}

// formatFunc appends the text of the rows from one up to another.
type formatFunc func(dst []byte, from, to int) ([]byte, error)

// writeBatches formats batches of rows on several cores, and writes them in their order.
func writeBatches(ctx context.Context, w io.Writer, rows, batch int, format formatFunc) error {
	batches := (rows + batch - 1) / batch
	turns := newTurns()
	var taken atomic.Int64
	err := parallel.Each(ctx, min(lanes, batches), func(int) {
		var text []byte
		write := func() error {
			_, err := w.Write(text)
			return err
		}
		for turns.failure() == nil {
			i := int(taken.Add(1)) - 1
			if i >= batches {
				return
			}
			prepare := func() (err error) {
				text, err = format(text[:0], i*batch, min((i+1)*batch, rows))
				return cmp.Or(err, ctx.Err())
			}
			turns.run(i, prepare, write)
		}
	})
	if err != nil {
		return err
	}
	return turns.failure()
}

// turns lets numbered tasks prepare at the same time, and finish one after another.
type turns struct {
	changed *sync.Cond
	next    int
	err     error // the first, after which no task finishes
}

func newTurns() *turns {
	return &turns{changed: sync.NewCond(new(sync.Mutex))}
}

func (t *turns) failure() error {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	return t.err
}

// run prepares task i, and finishes it once all earlier tasks have finished.
func (t *turns) run(i int, prepare, finish func() error) {
	err := io.ErrUnexpectedEOF // This stands if a step panics, so that no task waits for ever.
	defer func() { t.pass(err) }()
	if failed := prepare(); failed != nil {
		err = failed
	} else if t.await(i) {
		err = finish()
	}
}

// await reports false if a task fails before it is the turn of task i.
func (t *turns) await(i int) bool {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for t.next != i && t.err == nil {
		t.changed.Wait()
	}
	return t.err == nil
}

func (t *turns) pass(err error) {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	if t.err == nil {
		t.err = err
	}
	t.next++
	t.changed.Broadcast()
}
