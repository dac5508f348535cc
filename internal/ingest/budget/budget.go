// Package budget holds an upload to its limits, and to the memory that the server has for it.
package budget

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"dmh/internal/ingest/problem"
)

// Limits bound an upload, so that a mistaken or hostile one ends quickly.
type Limits struct {
	Files         int   // the members of archives included
	UnpackedBytes int64 // of all its files together
	LineBytes     int64
	Probes        int
	Columns       int // of one table
	Cells         int // that are kept, in all its files together

	// An upload may unpack to FreeBytes plus Ratio times what was sent. Tables pack
	// about threefold, and workbooks tenfold.
	FreeBytes, Ratio int64

	// Reserve, if set, is told how much memory the upload needs in all, as that grows.
	// An error from it ends the upload, and is passed on as it is.
	Reserve func(bytes int64) error
}

// DefaultLimits admit 5 million probes, or 2,000 arrays of 244,000 ratios.
func DefaultLimits() Limits {
	return Limits{
		Files:         2_500,
		UnpackedBytes: 16 << 30,
		LineBytes:     1 << 20,
		Probes:        5_000_000,
		Columns:       10_000,
		Cells:         500_000_000,
		FreeBytes:     32 << 20,
		Ratio:         100,
	}
}

// What an upload takes of the memory, in bytes, until it is stored.
const (
	perCell     = 12  // a float64, and the copy of a part of them
	perRow      = 150 // a probe's place in the indexes by name
	perTextByte = 3   // the text, its encoded form, and the database driver's copy of that

	// step covers the buffers, and spares most calls to Reserve.
	step = 8 << 20
)

// Use is an amount of parsed data.
type Use struct {
	Cells int

	// TextBytes counts each cell's text in full. Cells may share it while they are read,
	// but not once they are encoded.
	TextBytes int64
}

// Budget is what an upload has used of its limits. It is safe for concurrent use.
type Budget struct {
	Limits

	sent, unpacked, files atomic.Int64

	mutex    sync.Mutex
	kept     Use
	mostRows int // of any table
	held     int64
	reserved int64
}

// New returns a budget of which nothing is used.
func New(limits Limits) *Budget {
	return &Budget{Limits: limits}
}

// Begin reserves the memory for the buffers, unless that has been done.
func (b *Budget) Begin() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.reserved > 0 || b.Reserve == nil {
		return nil
	}
	b.reserved = step
	return b.Reserve(b.reserved)
}

// Receive counts bytes as the client sent them.
func (b *Budget) Receive(bytes int) {
	b.sent.Add(int64(bytes))
}

// Unpack counts bytes as they come out of any packing.
func (b *Budget) Unpack(bytes int) error {
	unpacked := b.unpacked.Add(int64(bytes))
	if unpacked > b.UnpackedBytes {
		return Exceededf("the upload unpacks to more than the limit of %d bytes", b.UnpackedBytes)
	}
	if unpacked > b.FreeBytes+b.Ratio*b.sent.Load() {
		return Exceededf("the upload unpacks to over %d times its size, which no real data does; "+
			"if this is real, send it uncompressed", b.Ratio)
	}
	return nil
}

// AddFile counts a file, or a member of an archive.
func (b *Budget) AddFile(name string) error {
	if b.files.Add(1) > int64(b.Files) {
		return problem.In(name).TooLarge("the upload passes the limit of %d files", b.Files).Err()
	}
	return nil
}

// NoteRows records the length of a table. The next call to Keep pays for it.
func (b *Budget) NoteRows(rows int) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.mostRows = max(b.mostRows, rows)
}

// Keep counts data that the upload holds on to, and reserves the memory for it.
func (b *Budget) Keep(at problem.Position, use Use) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.kept.Cells += use.Cells
	b.kept.TextBytes += use.TextBytes
	if b.kept.Cells > b.Cells {
		return at.TooLarge("the upload passes the limit of %d cells", b.Cells).Err()
	}
	return b.reserve()
}

// Hold reserves memory for something other than parsed data, until the upload ends.
func (b *Budget) Hold(bytes int64) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.held += bytes
	return b.reserve()
}

func (b *Budget) reserve() error {
	needed := b.held + perCell*int64(b.kept.Cells) + perRow*int64(b.mostRows) + perTextByte*b.kept.TextBytes
	if needed <= b.reserved || b.Reserve == nil {
		return nil
	}
	b.reserved = needed + step
	return b.Reserve(b.reserved)
}

// Drop takes back data that the upload has let go of.
func (b *Budget) Drop(use Use) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.kept.Cells -= use.Cells
	b.kept.TextBytes -= use.TextBytes
}

// exceeded comes from a reader, which does not know where in a file it is.
type exceeded struct{ error }

// Exceededf returns the error of a reader that has passed a limit.
func Exceededf(format string, args ...any) error {
	return exceeded{fmt.Errorf(format, args...)}
}

// IsExceeded reports whether an error was made by [Exceededf].
func IsExceeded(err error) bool {
	_, ok := errors.AsType[exceeded](err)
	return ok
}

// Kept returns what the upload holds on to.
func (b *Budget) Kept() Use {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.kept
}
