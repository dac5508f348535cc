package figure

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// longestName is the most characters of a name that are drawn, unless more tell it from another.
const longestName = 44

// Plain makes a user's text fit for one line of a drawing. A long one loses its middle,
// since names mostly differ at an end.
func Plain(name string) string {
	return shorten(name, longestName)
}

// PlainNames is [Plain] for names that are drawn together. Those that differ stay distinct.
func PlainNames(names []string) []string {
	short := make([]string, len(names))
	for _, most := range []int{longestName, 3 * longestName / 2, 2 * longestName} {
		for i, name := range names {
			short[i] = shorten(name, most)
		}
		if countDistinct(short) == countDistinct(names) {
			return short
		}
	}
	for i, name := range names {
		short[i] = fmt.Sprintf("%s (%d)", Plain(name), i+1)
	}
	return short
}

// WithGene names a probe or an island by its genes, if it has any, as in "MLH1 (P000123)".
func WithGene(name, gene string) string {
	if gene == "" || gene == name {
		return name
	}
	return fmt.Sprintf("%s (%s)", FirstGenes(gene, 1), name)
}

// LocusTitle names a probe or an island in a title, as in "Probe P000123, MLH1".
func LocusTitle(kind, name, gene string) string {
	title := kind + " " + Plain(name)
	if gene != "" {
		title += ", " + Plain(FirstGenes(gene, 3))
	}
	return title
}

// FirstGenes keeps the first few of a list of genes that semicolons or commas separate.
func FirstGenes(list string, most int) string {
	genes := strings.FieldsFunc(list, func(r rune) bool { return r == ';' || r == ',' })
	for i, gene := range genes {
		genes[i] = strings.TrimSpace(gene)
	}
	if len(genes) > most {
		genes = append(genes[:most], "…")
	}
	return strings.Join(genes, ", ")
}

func countDistinct(names []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(names))))
}

func shorten(name string, most int) string {
	runes := []rune(strings.Map(printable, name))
	if len(runes) <= most {
		return string(runes)
	}
	head := (most - 1) / 2
	tail := most - 1 - head
	return string(runes[:head]) + "…" + string(runes[len(runes)-tail:])
}

func printable(r rune) rune {
	if unicode.IsGraphic(r) {
		return r
	}
	return ' '
}

// wrap breaks text into lines of at most some characters, at a space where there is one.
func wrap(words string, most int) string {
	var lines []string
	for line := range strings.SplitSeq(words, "\n") {
		rest := []rune(line)
		for len(rest) > most {
			end := lineEnd(rest, most)
			lines = append(lines, strings.TrimRight(string(rest[:end]), " "))
			rest = rest[end:]
		}
		lines = append(lines, string(rest))
	}
	return strings.Join(lines, "\n")
}

// lineEnd returns where to break text that is longer than a line.
func lineEnd(runes []rune, most int) int {
	for i := most; i > most/4; i-- {
		if runes[i] == ' ' {
			return min(i+1, len(runes))
		}
	}
	for i := most - 1; i > most/2; i-- {
		if unicode.IsPunct(runes[i]) {
			return i + 1
		}
	}
	return most
}
