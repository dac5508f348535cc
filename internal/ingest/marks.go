package ingest

import (
	"slices"
	"strings"

	"dmh/internal/experiment"
)

const (
	// genePrefix turns an item of a list of probes to their genes.
	genePrefix = "gene:"

	// maxWildcards bounds the patterns in a list, each of which is tried on every probe.
	maxWildcards = 100
)

// patterns is a list of names, in which * stands for any text. It matches in any
// letter case.
type patterns struct {
	items     []string
	exact     map[string]bool
	wildcards []string
}

// parsePatterns splits a list at commas, semicolons and line ends.
func parsePatterns(text string) patterns {
	p := patterns{exact: map[string]bool{}}
	for item := range strings.FieldsFuncSeq(decode(text), func(r rune) bool { return strings.ContainsRune(",;\t\r\n\uFEFF", r) }) {
		if item = strings.ToLower(strings.Trim(item, ` "`)); item == "" {
			continue
		}
		if p.items = append(p.items, item); strings.Contains(item, "*") {
			p.wildcards = append(p.wildcards, item)
		} else {
			p.exact[item] = true
		}
	}
	return p
}

// match returns the first item that matches text, or "".
func (p patterns) match(text string) string {
	if text = strings.ToLower(text); p.exact[text] {
		return text
	}
	for _, pattern := range p.wildcards {
		if strings.HasPrefix(pattern, genePrefix) == strings.HasPrefix(text, genePrefix) && matchWildcard(pattern, text) {
			return pattern
		}
	}
	return ""
}

// matchWildcard is not path.Match, because names may hold slashes and brackets.
func matchWildcard(pattern, text string) bool {
	first, pattern, _ := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, first)
	for ok {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
		pattern = rest
	}
	return false
}

// mark adds the probes that the options list to the controls and the excluded.
func (a *assembly) mark(p *experiment.Probes) {
	a.markListed("controls", parsePatterns(a.Controls), *p, &p.Control)
	a.markListed("excluded", parsePatterns(a.Excluded), *p, &p.Excluded)
}

func (a *assembly) markListed(field string, listed patterns, p experiment.Probes, marks *[]bool) {
	switch {
	case listed.items == nil:
		return
	case len(listed.wildcards) > maxWildcards:
		a.add(Position{}.tooLarge("%s has %d patterns, and the limit is %d", field, len(listed.wildcards), maxWildcards))
		return
	case *marks == nil:
		*marks = make([]bool, len(p.Names))
	}
	used := map[string]bool{"": true}
	for row, name := range p.Names {
		candidates := []string{name, spotted(name)}
		if p.Gene != nil && p.Gene[row] != "" {
			for _, gene := range experiment.Genes(p.Gene[row]) {
				candidates = append(candidates, genePrefix+gene)
			}
		}
		for _, candidate := range candidates {
			item := listed.match(candidate)
			(*marks)[row], used[item] = (*marks)[row] || item != "", true
		}
	}
	unused := slices.DeleteFunc(slices.Clone(listed.items), func(item string) bool { return used[item] })
	if len(unused) == len(listed.items) {
		a.add(Position{}.problem("%s matches no probe; it takes names or patterns such as mito*, and the probes are %s", field, list(p.Names)))
	} else if len(unused) > 0 {
		a.warn("in %s, these match no further probe: %s", field, list(unused))
	}
}
