package problem

import (
	"fmt"
	"slices"
)

const (
	// maxProblems is how many problems are gathered before reading stops.
	maxProblems = 20

	// maxWarnings keeps a table of ten thousand odd columns from filling the answer.
	maxWarnings = 100
)

// List gathers the first few problems, so that a user can mend several at once.
type List []Problem

// Add keeps problems for as long as there is room.
func (l *List) Add(problems ...Problem) {
	room := maxProblems - len(*l)
	*l = append(*l, problems[:min(room, len(problems))]...)
}

// IsFull reports whether there is no use in looking for more.
func (l *List) IsFull() bool {
	return len(*l) >= maxProblems
}

// Err returns an [Error], or nil if the list is empty.
func (l *List) Err() error {
	if len(*l) == 0 {
		return nil
	}
	return &Error{Problems: *l}
}

// Report gathers an upload's problems, and the warnings that come with it if it has none.
type Report struct {
	List

	warnings []string
	dropped  int
}

// Warn notes something that the user should know, but that does not stop the upload.
func (r *Report) Warn(format string, args ...any) {
	if len(r.warnings) >= maxWarnings {
		r.dropped++
		return
	}
	warning := fmt.Sprintf(format, args...)
	if !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// WarnIgnored notes a column that is not read.
func (r *Report) WarnIgnored(column Position) {
	r.Warn("%s: column %d (%s) is ignored", column.File, column.Column, column.Header)
}

// Warnings returns the warnings in the order that they were given.
func (r *Report) Warnings() []string {
	if r.dropped > 0 {
		return append(slices.Clip(r.warnings), fmt.Sprintf("and %d more warnings", r.dropped))
	}
	return r.warnings
}
