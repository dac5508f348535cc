// Package pattern matches names against a list that a user typed.
package pattern

import (
	"strings"

	"dmh/internal/ingest/unpack"
)

// List is a list of names, in which * stands for any text. It matches in any letter case.
type List struct {
	Items     []string // in lower case
	Wildcards []string // the items with a *

	exact map[string]bool
}

// Parse splits a list at commas, semicolons, tabs and line ends.
func Parse(text string) List {
	isSeparator := func(r rune) bool { return strings.ContainsRune(",;\t\r\n\uFEFF", r) }
	var items []string
	for field := range strings.FieldsFuncSeq(unpack.Decode(text), isSeparator) {
		item := strings.Trim(field, ` "`)
		if item != "" {
			items = append(items, item)
		}
	}
	return Of(items)
}

// Of returns the list of some items.
func Of(items []string) List {
	list := List{exact: map[string]bool{}}
	for _, given := range items {
		item := strings.ToLower(given)
		list.Items = append(list.Items, item)
		if strings.Contains(item, "*") {
			list.Wildcards = append(list.Wildcards, item)
		} else {
			list.exact[item] = true
		}
	}
	return list
}

// Match returns the first item that matches a name, or "".
func (l List) Match(name string) string {
	name = strings.ToLower(name)
	if l.exact[name] {
		return name
	}
	for _, wildcard := range l.Wildcards {
		if matchWildcard(wildcard, name) {
			return wildcard
		}
	}
	return ""
}

// matchWildcard is not path.Match, because names may hold slashes and brackets.
func matchWildcard(wildcard, name string) bool {
	first, wildcard, _ := strings.Cut(wildcard, "*")
	name, isMatch := strings.CutPrefix(name, first)
	for isMatch {
		part, rest, hasMore := strings.Cut(wildcard, "*")
		if !hasMore {
			return strings.HasSuffix(name, part)
		}
		_, name, isMatch = strings.Cut(name, part)
		wildcard = rest
	}
	return false
}
