package experiment

import (
	"cmp"
	"slices"
)

// ByName returns some indices of samples in the order of the samples' names. Work that is done in
// that order does not depend on the order of the upload.
func ByName(samples []Sample, indices []int) []int {
	return slices.SortedFunc(slices.Values(indices), func(a, b int) int { return cmp.Compare(samples[a].Name, samples[b].Name) })
}
