package delimited

import (
	"bytes"
	"slices"

	"dmh/internal/ingest/problem"
)

// Texts is a column of text, as the user sees it.
type Texts struct {
	At     problem.Position // of its header
	Values []string

	// KeepsNA is for a column in which NA is a name, and not a missing value.
	KeepsNA bool

	// Until the table is read the cells are spans of a few strings, which spares the garbage
	// collector following a pointer for each.
	chunks []textChunk
	length int
}

type textChunk struct {
	text  string
	spans []span
}

// headerBytes is what a string takes beyond a number, at the budget's price of text.
const headerBytes = 2

// TextUse returns what the budget is charged for a column of text.
func TextUse(values []string) (textBytes int64) {
	for _, value := range values {
		textBytes += int64(len(value)) + headerBytes
	}
	return textBytes
}

func (c *Texts) newPiece(t *Table) piece {
	return &textPiece{column: c, table: t}
}

func (c *Texts) finish() {
	c.Values = make([]string, 0, c.length)
	for _, chunk := range c.chunks {
		for _, s := range chunk.spans {
			c.Values = append(c.Values, chunk.text[s.from:s.to])
		}
	}
	c.chunks = nil
}

// textPiece keeps a chunk's cells in one string, and a cell that repeats the one above it
// not at all.
type textPiece struct {
	column *Texts
	table  *Table
	text   []byte
	spans  []span
}

type span struct{ from, to int32 }

func (p *textPiece) reset() {
	p.text = p.text[:0]
	p.spans = p.spans[:0]
}

func (p *textPiece) add(row *Row, found *problem.List) {
	cell := row.seen(p.column.At.Column - 1)
	if !isPlain(cell) {
		text, err := p.table.Clean(string(cell))
		if err != nil {
			found.Add(p.column.At.OnLine(row.Line).Problem("%v", err))
		}
		cell = []byte(text)
	}
	if string(cell) == "NA" && !p.column.KeepsNA {
		cell = nil
	}

	var above span
	if len(p.spans) > 0 {
		above = p.spans[len(p.spans)-1]
	}
	if bytes.Equal(cell, p.text[above.from:above.to]) {
		p.spans = append(p.spans, above)
		return
	}
	from := len(p.text)
	p.text = append(p.text, cell...)
	p.spans = append(p.spans, span{int32(from), int32(len(p.text))})
}

func (p *textPiece) commit() (textBytes int64) {
	p.column.chunks = append(p.column.chunks, textChunk{text: string(p.text), spans: slices.Clone(p.spans)})
	p.column.length += len(p.spans)
	for _, s := range p.spans {
		textBytes += int64(s.to-s.from) + headerBytes
	}
	return textBytes
}
