// Package simulate makes seeded experiments whose truth is known.
package simulate

import (
	"errors"
	"fmt"

	"dmh/internal/experiment"
)

// The classes of a simulated experiment. Directions are those of Case.
const (
	Baseline = "sensitive"
	Case     = "resistant"
)

var errMissingShare = errors.New("the share of missing spots must be at least 0 and under 1")

// Simulation is an experiment with what was planted in it.
type Simulation struct {
	Experiment *experiment.Experiment
	Unit       string            // what a locus is: probe or island
	Loci       map[string]string // each one's direction, by name

	// Affected lists, for each island among Loci, the samples that are affected in it.
	Affected map[string][]string
}

// newSample puts the first samples in the baseline class, and the others in the case class.
func newSample(index, baselines int, arrays ...string) experiment.Sample {
	sample := experiment.Sample{Name: fmt.Sprintf("S%02d", index+1), Class: Case, Arrays: arrays}
	if index < baselines {
		sample.Class = Baseline
	}
	return sample
}

// ExampleDigestion is of the size of the MLDA paper's experiment.
func ExampleDigestion(seed uint64) Digestion {
	return Digestion{Seed: seed, Probes: 13_056, Samples: 16, Loci: 40, Missing: 0.01}
}

// ExampleIslands is a small island array, as test and reference intensities.
func ExampleIslands(seed uint64) Islands {
	design := Trial(seed)
	design.Islands = 2000
	design.Samples = 20
	design.Intensities = true
	return design
}
