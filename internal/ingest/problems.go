package ingest

import (
	"errors"
	"fmt"
	"strings"
)

// maxProblems is how many problems are gathered before reading stops.
const maxProblems = 20

// Position is a place in an uploaded file. Parts that do not apply are zero.
type Position struct {
	File   string
	Line   int    // from 1
	Column int    // from 1
	Header string // the column's name
}

// Problem is one reason why an upload cannot be read.
type Problem struct {
	Position

	Cause    string
	TooLarge bool // a limit was passed

	foreign bool // the file is not of the kind that was looked for
}

func (p Position) problem(format string, args ...any) Problem {
	return Problem{Position: p, Cause: fmt.Sprintf(format, args...)}
}

func (p Position) tooLarge(format string, args ...any) Problem {
	return Problem{Position: p, Cause: fmt.Sprintf(format, args...), TooLarge: true}
}

func (p Position) foreign(format string, args ...any) Problem {
	return Problem{Position: p, Cause: fmt.Sprintf(format, args...), foreign: true}
}

func isForeign(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Problems[0].foreign
}

// limitError comes from a reader that has passed one of the limits.
type limitError struct {
	error
}

func limitErrorf(format string, args ...any) error {
	return limitError{fmt.Errorf(format, args...)}
}

func (p Position) onLine(line int) Position {
	p.Line = line
	return p
}

func (p Problem) String() string {
	if p.File == "" {
		return p.Cause
	}
	return p.Position.String() + ": " + p.Cause
}

func (p Position) String() string {
	place := p.File
	if p.Line > 0 {
		place += fmt.Sprintf(", line %d", p.Line)
	}
	if p.Column > 0 {
		place += fmt.Sprintf(", column %d", p.Column)
	}
	if p.Header != "" {
		place += fmt.Sprintf(" (%s)", p.Header)
	}
	return place
}

// Error lists what is wrong with an upload. Any other error of this package is the
// server's, such as a full disk.
type Error struct {
	Problems []Problem
}

func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// problems gathers up to maxProblems problems.
type problems []Problem

func (ps *problems) add(p Problem) {
	if !ps.full() {
		*ps = append(*ps, p)
	}
}

func (ps *problems) full() bool {
	return len(*ps) >= maxProblems
}

func (ps *problems) err() error {
	if len(*ps) == 0 {
		return nil
	}
	return &Error{Problems: *ps}
}

func refuse(p Problem) error {
	return &Error{Problems: []Problem{p}}
}

// excerpt quotes a user's text for a message, shortened if it is long.
func excerpt(text string) string {
	const most = 60
	if len(text) > most {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(text[:most], ""))
	}
	return fmt.Sprintf("%q", text)
}

// list joins names for a message, leaving out the end of a long list.
func list(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// maxWarnings keeps a table of ten thousand odd columns from filling the answer.
const maxWarnings = 100

// warnings gathers what a user should know of an upload that is accepted.
type warnings struct {
	messages []string
	dropped  int
}

func (w *warnings) warn(format string, args ...any) {
	if len(w.messages) < maxWarnings {
		w.messages = append(w.messages, fmt.Sprintf(format, args...))
	} else {
		w.dropped++
	}
}

func (w *warnings) warnIgnored(at Position) {
	w.warn("%s: column %d (%s) is ignored", at.File, at.Column, at.Header)
}

func (w *warnings) all() []string {
	if w.dropped > 0 {
		return append(w.messages, fmt.Sprintf("and %d more warnings", w.dropped))
	}
	return w.messages
}
