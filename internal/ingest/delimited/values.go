package delimited

import (
	"errors"
	"strings"

	"dmh/internal/ingest/problem"
)

// Values is a column of anything that a function makes of a row, on any goroutine.
type Values[T any] struct {
	At      problem.Position
	Convert func(row *Row) (T, error)
	Values  []T

	blocks blocks[T]
}

func (c *Values[T]) newPiece(t *Table) piece { return &valuePiece[T]{column: c, table: t} }
func (c *Values[T]) finish()                 { c.Values = c.blocks.take() }

type valuePiece[T any] struct {
	column *Values[T]
	table  *Table
	values []T
}

func (p *valuePiece[T]) reset() {
	p.values = p.values[:0]
}

func (p *valuePiece[T]) add(row *Row, found *problem.List) {
	value, err := p.column.Convert(row)
	if err != nil {
		found.Add(p.column.At.OnLine(row.Line).Problem("%v", err))
	}
	p.values = append(p.values, value)
}

func (p *valuePiece[T]) commit() int64 {
	p.column.blocks.append(p.values, p.table.ExpectedRows)
	return 0
}

// ParseBool reads the ways in which people write yes and no. An empty cell is no.
func ParseBool(cell string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(cell)) {
	case "1", "1.0", "1,0", "true", "t", "yes", "y":
		return true, nil
	case "0", "0.0", "0,0", "false", "f", "no", "n", "", "na", "nan", "null":
		return false, nil
	}
	return false, errors.New(problem.Quote(cell) + " is none of 1, 0, true, false, yes, no or empty")
}
