package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Sample is one biological sample. Its JSON form is part of the stored format.
type Sample struct {
	Name       string            `json:"name"`
	Class      string            `json:"class,omitempty"`
	ExternalID string            `json:"external_id,omitempty"`
	Arrays     []string          `json:"arrays"`
	Metadata   map[string]string `json:"metadata,omitempty"`
	Faults     map[string]string `json:"faults,omitempty"` // of the quality check, by array

	// Dyes names, for each scanned array, the dye ("cy5" or "cy3") of the channel whose brightness
	// raises the log ratio: test, or undigested.
	Dyes map[string]string `json:"dyes,omitempty"`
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

// Edit changes one sample. Its nil fields are left as they are, and "" clears one.
type Edit struct {
	Sample            string
	Class, ExternalID *string
	Metadata          map[string]string
}

// Apply edits samples. The error lists every fault.
func Apply(samples []Sample, edits []Edit) error {
	var faults []error
	for _, edit := range edits {
		i := slices.IndexFunc(samples, func(s Sample) bool { return s.Name == edit.Sample })
		if i < 0 {
			faults = append(faults, fmt.Errorf("the experiment has no sample %q", edit.Sample))
			continue
		}
		sample := &samples[i]
		sample.Class = strings.TrimSpace(*cmp.Or(edit.Class, &sample.Class))
		sample.ExternalID = strings.TrimSpace(*cmp.Or(edit.ExternalID, &sample.ExternalID))
		if edit.Metadata != nil {
			sample.Metadata = edit.Metadata
		}
		for key := range edit.Metadata {
			if !IsMetadataKey(key) {
				faults = append(faults, fmt.Errorf("%q cannot be a key of a sample's metadata, since the sample sheet has its own use for it", key))
			}
		}
	}
	UnifyClasses(samples)
	return errors.Join(append(faults, CheckExternalIDs(samples))...)
}

// IsMetadataKey is false for the keys that would be mistaken for a sample's own fields.
func IsMetadataKey(key string) bool {
	own := append([]string{"", "sample", "class", "external_id"}, ExclusionKeys...)
	return !slices.Contains(own, strings.ToLower(key))
}

// CheckExternalIDs refuses one that two samples have.
func CheckExternalIDs(samples []Sample) error {
	holders := map[string]string{}
	for _, sample := range samples {
		holder, taken := holders[sample.ExternalID]
		if taken && sample.ExternalID != "" {
			return fmt.Errorf("samples %s and %s have the same external_id, %q", holder, sample.Name, sample.ExternalID)
		}
		holders[sample.ExternalID] = sample.Name
	}
	return nil
}
