package analysis

import (
	"fmt"
	"slices"
	"strings"
)

// Series joins items as a sentence does: "a, b and c".
func Series[T any](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// Counted writes a number with the words that agree with it, as in "1 way" and "2 ways", or
// "1 is" and "2 are".
func Counted(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, several)
}

// Paragraph joins sentences, of which some may be empty.
func Paragraph(sentences ...string) string {
	sentences = slices.DeleteFunc(slices.Clone(sentences), func(sentence string) bool { return sentence == "" })
	return strings.Join(sentences, " ")
}

// Percent writes a share as a whole percentage. It never claims 0%, which no estimate can.
func Percent(share float64) string {
	if share < 0.01 {
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// ExpectedFalse says how many of a list are expected to be false, given the q-value of each
// of its members: the largest is the share of the whole list. It is empty for an empty list.
func ExpectedFalse(qValues []float64) string {
	if len(qValues) == 0 {
		return ""
	}
	share := slices.Max(qValues)
	expected := share * float64(len(qValues))
	switch {
	case len(qValues) == 1:
		return fmt.Sprintf("The chance that it is false is estimated at %s.", Percent(share))
	case expected < 1:
		return "Fewer than one of them is expected to be false."
	case expected < 1.5:
		return "About one of them is expected to be false."
	}
	return fmt.Sprintf("About %.0f of them are expected to be false.", expected)
}
