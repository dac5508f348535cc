// Package memory admits work only while the process has the memory for it.
package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"
)

// Of the memory that a process may use, these percentages are for the work that is
// admitted, and for the whole heap. The gaps are for garbage, for small requests and
// for a private PostgreSQL.
const (
	workPercent = 65
	heapPercent = 80
)

// giveWayAfter is the longest that a waiting job holds up the requests behind it.
const giveWayAfter = 250 * time.Millisecond

// ErrTooLarge reports work that would not fit even on its own.
var ErrTooLarge = errors.New("too large for this server")

// Limit tells the garbage collector how much the process may use, and returns the part
// that is for admitted work. For 0 it takes the container's limit, or the machine's.
func Limit(bytes uint64) (int64, error) {
	if bytes == 0 {
		var err error
		if bytes, err = memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)(); err != nil {
			return 0, fmt.Errorf("finding the size of the memory; set DMH_MEMORY: %w", err)
		}
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(bytes / 100 * heapPercent))
	}
	return int64(bytes / 100 * workPercent), nil
}

// Budget shares out bytes in the order that they are asked for.
type Budget struct {
	total int64
	free  *semaphore.Weighted
	turn  *semaphore.Weighted // of the one job that is in line for bytes
}

// NewBudget returns a budget of which nothing is taken.
func NewBudget(bytes int64) *Budget {
	return &Budget{total: bytes, free: semaphore.NewWeighted(bytes), turn: semaphore.NewWeighted(1)}
}

// Lease is one piece of work's part of a budget. It starts empty.
type Lease struct {
	budget *Budget
	held   int64
}

// Lease returns an empty lease, which must be released.
func (b *Budget) Lease() *Lease {
	return &Lease{budget: b}
}

// Ensure waits until the lease holds that many bytes in all, or ctx is done.
func (l *Lease) Ensure(ctx context.Context, bytes int64) error {
	if bytes <= l.held {
		return nil
	}
	if bytes > l.budget.total {
		return fmt.Errorf("%w: it needs about %s of memory, and DMH_MEMORY leaves %s for work",
			ErrTooLarge, humanize.Bytes(uint64(bytes)), humanize.Bytes(uint64(l.budget.total)))
	}
	if err := l.budget.free.Acquire(ctx, bytes-l.held); err != nil {
		return err
	}
	l.held = bytes
	return nil
}

// EnsureGivingWay is Ensure for a job, which may wait for long. It keeps its place among
// jobs, but goes to the back of the line now and then, to let the requests that fit pass.
func (l *Lease) EnsureGivingWay(ctx context.Context, bytes int64) error {
	if err := l.budget.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer l.budget.turn.Release(1)
	for {
		inLine, leave := context.WithTimeout(ctx, giveWayAfter)
		err := l.Ensure(inLine, bytes)
		leave()
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
}

// Release gives everything back.
func (l *Lease) Release() {
	l.budget.free.Release(l.held)
	l.held = 0
}
