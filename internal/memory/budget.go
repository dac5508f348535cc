package memory

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/google/uuid"
)

// A project may use the last reservePercent of a budget only while its leases, apart from the
// largest, come to at most modestPercent. So one piece of work may take everything, but many
// pieces of one project always leave room for another project.
const (
	reservePercent = 25
	modestPercent  = 10
)

// largePercent of the budget makes a lease worth a garbage collection.
const largePercent = 25

var (
	// ErrTooLarge reports work that would not fit even on its own.
	ErrTooLarge = errors.New("too large for this server")

	// ErrBusy reports memory that is taken by other work.
	ErrBusy = errors.New("the server's memory is taken by other work")
)

// Budget shares out bytes among projects.
type Budget struct {
	total int64

	mutex   sync.Mutex
	free    int64
	holders map[*Lease]struct{}
	waiting []*request // oldest first
}

// request is a lease's wish to grow.
type request struct {
	lease   *Lease
	bytes   int64 // that it is to hold in all
	granted chan struct{}
}

// NewBudget returns a budget of which nothing is taken.
func NewBudget(bytes int64) *Budget {
	return &Budget{total: bytes, free: bytes, holders: map[*Lease]struct{}{}}
}

// Lease is one piece of work's part of a budget. The budget's mutex guards its fields.
type Lease struct {
	budget  *Budget
	project uuid.UUID
	isJob   bool
	held    int64
}

// Lease returns an empty lease for a request. It must be released.
func (b *Budget) Lease() *Lease {
	return &Lease{budget: b}
}

// JobLease returns an empty lease for a job. While anything waits for memory, a project that
// runs a job gets no second one, since a stream of small jobs would keep large work out for ever.
func (b *Budget) JobLease() *Lease {
	return &Lease{budget: b, isJob: true}
}

// Ensure waits until the lease holds that many bytes in all, on a project's account. If ctx ends
// first, it returns ErrBusy. Bytes that can be had at once are granted even if ctx has ended.
func (l *Lease) Ensure(ctx context.Context, project uuid.UUID, bytes int64) error {
	b := l.budget
	if bytes > b.total {
		return fmt.Errorf("%w: it needs about %s of memory, and DMH_MEMORY leaves %s for work",
			ErrTooLarge, humanize.Bytes(uint64(bytes)), humanize.Bytes(uint64(b.total)))
	}
	wish := &request{lease: l, bytes: bytes, granted: make(chan struct{})}
	b.mutex.Lock()
	l.project = project
	b.waiting = append(b.waiting, wish)
	b.grant()
	b.mutex.Unlock()

	select {
	case <-wish.granted:
		return nil
	case <-ctx.Done():
		return b.withdraw(wish)
	}
}

// TryEnsure is Ensure for work that cannot wait.
func (l *Lease) TryEnsure(project uuid.UUID, bytes int64) error {
	ended, end := context.WithCancel(context.Background())
	end()
	return l.Ensure(ended, project, bytes)
}

// Shrink gives back all but that many bytes.
func (l *Lease) Shrink(bytes int64) {
	b := l.budget
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if bytes < l.held {
		b.resize(l, bytes)
		b.grant()
	}
}

// Release gives everything back. What a large lease held is collected first, since the next
// work would otherwise find that memory still taken, and ask the system for as much again.
func (l *Lease) Release() {
	b := l.budget
	b.mutex.Lock()
	isLarge := l.held > b.total/100*largePercent
	b.mutex.Unlock()
	if isLarge {
		runtime.GC()
	}
	l.Shrink(0)
}

// withdraw takes a request out of the line. It returns nil for one that was granted meanwhile.
func (b *Budget) withdraw(wish *request) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	place := slices.Index(b.waiting, wish)
	if place < 0 {
		return nil
	}
	b.waiting = slices.Delete(b.waiting, place, place+1)
	b.grant()
	return ErrBusy
}

// grant serves, oldest first, every request that may be served. The caller holds the mutex.
func (b *Budget) grant() {
	var left []*request
	for _, wish := range b.waiting {
		if !b.allows(wish, len(left) > 0) {
			left = append(left, wish)
			continue
		}
		b.resize(wish.lease, max(wish.lease.held, wish.bytes))
		close(wish.granted)
	}
	b.waiting = left
}

// allows reports whether a request may be served now. isPassing says that an older one still waits.
func (b *Budget) allows(wish *request, isPassing bool) bool {
	growth := wish.bytes - wish.lease.held
	if growth <= 0 {
		return true
	}
	if growth > b.free {
		return false
	}

	sum, largest := wish.bytes, wish.bytes
	for other := range b.holders {
		if other == wish.lease || other.project != wish.lease.project {
			continue
		}
		if isPassing && wish.lease.isJob && other.isJob {
			return false
		}
		sum += other.held
		largest = max(largest, other.held)
	}
	leavesReserve := b.free-growth >= b.total/100*reservePercent
	isModest := sum-largest <= b.total/100*modestPercent
	return leavesReserve || isModest
}

func (b *Budget) resize(l *Lease, bytes int64) {
	b.free -= bytes - l.held
	l.held = bytes
	if bytes > 0 {
		b.holders[l] = struct{}{}
	} else {
		delete(b.holders, l)
	}
}
