package experiment

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"dmh/internal/table"
)

// MetadataPrefix starts the header of a sheet's column that is metadata whatever its name.
const MetadataPrefix = "metadata:"

// ExclusionKeys are the headers under which a sheet may seem to leave samples out.
var ExclusionKeys = []string{"exclude", "excluded"}

// reservedKeys are the headers that could make a column something other than metadata, in
// a sheet that is uploaded with a table. Of columns that act as a pair, one is enough.
var reservedKeys = slices.Concat(ExclusionKeys, []string{
	"sample", "class", "externalid", "direction", "digested", "test", "logratio", "label",
	"probe", "probeid", "probename", "idref",
})

// HeaderKey reduces a header to its letters and digits, in lower case.
func HeaderKey(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
}

// Sheet returns the sample sheet that describes the samples. Uploaded again, it gives them
// the same classes, ids and metadata, whatever those are called.
func Sheet(samples []Sample) table.Table {
	columns := []table.Column{
		{Name: "sample", Values: table.Texts(Names(samples))},
		table.Of("class", samples, func(s Sample) string { return escapeUnlessEmpty(s.Class) }),
	}
	if slices.ContainsFunc(samples, func(s Sample) bool { return s.ExternalID != "" }) {
		columns = append(columns, table.Of("external_id", samples, func(s Sample) string { return escapeUnlessEmpty(s.ExternalID) }))
	}

	keys := map[string]string{}
	for _, sample := range samples {
		maps.Copy(keys, sample.Metadata)
	}
	taken := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		columns = append(columns, table.Of(metadataHeader(key, taken), samples, func(s Sample) string {
			value, isSet := s.Metadata[key]
			if !isSet {
				return ""
			}
			return escape(value)
		}))
	}
	return table.Table{Name: "samples", Columns: columns}
}

// metadataHeader notes each header in taken, since plain ones must differ in more than case.
func metadataHeader(key string, taken map[string]bool) string {
	folded := strings.ToLower(key)
	isPlain := !taken[folded] && !needsEscape(key) && !strings.HasPrefix(folded, MetadataPrefix) &&
		!slices.Contains(reservedKeys, HeaderKey(key))
	taken[folded] = true
	if isPlain {
		return key
	}
	return MetadataPrefix + escape(key)
}

// escape puts text that a sheet would not keep as it is between apostrophes, with
// backslash escapes inside: 'NA', ' padded ', 'two\nlines'.
func escape(text string) string {
	if !needsEscape(text) {
		return text
	}
	quoted := strconv.Quote(text)
	return "'" + quoted[1:len(quoted)-1] + "'"
}

func escapeUnlessEmpty(text string) string {
	if text == "" {
		return ""
	}
	return escape(text)
}

func needsEscape(text string) bool {
	isLost := text == "" || text == "NA" || text != strings.TrimSpace(text) || strings.ContainsAny(text, "\r\n")
	return isLost || isEnclosed(text) && (strings.HasPrefix(text, deepestNesting) || Unescape(text) != text)
}

// deepestNesting bounds the work on a cell, each of whose levels of apostrophes costs a pass.
const deepestNesting = "''''"

func isEnclosed(text string) bool {
	return len(text) >= 2 && text[0] == '\'' && text[len(text)-1] == '\''
}

// Unescape returns the text that a cell of a [Sheet] stands for. Apostrophes around text that
// has no need of them are its own.
func Unescape(cell string) string {
	if !isEnclosed(cell) {
		return cell
	}
	text, err := strconv.Unquote(`"` + cell[1:len(cell)-1] + `"`)
	if err != nil || strings.ContainsRune(text, 0) || !utf8.ValidString(text) || !needsEscape(text) {
		return cell
	}
	return text
}
