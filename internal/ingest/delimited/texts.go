package delimited

import (
	"bytes"

	"dmh/internal/ingest/problem"
)

// Texts is a column of text, as the user sees it.
type Texts struct {
	At     problem.Position // of its header
	Values []string

	// KeepsNA is for a column in which NA is a name, and not a missing value.
	KeepsNA bool

	blocks blocks[string]
}

// TextUse returns what the budget is charged for a column of text.
func TextUse(values []string) (textBytes int64) {
	const headerBytes = 2 // what a string takes beyond a number, at the price of text
	for _, value := range values {
		textBytes += int64(len(value)) + headerBytes
	}
	return textBytes
}

func (c *Texts) newPiece(t *Table) piece { return &textPiece{column: c, table: t} }
func (c *Texts) finish()                 { c.Values = c.blocks.take() }

// textPiece keeps a chunk's cells in one string, and a cell that repeats the one above it
// not at all.
type textPiece struct {
	column *Texts
	table  *Table
	text   []byte
	spans  []span
	values []string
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

func (p *textPiece) commit() int64 {
	text := string(p.text)
	p.values = p.values[:0]
	for _, s := range p.spans {
		p.values = append(p.values, text[s.from:s.to])
	}
	p.column.blocks.append(p.values, p.table.ExpectedRows)
	return TextUse(p.values)
}
