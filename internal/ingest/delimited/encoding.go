package delimited

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/unpack"
	"dmh/internal/table"
)

// normalised returns text without a byte-order mark, and with lines that end in LF.
func normalised(r io.Reader) io.Reader {
	text := bufio.NewReaderSize(&stickyReader{reader: r}, readBytes)
	start, _ := text.Peek(1)
	if len(start) > 0 && start[0] >= utf8.RuneSelf { // Other text is spared the copying.
		decoded := transform.NewReader(text, unicode.BOMOverride(transform.Nop))
		text = bufio.NewReaderSize(decoded, readBytes)
	}
	// Excel for Mac ends lines with a bare CR.
	start, _ = text.Peek(readBytes)
	if bytes.IndexByte(start, '\n') < 0 && bytes.Count(start, []byte{'\r'}) > 1 {
		return macLines{text}
	}
	return text
}

// stickyReader repeats its first error, which a buffer's Peek would otherwise swallow.
type stickyReader struct {
	reader io.Reader
	err    error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.reader.Read(p)
	}
	return n, s.err
}

type macLines struct{ io.Reader }

func (m macLines) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	return copy(p, bytes.ReplaceAll(p[:n], []byte{'\r'}, []byte{'\n'})), err
}

// Clean returns a cell's text as UTF-8, without padding and without the apostrophe that
// guards it in a spreadsheet. It may be called from any goroutine.
func (t *Text) Clean(cell string) (string, error) {
	if strings.ContainsRune(cell, 0) {
		return "", errors.New(problem.Quote(cell) + " is not UTF-8 or Windows-1252 text; save the file as UTF-8")
	}
	text := unpack.Decode(cell)
	if text != cell {
		t.recoded.CompareAndSwap(nil, new(text))
	}
	return table.Unguard(strings.TrimSpace(text)), nil
}

// isPlain reports whether [Text.Clean] would certainly leave a cell as it is.
func isPlain(cell []byte) bool {
	if len(cell) == 0 {
		return true
	}
	if cell[0] == ' ' || cell[0] == '\'' || cell[len(cell)-1] == ' ' {
		return false
	}
	for _, b := range cell {
		if b-' ' >= utf8.RuneSelf-' ' { // A control character wraps around.
			return false
		}
	}
	return true
}

// Recoded returns some text that [Text.Clean] had to read as Windows-1252, or "".
func (t *Text) Recoded() string {
	example := t.recoded.Load()
	if example == nil {
		return ""
	}
	return *example
}

// ForgetRecoded is for a format that keeps none of the text that was cleaned so far.
func (t *Text) ForgetRecoded() {
	t.recoded.Store(nil)
}
