package experiment

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dmh/internal/table"
)

// Sample is one biological sample. Its JSON form is part of the stored format.
type Sample struct {
	Name     string            `json:"name"`
	Class    string            `json:"class,omitempty"`
	Arrays   []string          `json:"arrays"`
	Metadata map[string]string `json:"metadata,omitempty"`
}

// Names lists the samples' names.
func Names(samples []Sample) []string {
	names := make([]string, len(samples))
	for i, sample := range samples {
		names[i] = sample.Name
	}
	return names
}

// Classes lists the samples' classes, in order of first appearance.
func Classes(samples []Sample) []string {
	var classes []string
	for _, sample := range samples {
		if sample.Class != "" && !slices.Contains(classes, sample.Class) {
			classes = append(classes, sample.Class)
		}
	}
	return classes
}

// UnifyClasses gives classes that differ only in letter case their first
// spelling, so that a slip of the shift key leaves no sample out of a comparison.
func UnifyClasses(samples []Sample) {
	spellings := map[string]string{}
	for i, sample := range samples {
		key := strings.ToLower(sample.Class)
		if _, seen := spellings[key]; !seen {
			spellings[key] = sample.Class
		}
		samples[i].Class = spellings[key]
	}
}

// Label assigns a sample to a class, or to none if Class is empty.
type Label struct {
	Sample, Class string
}

// Relabel applies labels to samples. The error names every unknown sample.
func Relabel(samples []Sample, labels []Label) error {
	var faults []error
	for _, label := range labels {
		i := slices.IndexFunc(samples, func(s Sample) bool { return s.Name == label.Sample })
		if i < 0 {
			faults = append(faults, fmt.Errorf("the experiment has no sample %q", label.Sample))
			continue
		}
		samples[i].Class = strings.TrimSpace(label.Class)
	}
	UnifyClasses(samples)
	return errors.Join(faults...)
}

// Sheet returns the sample sheet that describes the samples.
func Sheet(samples []Sample) table.Table {
	keys := map[string]string{}
	for _, sample := range samples {
		maps.Copy(keys, sample.Metadata)
	}
	columns := []table.Column{
		{Name: "sample", Values: table.Texts(Names(samples))},
		table.Of("class", samples, func(s Sample) string { return s.Class }),
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		columns = append(columns, table.Of(key, samples, func(s Sample) string { return s.Metadata[key] }))
	}
	return table.Table{Name: "samples", Columns: columns}
}
