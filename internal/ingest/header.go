package ingest

import (
	"slices"
	"strings"

	"dmh/internal/experiment"
)

var kinds = []experiment.Kind{experiment.Digestion, experiment.Reference, experiment.Ratios}

// kindOf returns the kind of experiment that has a field, or "" if none or all do.
func kindOf(field experiment.Field) experiment.Kind {
	for _, kind := range kinds {
		if slices.Contains(kind.Fields(), field) {
			return kind
		}
	}
	return ""
}

// splitField reads a header of the form <stem>.<field>. The stem names an array.
func splitField(header string) (stem string, field experiment.Field, ok bool) {
	stem, last, found := cutLastDot(header)
	field = experiment.Field(strings.ToLower(last))
	return stem, field, found && (field == experiment.Flag || kindOf(field) != "")
}

// hasChannels reports whether any column of a table holds intensities.
func hasChannels(headers []string) bool {
	return slices.ContainsFunc(headers, func(header string) bool {
		_, field, ok := splitField(header)
		return ok && field != experiment.Flag && field != experiment.LogRatio
	})
}

// splitStem reads <sample>.<array>, or <sample> for a single array. A sample's
// name may hold dots, so the sheet decides where it can; otherwise an array's
// name is a whole number.
func splitStem(stem string, sheet *sheet) experiment.ArrayID {
	const onlyArray = "1"
	if name, ok := sheet.find(stem); ok {
		return experiment.ArrayID{Sample: name, Array: onlyArray}
	}
	if sample, array, ok := cutLastDot(stem); ok {
		if name, ok := sheet.find(sample); ok {
			return experiment.ArrayID{Sample: name, Array: array}
		}
		if strings.Trim(array, "0123456789") == "" {
			return experiment.ArrayID{Sample: sample, Array: array}
		}
	}
	return experiment.ArrayID{Sample: stem, Array: onlyArray}
}

// cutLastDot reports false unless there is text on both sides of the last dot.
func cutLastDot(s string) (before, after string, ok bool) {
	dot := strings.LastIndexByte(s, '.')
	if dot < 0 {
		return "", "", false
	}
	before, after = strings.TrimSpace(s[:dot]), strings.TrimSpace(s[dot+1:])
	return before, after, before != "" && after != ""
}
