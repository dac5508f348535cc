package ingest

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"

	"dmh/internal/experiment"
)

// source is an uploaded file as it arrives. It keeps the transport's error,
// which tells a client that hung up from a gzip file that was cut short.
type source struct {
	name   string
	reader io.Reader
	budget *budget
	hash   hash.Hash
	bytes  int64
	err    error
}

func newSource(name string, r io.Reader, b *budget) *source {
	return &source{name: name, reader: r, budget: b, hash: sha256.New()}
}

func (s *source) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err // Buffers may report an error only once.
	}
	n, err := s.reader.Read(p)
	s.hash.Write(p[:n])
	s.bytes += int64(n)
	s.budget.sent += int64(n)
	if !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n, err
}

func (s *source) file() experiment.File {
	return experiment.File{Name: s.name, Bytes: s.bytes, SHA256: hex.EncodeToString(s.hash.Sum(nil))}
}

// content is a file, or a member of one, at some stage of being unpacked.
type content struct {
	io.Reader

	name    string
	source  *source
	packing string // the latest that it came out of: gzip, zip, tar or xlsx
	member  bool   // of an archive

	// amongOthers is set where there are all sorts of tables, so that one is taken
	// for data only if its header is known.
	amongOthers bool
}

// counted returns the content as a reader that takes its bytes off the budget.
func (c content) counted() io.Reader {
	return &meter{reader: c.Reader, use: c.source.budget.unpack}
}

// explain turns an error from reading the content into a problem.
func (c content) explain(line int, err error) Problem {
	at := Position{File: c.name, Line: line}
	switch _, isLimit := errors.AsType[limitError](err); {
	case isLimit:
		return at.tooLarge("%v", err)
	case c.source.err != nil:
		return at.problem("the upload broke off after %d bytes of %s (%v); send it again", c.source.bytes, c.source.name, c.source.err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return at.problem("the %s file is truncated; save or copy it again", c.packing)
	default:
		return at.problem("the %s file is damaged (%v); save or copy it again", c.packing, err)
	}
}

// meter reports the bytes that it reads, and fails once that does.
type meter struct {
	reader io.Reader
	use    func(bytes int) error
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.reader.Read(p)
	if over := m.use(n); over != nil {
		return 0, over
	}
	return n, err
}
