package problem

import (
	"fmt"
	"strings"
)

// Quote shows a user's text in a message, shortened if it is long.
func Quote(text string) string {
	const mostBytes = 60
	if len(text) > mostBytes {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(text[:mostBytes], ""))
	}
	return fmt.Sprintf("%q", text)
}

// Names joins names for a message. It leaves out the end of a long list, and of a long name.
func Names(names []string) string {
	const mostNames = 20
	shown := make([]string, min(len(names), mostNames))
	for i := range shown {
		shown[i] = fmt.Sprintf("%.255s", names[i])
	}
	list := strings.Join(shown, ", ")
	if len(names) > mostNames {
		list += fmt.Sprintf(" and %d more", len(names)-mostNames)
	}
	return list
}
