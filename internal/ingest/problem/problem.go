// Package problem says what is wrong with an upload, and where.
package problem

import (
	"errors"
	"fmt"
	"strings"
)

// Position is a place in an uploaded file. Parts that do not apply are zero.
type Position struct {
	File   string
	Line   int    // from 1
	Column int    // from 1
	Header string // the column's name
}

// In returns the position of a whole file.
func In(file string) Position {
	return Position{File: file}
}

// OnLine returns the same column on another line.
func (p Position) OnLine(line int) Position {
	p.Line = line
	return p
}

// Row returns the position of the whole line.
func (p Position) Row() Position {
	return Position{File: p.File, Line: p.Line}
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

// Problem is one reason why an upload cannot be read.
type Problem struct {
	Position

	Cause    string
	TooLarge bool // a limit was passed

	isUnrecognised bool
}

// Problem describes a fault at the position. The cause should end with a remedy.
func (p Position) Problem(format string, args ...any) Problem {
	return Problem{Position: p, Cause: fmt.Sprintf(format, args...)}
}

// TooLarge describes a limit that was passed at the position.
func (p Position) TooLarge(format string, args ...any) Problem {
	problem := p.Problem(format, args...)
	problem.TooLarge = true
	return problem
}

// Unrecognised describes a file that is not of the kind that was looked for. Such a file
// is passed over where there are others to choose from, as in an archive.
func (p Position) Unrecognised(format string, args ...any) Problem {
	problem := p.Problem(format, args...)
	problem.isUnrecognised = true
	return problem
}

// IsUnrecognised reports whether an error was made by [Position.Unrecognised].
func IsUnrecognised(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Problems[0].isUnrecognised
}

// Err returns an [Error] of this problem alone.
func (p Problem) Err() error {
	return &Error{Problems: []Problem{p}}
}

func (p Problem) String() string {
	if p.File == "" {
		return p.Cause
	}
	return p.Position.String() + ": " + p.Cause
}

// Error lists what is wrong with an upload. Any other error from reading one is the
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
