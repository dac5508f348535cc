package table

import (
	"math"
	"strconv"
)

// rowFormat says how rows are spelled. JSON and delimited text differ only in this.
type rowFormat struct {
	before     []string // for each column, the punctuation and keys that precede its value
	end        string
	missing    string
	appendText func(dst []byte, text string) []byte
}

// appendRows writes the rows from one up to another.
func (f rowFormat) appendRows(dst []byte, t Table, from, to int) []byte {
	writers := make([]cellWriter, len(t.Columns))
	for i, column := range t.Columns {
		writers[i] = f.writerFor(column.Values, from, to)
	}
	for row := range to - from {
		for i, write := range writers {
			if before := f.before[i]; len(before) == 1 {
				dst = append(dst, before[0]) // This is much faster than copying a string.
			} else {
				dst = append(dst, before...)
			}
			dst = write(dst, row)
		}
		dst = append(dst, f.end...)
	}
	return dst
}

// cellWriter appends one cell of a column.
type cellWriter func(dst []byte, row int) []byte

// writerFor chooses once how a part of a column is written. Its rows count from that
// part's start.
func (f rowFormat) writerFor(values Values, from, to int) cellWriter {
	switch values := values.(type) {
	case Numbers:
		return f.numberWriter(values[from:to])
	case Fixed:
		return f.numberWriter(Floats(values[from:to]))
	case Codes:
		return f.numberWriter(Floats(values[from:to]))
	case Bools:
		return func(dst []byte, row int) []byte { return strconv.AppendBool(dst, values[from+row]) }
	case Labels:
		return f.textWriter(func(row int) string { return values.Names[values.Index[from+row]] })
	case Texts:
		return f.textWriter(func(row int) string { return values[from+row] })
	default: // a narrowed form
		return f.numberWriter(Floats(values.Pick(sequence(from, to))))
	}
}

func (f rowFormat) textWriter(textAt func(row int) string) cellWriter {
	return func(dst []byte, row int) []byte {
		text := textAt(row)
		if text == "" {
			return append(dst, f.missing...)
		}
		return f.appendText(dst, text)
	}
}

func (f rowFormat) numberWriter(numbers Numbers) cellWriter {
	asScaled, isScaled := scale(numbers)
	return func(dst []byte, row int) []byte {
		v := numbers[row]
		switch {
		case math.IsNaN(v):
			return append(dst, f.missing...)
		case isScaled:
			return appendScaledNumber(dst, v, asScaled.decimals)
		case math.IsInf(v, 0):
			return append(dst, f.missing...)
		default:
			return appendNumber(dst, v)
		}
	}
}
