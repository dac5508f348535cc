package unpack

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"dmh/internal/experiment"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/workbook"
)

// File is an uploaded file, or a member of one, at some stage of being unpacked.
type File struct {
	io.Reader

	Name     string // with the archive's name in front
	Budget   *budget.Budget
	IsMember bool // of an archive

	// IsAmongOthers is set where there are all sorts of tables, so that one is taken
	// for data only if its header is known.
	IsAmongOthers bool

	// Worksheet is nil unless the file is one, which is then read as tab-separated text.
	Worksheet *Worksheet

	source  *source
	packing string // the latest that it came out of, such as gzip or zip
}

// Explain turns an error from reading the file into a problem.
func (f File) Explain(line int, err error) problem.Problem {
	at := problem.In(f.Name).OnLine(line)
	switch {
	case budget.IsExceeded(err), errors.Is(err, workbook.ErrTooLarge):
		return at.TooLarge("%v", err)
	case f.source.err != nil:
		return at.Problem("the upload broke off after %d bytes of %s (%v); send it again", f.source.bytes, f.source.name, f.source.err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return at.Problem("the %s file is truncated; save or copy it again", f.packing)
	default:
		return at.Problem("the %s file is damaged (%v); save or copy it again", f.packing, err)
	}
}

// counted returns a reader of the file that takes its bytes off the budget.
func (f File) counted() io.Reader {
	return countingReader{reader: f.Reader, budget: f.Budget}
}

type countingReader struct {
	reader io.Reader
	budget *budget.Budget
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	if over := c.budget.Unpack(n); over != nil {
		return 0, over
	}
	return n, err
}

// source is an uploaded file as it arrives. It keeps the transport's error,
// which tells a client that hung up from a gzip file that was cut short.
type source struct {
	name   string
	reader io.Reader
	budget *budget.Budget
	hash   hash.Hash
	bytes  int64
	err    error
}

func newSource(name string, r io.Reader, b *budget.Budget) *source {
	return &source{name: name, reader: r, budget: b, hash: sha256.New()}
}

func (s *source) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err // Buffers may report an error only once.
	}
	n, err := s.reader.Read(p)
	s.hash.Write(p[:n])
	s.bytes += int64(n)
	s.budget.Receive(n)
	if !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n, err
}

func (s *source) record() experiment.File {
	return experiment.File{Name: s.name, Bytes: s.bytes, SHA256: hex.EncodeToString(s.hash.Sum(nil))}
}

// Decode returns text as UTF-8, from that or from Windows-1252. It is applied to each
// name and cell, because a file's only accent may be far beyond any sample of its start.
func Decode(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	decoded, _ := charmap.Windows1252.NewDecoder().String(text) // It replaces what it cannot read.
	return decoded
}

// DisplayName makes the name of a file or a worksheet fit to store and to show.
func DisplayName(name string) string {
	return fmt.Sprintf("%.255s", strings.ReplaceAll(Decode(name), "\x00", ""))
}
