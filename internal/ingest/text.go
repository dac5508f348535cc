package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dmh/internal/table"
)

// text returns the content without a byte-order mark, and with lines that end in LF.
func (c content) text() io.Reader {
	text := bufio.NewReaderSize(transform.NewReader(c.counted(), unicode.BOMOverride(transform.Nop)), bufferBytes)

	// Excel for Mac ends lines with a bare CR, which encoding/csv does not know.
	if start, _ := text.Peek(bufferBytes); bytes.IndexByte(start, '\n') < 0 && bytes.Count(start, []byte{'\r'}) > 1 {
		return macLines{text}
	}
	return text
}

type macLines struct{ io.Reader }

func (m macLines) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	return copy(p, bytes.ReplaceAll(p[:n], []byte{'\r'}, []byte{'\n'})), err
}

// decode returns text as UTF-8, from that or from Windows-1252. It is applied to
// each cell, because a file's only accent may be far beyond any sample of its start.
func decode(text string) string {
	at := strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	if at < 0 {
		return text
	}
	encoding, _, _ := charset.DetermineEncoding([]byte(text[at:]+"\n"), "")
	decoded, _ := encoding.NewDecoder().String(text) // Decoders replace what they cannot read.
	return strings.ToValidUTF8(decoded, "\uFFFD")
}

// displayName makes the name of a file or a worksheet fit to store and to show.
func displayName(name string) string {
	return fmt.Sprintf("%.255s", strings.ReplaceAll(decode(name), "\x00", ""))
}

func cleanText(cell string) string {
	return table.Unguard(strings.TrimSpace(cell))
}

// name returns a cell's text in memory of its own. It may be called from any goroutine.
func (r *rowReader) name(cell string) (string, error) {
	if strings.ContainsRune(cell, 0) {
		return "", errors.New(excerpt(cell) + " is not UTF-8 or Windows-1252 text; save the file as UTF-8")
	}
	text := decode(cell)
	if text != cell {
		r.recoded.CompareAndSwap(nil, new(text))
	}
	return strings.Clone(cleanText(text)), nil
}

// text is name for a cell that may be missing, which gives "".
func (r *rowReader) text(cell string) (string, error) {
	text, err := r.name(cell)
	if text == "NA" {
		return "", err
	}
	return text, err
}
