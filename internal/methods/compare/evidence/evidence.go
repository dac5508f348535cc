// Package evidence measures how far a list of loci can be trusted: how well it
// separates the classes, how often resampling finds it again, and how long the lists
// of wrong labellings are.
package evidence

import (
	"context"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/table"
)

// Locus is a probe that a method calls.
type Locus struct {
	Probe int
	Hyper bool

	Strength float64 // the difference between the classes; only the label check needs it
}

// Selector chooses loci, best first, from some of the samples under some labels. It
// must be safe to call from several goroutines.
type Selector func(ctx context.Context, samples []int, labels twoclass.Labels) ([]Locus, error)

// Study is a method on an experiment.
type Study struct {
	twoclass.Data // the values that samples are clustered on

	Select    Selector
	Resamples int
	Seed      uint64
}

// All returns every sample.
func (s Study) All() []int {
	return table.Indices(len(s.Labels))
}

func probesOf(loci []Locus) []int {
	probes := make([]int, len(loci))
	for i, locus := range loci {
		probes[i] = locus.Probe
	}
	return probes
}
