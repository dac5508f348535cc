package delimited

import (
	"bytes"
	"errors"
	"io"

	"dmh/internal/ingest/workbook"
)

// chunkBytes is large enough to pay for handing a chunk to a core, and small enough for
// the chunk and its numbers to stay in that core's cache.
const chunkBytes = 192 << 10

// chunk is some whole lines of a table.
type chunk struct {
	text      []byte
	shown     []workbook.Row // the same lines, of a worksheet
	firstLine int
	isLast    bool

	// isFileRead says that the file has ended or broken off, if not in this chunk then soon.
	isFileRead bool

	// err is what kept the line after the chunk from being read.
	err     error
	errLine int
}

// cut reads the table's next lines into a chunk, whose memory it reuses.
func (t *Table) cut(c *chunk) {
	size := chunkBytes
	if t.File.Worksheet != nil {
		// A worksheet's short rows stand for cells that take no room in the text.
		size = min(size, 8*chunkBytes/(len(t.Cells)+1))
	}
	t.fill(size + 1)
	end := bytes.LastIndexByte(t.unread[:min(size, len(t.unread))], '\n') + 1
	var err error
	if end == 0 {
		end, err = t.lineEnd(0, t.File.Budget.LineBytes)
	}

	text := t.unread[:end]
	for _, marker := range t.EndsAt {
		text = text[:lineStartingWith(text, marker)]
	}
	lines := bytes.Count(text, []byte{'\n'})
	if len(text) > 0 && text[len(text)-1] != '\n' {
		lines++
	}

	*c = chunk{text: append(c.text[:0], text...), firstLine: t.linesRead + 1, isFileRead: t.err != nil}
	c.shown = t.advance(len(text), lines)
	c.isLast = len(text) < end || err != nil || len(t.unread) == 0 && errors.Is(t.err, io.EOF)
	if !errors.Is(err, io.EOF) {
		c.err = err
		c.errLine = t.linesRead + 1
	}
}

// lineStartingWith returns the start of the first line that begins with a marker, perhaps
// in quotes, or else the text's length.
func lineStartingWith(text []byte, marker string) int {
	for from := 0; ; {
		found := bytes.Index(text[from:], []byte(marker))
		if found < 0 {
			return len(text)
		}
		before := bytes.TrimSuffix(text[:from+found], []byte{'"'})
		if len(before) == 0 || before[len(before)-1] == '\n' {
			return len(before)
		}
		from += found + 1
	}
}
