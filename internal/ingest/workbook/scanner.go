package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/orisano/gosax"
)

const (
	bufferBytes = 64 << 10

	// maxTokenBytes bounds one tag or text. A cell holds at most 32,767 characters, but a
	// tag that lists ranges of cells can be far longer.
	maxTokenBytes = 4 << 20
)

var errTokenTooLong = fmt.Errorf("a tag or a text %w of %d bytes", ErrTooLarge, maxTokenBytes)

// scanner walks through the elements of one XML part. After a fault it finds no more
// of them, and err says why.
type scanner struct {
	// These describe the element that started last, and are valid until the scanner moves.
	name       []byte // without the prefix of its namespace
	attributes []byte

	depth int // the number of open elements
	err   error

	isEmpty bool // the element that started last has no end tag
	source  *meteredPart
	tokens  *gosax.Reader
}

func (b *Book) scan(part string) (*scanner, error) {
	file := b.parts[part]
	if file == nil {
		return nil, fmt.Errorf("its part %q is missing", part)
	}
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	source := &meteredPart{ReadCloser: content, unpack: b.limits.Unpack}
	return &scanner{source: source, tokens: gosax.NewReaderSize(source, bufferBytes)}, nil
}

func (s *scanner) close() {
	_ = s.source.Close() // It was only read.
}

// fail keeps the first fault, since later ones follow from it.
func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// next moves on by one token. It reports false at the end of the part, and after a fault.
func (s *scanner) next() (gosax.Event, bool) {
	if s.err != nil {
		return gosax.Event{}, false
	}
	if s.isEmpty {
		s.isEmpty = false
		s.depth--
		return gosax.Event{}, true
	}
	s.source.tokenBytes = 0
	token, err := s.tokens.Event()
	switch {
	case errors.Is(err, io.EOF), token.Type() == gosax.EventEOF && s.depth != 0:
		s.err = io.ErrUnexpectedEOF
	case err != nil:
		s.err = err
	case token.Type() == gosax.EventStart:
		s.start(token.Bytes)
	case token.Type() == gosax.EventEnd:
		s.depth--
	}
	return token, s.err == nil && token.Type() != gosax.EventEOF
}

func (s *scanner) start(tag []byte) {
	s.depth++
	s.isEmpty = tag[len(tag)-2] == '/'
	s.name, s.attributes = gosax.Name(tag)
	s.name = withoutPrefix(s.name)
}

func withoutPrefix(name []byte) []byte {
	for i, c := range name {
		if c == ':' {
			return name[i+1:]
		}
	}
	return name
}

// nextWithin moves to the next element that starts, however deep, inside the open element
// at the given depth. It reports false once that one has ended. Depth 0 is the whole part.
func (s *scanner) nextWithin(depth int) bool {
	for s.depth >= depth {
		token, ok := s.next()
		if !ok {
			return false
		}
		if token.Type() == gosax.EventStart {
			return true
		}
	}
	if s.depth < 0 {
		s.fail(errors.New("its XML ends an element that never started"))
	}
	return false
}

// nextAttribute takes one attribute off the current element. The key is nil after the last.
func (s *scanner) nextAttribute() (key, value []byte) {
	if len(s.attributes) == 0 {
		return nil, nil
	}
	attribute, rest, err := gosax.NextAttribute(s.attributes)
	s.attributes = rest
	if err != nil || attribute.Key != nil && len(attribute.Value) < len(`""`) {
		s.fail(errors.New("its XML has an attribute without a value"))
		return nil, nil
	}
	if attribute.Key == nil {
		return nil, nil
	}
	return attribute.Key, attribute.Value[1 : len(attribute.Value)-1]
}

// attribute returns the value of one of the current element's attributes, or "".
func (s *scanner) attribute(name string) string {
	all := s.attributes
	defer func() { s.attributes = all }()
	for {
		key, value := s.nextAttribute()
		if key == nil {
			return ""
		}
		if string(withoutPrefix(key)) == name {
			return string(s.unescape(bytes.Clone(value)))
		}
	}
}

// unescape replaces XML's entities, in place, and checks that the result is text.
func (s *scanner) unescape(text []byte) []byte {
	text, err := gosax.Unescape(text)
	s.fail(err)
	return s.checked(text)
}

func (s *scanner) checked(text []byte) []byte {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		s.fail(errors.New("its XML is not UTF-8 text"))
	}
	return text
}

// appendText appends the text of the current element, and moves to its end.
func (s *scanner) appendText(dst []byte) []byte {
	for depth := s.depth; s.depth >= depth; {
		token, ok := s.next()
		if !ok {
			break
		}
		switch token.Type() {
		case gosax.EventText:
			dst = append(dst, s.unescape(token.Bytes)...)
		case gosax.EventCData:
			text := bytes.TrimPrefix(token.Bytes, []byte("<![CDATA["))
			dst = append(dst, s.checked(bytes.TrimSuffix(text, []byte("]]>")))...)
		}
		if len(dst) > maxTokenBytes {
			s.fail(errTokenTooLong)
		}
	}
	return dst
}

// appendRichText appends the runs of a string that may change its font midway, without
// the phonetic guides that Japanese text has, and moves to its end.
func (s *scanner) appendRichText(dst []byte) []byte {
	for depth := s.depth; s.nextWithin(depth); {
		switch string(s.name) {
		case "t":
			dst = s.appendText(dst)
		case "rPh":
			s.skip()
		}
	}
	return dst
}

// skip moves to the end of the current element.
func (s *scanner) skip() {
	for depth := s.depth; s.nextWithin(depth); {
		continue
	}
}

var (
	// characterEscape is how a workbook writes a character that XML cannot hold.
	characterEscape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

	lineBreaks = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ")
)

// plainText decodes a workbook's own escapes, and puts the text on one line.
func plainText(text string) string {
	if strings.Contains(text, "_x") {
		text = characterEscape.ReplaceAllStringFunc(text, func(escape string) string {
			code, _ := strconv.ParseUint(escape[2:6], 16, 16) // The pattern admits only hexadecimal digits.
			if code == 0 || utf16.IsSurrogate(rune(code)) {
				return escape
			}
			return string(rune(code))
		})
	}
	if strings.ContainsAny(text, "\r\n") {
		text = lineBreaks.Replace(text)
	}
	return text
}

// meteredPart counts a part's bytes as they are unpacked. The tokenizer holds a whole
// token in memory, so this is also where a token is kept from growing without end.
type meteredPart struct {
	io.ReadCloser

	unpack     func(bytes int) error
	tokenBytes int
}

func (m *meteredPart) Read(p []byte) (int, error) {
	if m.tokenBytes > maxTokenBytes {
		return 0, errTokenTooLong
	}
	n, err := io.ReadAtLeast(m.ReadCloser, p, 1) // The tokenizer takes an empty read for the end.
	m.tokenBytes += n
	if refusal := m.unpack(n); refusal != nil {
		return 0, refusal
	}
	return n, err
}
