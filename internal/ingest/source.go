package ingest

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"dmh/internal/experiment"
)

const bufferBytes = 64 << 10

var (
	errUnpackedLimit = errors.New("unpacked size limit")
	errLineLimit     = errors.New("line length limit")
)

// source is an uploaded file as it arrives. It keeps the transport's error,
// which tells a client that hung up from a gzip file that was cut short.
type source struct {
	name   string
	reader io.Reader
	hash   hash.Hash
	bytes  int64
	err    error
}

func newSource(name string, r io.Reader) *source {
	return &source{name: name, reader: r, hash: sha256.New()}
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	s.hash.Write(p[:n])
	s.bytes += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
		// Buffers may report an error only once: repeat it.
		s.reader = failedReader{err}
	}
	return n, err
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

func (s *source) file() experiment.File {
	return experiment.File{Name: s.name, Bytes: s.bytes, SHA256: hex.EncodeToString(s.hash.Sum(nil))}
}

// text returns the file as UTF-8, unpacked, and takes its size off allowance.
func (s *source) text(allowance *int64) (io.Reader, error) {
	packed := bufio.NewReaderSize(s, bufferBytes)
	var unpacked io.Reader = packed
	if magic, _ := packed.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		var err error
		if unpacked, err = gzip.NewReader(packed); err != nil {
			return nil, err
		}
	}
	limited := &allowanceReader{reader: unpacked, left: allowance, err: errUnpackedLimit}
	text := bufio.NewReaderSize(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)), bufferBytes)

	// Excel for Mac ends lines with a bare CR, which encoding/csv does not know.
	if start, _ := text.Peek(bufferBytes); bytes.IndexByte(start, '\n') < 0 && bytes.Count(start, []byte{'\r'}) > 1 {
		return transform.NewReader(text, runes.Map(func(r rune) rune {
			if r == '\r' {
				return '\n'
			}
			return r
		})), nil
	}
	return text, nil
}

// allowanceReader fails with err once it has read more than is left.
type allowanceReader struct {
	reader io.Reader
	left   *int64
	err    error
}

func (a *allowanceReader) Read(p []byte) (int, error) {
	n, err := a.reader.Read(p)
	if *a.left -= int64(n); *a.left < 0 {
		return 0, a.err
	}
	return n, err
}
