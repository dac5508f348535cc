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

// Paragraph joins sentences, of which some may be empty.
func Paragraph(sentences ...string) string {
	sentences = slices.DeleteFunc(slices.Clone(sentences), func(sentence string) bool { return sentence == "" })
	return strings.Join(sentences, " ")
}
