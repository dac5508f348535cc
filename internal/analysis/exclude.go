package analysis

import (
	"errors"
	"fmt"
	"slices"

	"dmh/internal/experiment"
)

// ExcludeParam is a parameter of every method.
var ExcludeParam = Param{
	Name: "exclude", Type: List, Default: []any{}, Picks: PicksSamples,
	Description: "Samples, or single arrays as sample.array, to leave out. The result equals that of an upload without them.",
}

// withoutExcluded drops the samples and arrays that are named, and the samples that this
// leaves with no array. A name that matches nothing is an error, since it may be a slip.
func withoutExcluded(samples []experiment.Sample, exclude []string) ([]experiment.Sample, error) {
	excluded := make(map[string]bool, len(exclude))
	for _, name := range exclude {
		excluded[name] = true
	}

	var kept []experiment.Sample
	exists := map[string]bool{}
	for _, sample := range samples {
		exists[sample.Name] = true
		var keptArrays []string
		for _, array := range sample.Arrays {
			name := experiment.ArrayID{Sample: sample.Name, Array: array}.String()
			exists[name] = true
			if !excluded[name] {
				keptArrays = append(keptArrays, array)
			}
		}
		sample.Arrays = slices.Clip(keptArrays)
		if !excluded[sample.Name] && len(sample.Arrays) > 0 {
			kept = append(kept, sample)
		}
	}

	var faults []error
	for _, name := range exclude {
		if !exists[name] {
			faults = append(faults, fmt.Errorf("exclude names %q, which is neither a sample nor a sample.array of this experiment", name))
		}
	}
	if len(kept) == 0 {
		faults = append(faults, errors.New("exclude leaves no samples"))
	}
	return kept, errors.Join(faults...)
}

func (s *Study) exclusionProse() string {
	excluded := s.Params.List(ExcludeParam)
	if len(excluded) == 0 {
		return ""
	}
	return fmt.Sprintf("These samples or arrays were left out: %s.", Series(excluded))
}
