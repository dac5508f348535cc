// Package delimited reads tables from text as people save them. It finds the header and
// the separator, passes over titles, empty rows and repeated headers, and converts the
// cells on all cores.
//
// [Open] a file, choose a [Heading] among its first lines, [Text.Begin] the table below
// it, and [Table.Parse] the columns that are wanted.
package delimited

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/unpack"
	"dmh/internal/ingest/workbook"
)

const (
	readBytes = 64 << 10

	// The header is looked for within this much of a file's start.
	maxHeadLines = 1000
	maxHeadBytes = 4 << 20
)

// Text is a file that is read line by line, or a table at a time.
type Text struct {
	File unpack.File

	// Head holds the first lines, which can be looked at without being read.
	Head      []string
	isHeadCut bool // its last line passes the limit, and only the start of that is there

	reader    io.Reader
	buffer    []byte
	unread    []byte // the end of buffer
	err       error  // that ended the reading
	linesRead int

	recoded atomic.Pointer[string]
}

// Open looks at a file's first lines.
func Open(f unpack.File) (*Text, error) {
	t := &Text{File: f, reader: f}
	if f.Worksheet == nil {
		t.reader = normalised(f)
	}
	for offset := 0; len(t.Head) < maxHeadLines && offset < maxHeadBytes; {
		end, err := t.lineEnd(offset, f.Budget.LineBytes)
		switch {
		case errors.Is(err, io.EOF):
			return t, nil
		case budget.IsExceeded(err) && !errors.Is(err, t.err):
			// The line is too long for a table, but a format may have other lines.
			t.Head = append(t.Head, string(t.unread[offset:min(offset+readBytes, len(t.unread))]))
			t.isHeadCut = true
			return t, nil
		case err != nil:
			return nil, f.Explain(len(t.Head)+1, err).Err()
		}
		t.Head = append(t.Head, string(t.unread[offset:end]))
		offset = end
	}
	return t, nil
}

// fill reads until that many bytes are unread, or the file ends.
func (t *Text) fill(bytes int) {
	if len(t.unread) >= bytes || t.err != nil {
		return
	}
	t.buffer = append(slices.Grow(t.buffer[:0], bytes+readBytes), t.unread...)
	for len(t.buffer) < bytes && t.err == nil {
		var n int
		n, t.err = t.reader.Read(t.buffer[len(t.buffer) : bytes+readBytes])
		t.buffer = t.buffer[:len(t.buffer)+n]
	}
	t.unread = t.buffer
}

// lineEnd returns the end of the unread line that starts at offset, or io.EOF if there is none.
func (t *Text) lineEnd(offset int, limit int64) (int, error) {
	for searched := offset; ; {
		found := bytes.IndexByte(t.unread[searched:], '\n')
		end := searched + found + 1
		if found < 0 {
			end = len(t.unread)
		}
		switch {
		case int64(end-offset) > limit:
			return 0, lineTooLong(limit)
		case found >= 0, errors.Is(t.err, io.EOF) && end > offset:
			return end, nil
		case t.err != nil:
			return 0, t.err
		}
		searched = end
		t.fill(end + max(end/2, readBytes))
	}
}

func lineTooLong(limit int64) error {
	return budget.Exceededf("the line is longer than the limit of %d bytes, or opens a quotation that it does not close", limit)
}

// advance marks some whole lines as read, and returns their rows if the text is a worksheet.
func (t *Text) advance(bytes, lines int) []workbook.Row {
	t.unread = t.unread[bytes:]
	t.linesRead += lines
	if t.File.Worksheet == nil {
		return nil
	}
	return t.File.Worksheet.Take(t.linesRead)
}

// Position returns that of the line that was read last.
func (t *Text) Position() problem.Position {
	return problem.In(t.File.Name).OnLine(t.linesRead)
}

// Peek returns the start of the next line, or io.EOF.
func (t *Text) Peek() (string, error) {
	const peekedBytes = 200
	t.fill(peekedBytes)
	if len(t.unread) == 0 {
		return "", t.explain(t.err)
	}
	start, _, _ := bytes.Cut(t.unread[:min(peekedBytes, len(t.unread))], []byte{'\n'})
	return string(start), nil
}

// ReadLine returns the next line without its end, or io.EOF.
func (t *Text) ReadLine(limit int64) (string, error) {
	end, err := t.lineEnd(0, limit)
	if err != nil {
		return "", t.explain(err)
	}
	line := string(bytes.TrimRight(t.unread[:end], "\r\n"))
	t.advance(end, 1)
	return line, nil
}

// SkipLine passes over a line of any length.
func (t *Text) SkipLine() {
	for {
		end := bytes.IndexByte(t.unread, '\n') + 1
		if end > 0 {
			t.advance(end, 1)
			return
		}
		t.unread = nil
		if t.err != nil {
			return
		}
		t.fill(readBytes)
	}
}

func (t *Text) explain(err error) error {
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	return t.File.Explain(t.linesRead+1, err).Err()
}

// Unrecognised refuses a file in which what was expected is not found.
func (t *Text) Unrecognised(expected string) error {
	file := problem.In(t.File.Name)
	index := slices.IndexFunc(t.Head, func(line string) bool { return strings.TrimSpace(line) != "" })
	switch {
	case index < 0:
		return file.Unrecognised("the file is empty").Err()
	case strings.ContainsRune(strings.Join(t.Head, ""), 0):
		return file.Unrecognised("the file is not text, or is UTF-16 without a byte-order mark; found no %s", expected).Err()
	case t.isHeadCut:
		return t.File.Explain(len(t.Head), lineTooLong(t.File.Budget.LineBytes)).Err()
	}
	start := problem.Quote(strings.TrimSpace(t.Head[index]))
	return file.OnLine(1).Unrecognised("found no %s; the file starts with %s", expected, start).Err()
}
