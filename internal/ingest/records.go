package ingest

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"dmh/internal/stats"
)

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.LazyQuotes = true // Most TSV writers leave text such as 5" unquoted.
	reader.TrimLeadingSpace = separator == ' '
	return reader
}

// records is encoding/csv with a short cut for the lines that need no more than
// cutting at each separator. Those are nearly all, and it would otherwise take half
// the time of an upload.
type records struct {
	buffer *bufio.Reader
	csv    *csv.Reader // reads the same buffer

	plainLines, csvLines int // read so far, each way
	ends                 []int32
	cells                []string
}

func newRecords(r io.Reader, separator rune) *records {
	buffer := bufio.NewReaderSize(r, bufferBytes)
	return &records{buffer: buffer, csv: newCSVReader(buffer, separator)}
}

// read returns the next record, and the line that it starts on. The slice lasts
// until the next call.
func (r *records) read() (cells []string, line int, err error) {
	buffered, _ := r.buffer.Peek(r.buffer.Buffered())
	if end := bytes.IndexByte(buffered, '\n'); end > 1 && !r.csv.TrimLeadingSpace && r.cut(bytes.TrimSuffix(buffered[:end], []byte{'\r'})) {
		_, _ = r.buffer.Discard(end + 1)
		r.plainLines++
		return r.cells, r.plainLines + r.csvLines, nil
	}
	if cells, err = r.csv.Read(); err != nil {
		return nil, 0, err
	}
	first, _ := r.csv.FieldPos(0)
	last, _ := r.csv.FieldPos(len(cells) - 1)
	r.csvLines = last + strings.Count(cells[len(cells)-1], "\n")
	return cells, r.plainLines + first, nil
}

// cut reports false if any cell has quotes that do more than enclose it.
func (r *records) cut(line []byte) bool {
	ends, n, separator := slices.Grow(r.ends[:0], len(line)+1)[:len(line)+1], 0, byte(r.csv.Comma)
	for i, b := range line {
		ends[n] = int32(i)
		n += stats.Indicator(b == separator)
	}
	ends[n] = int32(len(line))
	cells := slices.Grow(r.cells[:0], n+1)[:n+1]
	r.ends, r.cells = ends, cells

	text, start := string(line), int32(0)
	for i, end := range ends[:len(cells)] {
		cell := text[start:end]
		if cell != "" && cell[0] == '"' {
			if strings.IndexByte(cell[1:], '"') != len(cell)-2 || len(cell) < 2 {
				return false
			}
			cell = cell[1 : len(cell)-1]
		}
		cells[i], start = cell, end+1
	}
	return true
}
