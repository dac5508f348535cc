package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"dmh/internal/table"
)

// say writes for people, on standard error. Standard output is for scripts.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, withoutControls(fmt.Sprintf(format, args...)))
}

func warn(warnings []string) {
	for _, warning := range warnings {
		say("Warning: %s", warning)
	}
}

// withoutControls keeps the names in a text from driving the terminal.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}

// printTable writes TSV, which on a terminal is aligned.
func printTable(columns ...table.Column) error {
	rows := table.Table{Columns: columns}
	if !isTerminal(os.Stdout) {
		return rows.Write(os.Stdout, table.TSV)
	}
	var text strings.Builder
	if err := rows.Write(&text, table.TSV); err != nil {
		return err
	}
	aligned := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(aligned, withoutControls(text.String()))
	return errors.Join(err, aligned.Flush())
}

func timeText(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.Local().Format(time.DateTime)
}

// newBar returns a bar that shows only on a terminal, and leaves nothing behind.
func newBar(title string, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	screen := io.Discard
	if isTerminal(os.Stderr) {
		screen = os.Stderr
	}
	options = append(options,
		progressbar.OptionSetWriter(screen),
		progressbar.OptionSetDescription(title),
		progressbar.OptionClearOnFinish(),
		progressbar.OptionThrottle(100*time.Millisecond),
		// No spinner, since its goroutine reads the bar without the lock.
		progressbar.OptionSetSpinnerChangeInterval(0),
	)
	return progressbar.NewOptions64(total, options...)
}

// newBytesBar returns a bar whose total is not known yet.
func newBytesBar(title string) *progressbar.ProgressBar {
	return newBar(title, -1, progressbar.OptionShowBytes(true))
}
