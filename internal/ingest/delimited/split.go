package delimited

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"math/bits"
	"slices"
	"strings"
)

// splitter cuts text into rows. It gives what encoding/csv does, with a short cut for the
// lines that need no more than cutting at each separator. Those are nearly all, and
// encoding/csv would otherwise take most of the time of an upload. The short cut also lets
// spaces pad a quoted cell.
type splitter struct {
	separator byte

	// isOneLine ends each row with its line. Between tabs, quotes then protect nothing.
	isOneLine bool

	row    Row
	source bytes.Reader
	buffer *bufio.Reader
	reader *csv.Reader
	joined []byte
}

// next reads the first row of a text that is not empty, and returns its length in bytes.
func (s *splitter) next(text []byte) int {
	length := bytes.IndexByte(text, '\n') + 1
	if length == 0 {
		length = len(text)
	}
	line := bytes.TrimSuffix(text[:length], []byte{'\n'})
	line = bytes.TrimSuffix(line, []byte{'\r'})
	s.row.hasQuotes = bytes.IndexByte(line, '"') >= 0
	s.row.isMultiline = false

	ignoresQuotes := s.isOneLine && s.separator == '\t'
	isAligned := s.separator == ' ' && hasRunsOfSpaces(line)
	isSimple := !isAligned && (!s.row.hasQuotes || ignoresQuotes || quotesOnlyEnclose(line, s.separator))
	switch {
	case isSimple || len(line) == 0:
		s.row.text = line
		s.row.starts = findStarts(s.row.starts, line, s.separator)
		return length
	case s.isOneLine:
		s.readCSV(line)
		return length
	default:
		return s.readCSV(text)
	}
}

// hasRunsOfSpaces reports whether some white space in a line does not stand for one more cell.
func hasRunsOfSpaces(line []byte) bool {
	return bytes.HasPrefix(line, []byte(" ")) || bytes.Contains(line, []byte("  ")) || bytes.IndexByte(line, '\t') >= 0
}

// quotesOnlyEnclose reports whether each cell that starts with a quote ends with the next
// one, but for spaces, and has no separator between them.
func quotesOnlyEnclose(line []byte, separator byte) bool {
	for at := 0; ; {
		found := bytes.IndexByte(line[at:], '"')
		if found < 0 {
			return true
		}
		opening := at + found
		at = opening + 1
		if opening > 0 && line[opening-1] != separator {
			continue // It is part of a cell, as in 5".
		}
		for at < len(line) && line[at] != '"' && line[at] != separator {
			at++
		}
		if at == len(line) || line[at] != '"' {
			return false
		}
		at++
		for at < len(line) && line[at] == ' ' && separator != ' ' {
			at++
		}
		if at < len(line) && line[at] != separator {
			return false
		}
	}
}

func (s *splitter) readCSV(text []byte) (length int) {
	s.source.Reset(text)
	if s.reader == nil {
		s.buffer = bufio.NewReader(&s.source)
		s.reader = csv.NewReader(s.buffer) // It uses the buffer as it is.
		s.reader.Comma = rune(s.separator)
		s.reader.FieldsPerRecord = -1
		s.reader.ReuseRecord = true
		s.reader.LazyQuotes = true // Most TSV writers leave text such as 5" unquoted.
		s.reader.TrimLeadingSpace = s.separator == ' '
	}
	s.buffer.Reset(&s.source)
	start := s.reader.InputOffset()
	cells, _ := s.reader.Read() // With lazy quotes, only a text without a row is an error.

	s.joined = s.joined[:0]
	s.row.starts = append(s.row.starts[:0], 0)
	for _, cell := range cells {
		s.joined = append(s.joined, cell...)
		s.joined = append(s.joined, s.separator)
		s.row.starts = append(s.row.starts, int32(len(s.joined)))
	}
	s.row.text = s.joined
	s.row.hasQuotes = false
	s.row.isMultiline = bytes.IndexByte(s.joined, '\n') >= 0
	return int(s.reader.InputOffset() - start)
}

// findStarts returns the start of each cell of a line, and of one after the last, in the
// memory of starts. It looks at 64 bytes at a time, without a branch for each.
func findStarts(starts []int32, line []byte, separator byte) []int32 {
	starts = slices.Grow(starts[:0], len(line)+2)[:len(line)+2]
	starts[0] = 0
	count := 1
	for offset := 0; offset < len(line); offset += 64 {
		for found := findIn64(line[offset:], separator); found != 0; found &= found - 1 {
			starts[count] = int32(offset + bits.TrailingZeros64(found) + 1)
			count++
		}
	}
	starts[count] = int32(len(line) + 1)
	return starts[:count+1]
}

// findIn64 returns a word whose bit i is set if byte i of a text is the one wanted.
func findIn64(text []byte, wanted byte) uint64 {
	if cap(text) < 64 {
		text = append(make([]byte, 0, 64), text...)
	}
	block := (*[64]byte)(text[:64])
	pattern := everyByte * uint64(wanted)
	found := findIn8(block[0:], pattern) |
		findIn8(block[8:], pattern)<<8 |
		findIn8(block[16:], pattern)<<16 |
		findIn8(block[24:], pattern)<<24 |
		findIn8(block[32:], pattern)<<32 |
		findIn8(block[40:], pattern)<<40 |
		findIn8(block[48:], pattern)<<48 |
		findIn8(block[56:], pattern)<<56
	if len(text) < 64 {
		found &= 1<<len(text) - 1
	}
	return found
}

// everyByte repeats a byte eight times in a word that it multiplies.
const everyByte = 0x0101010101010101

func findIn8(text []byte, pattern uint64) uint64 {
	const gatherTopBits = 0x0002040810204081 // The product has them in its top byte.
	return zeroBytes(binary.LittleEndian.Uint64(text)^pattern) * gatherTopBits >> 56
}

// zeroBytes sets the top bit of each byte that is zero, and clears all other bits.
func zeroBytes(word uint64) uint64 {
	const lowBits = 0x7F * everyByte
	return ^(word&lowBits + lowBits | word | lowBits)
}

// SplitLine returns a line's cells without padding, up to the last that is not blank.
func SplitLine(line string, separator byte) []string {
	line = strings.TrimRight(line, " \r\n")
	if line == "" {
		return nil
	}
	s := splitter{separator: separator}
	s.next([]byte(line))
	cells := make([]string, s.row.Filled())
	for i := range cells {
		cells[i] = s.row.Value(i)
	}
	return cells
}
