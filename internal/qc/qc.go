// Package qc judges an experiment's arrays before any method is run on them.
package qc

import (
	"context"

	"dmh/internal/experiment"
	"dmh/internal/parallel"
)

// markedLength is enough probes to judge an array by.
const markedLength = 15_000

// Report is the outcome of the checks.
type Report struct {
	Arrays   []Array
	Warnings []string
}

// Check examines an experiment, which it may modify. Its log ratios have the usual
// background correction, and no normalisation.
func Check(ctx context.Context, e *experiment.Experiment) (Report, error) {
	return check(ctx, e, e)
}

// Describe is [Check] without the search for faults.
func Describe(ctx context.Context, e *experiment.Experiment) ([]Array, error) {
	e.DropExcludedProbes()
	arrays, err := describeAll(ctx, e)
	for i := range arrays {
		arrays[i].ratios = nil
	}
	return arrays, err
}

// Mark notes on an experiment's samples what [Check] finds wrong with their arrays, so that no
// job need look again. Of a large array it examines evenly spaced probes, but for the search for
// impossible intensities, which passes over none.
func Mark(ctx context.Context, e *experiment.Experiment) error {
	var rows []int
	step := len(e.Probes.Names)/markedLength + 1
	for row := range e.Probes.Names {
		isControl := e.Probes.Control != nil && e.Probes.Control[row]
		if row%step == 0 || isControl {
			rows = append(rows, row)
		}
	}
	report, err := check(ctx, e, e.Pick(rows))
	if err != nil {
		return err
	}
	faults := map[string]map[string]string{}
	for i, sample := range e.Samples {
		faults[sample.Name] = map[string]string{}
		e.Samples[i].Faults = faults[sample.Name]
	}
	for _, a := range report.Arrays {
		if a.Fault != "" {
			faults[a.Sample][a.Array] = a.Fault
		}
	}
	return nil
}

// check judges the arrays by a part of the probes, which may be the whole.
func check(ctx context.Context, whole, part *experiment.Experiment) (Report, error) {
	part.DropExcludedProbes()
	arrays, err := describeAll(ctx, part)
	if err != nil {
		return Report{}, err
	}
	if err := findFaults(ctx, arrays); err != nil {
		return Report{}, err
	}
	err = parallel.Each(ctx, len(arrays), func(i int) {
		arrays[i].addFault(impossibleIntensity(whole, arrays[i].ArrayID))
		arrays[i].ratios = nil // A report may be held for as long as a download takes.
	})

	report := Report{Arrays: arrays}
	for _, a := range arrays {
		if a.Fault != "" {
			report.Warnings = append(report.Warnings, a.Fault)
		}
	}
	return report, err
}

// findFaults gives each array the worst that is wrong with it. Each stage looks only at the
// arrays that the stages before it found sound, so that one bad array does not accuse the rest.
func findFaults(ctx context.Context, arrays []Array) error {
	profiles, err := newProfiles(ctx, arrays)
	if err != nil {
		return err
	}
	for i, a := range arrays {
		arrays[i].Fault = a.plainFault(profiles.agreement(i), profiles.agreement(a.partnerIndex))
	}
	if err := profiles.findMixUps(ctx, arrays); err != nil {
		return err
	}
	peers, err := compareWithPeers(ctx, profiles, arrays, soundArrays(arrays))
	if err != nil {
		return err
	}
	peers.findCopies(arrays)
	peers.findNoise(arrays)
	return nil
}

// soundArrays lists those that have no fault so far, and enough spots to be compared.
func soundArrays(arrays []Array) []int {
	var sound []int
	for i, a := range arrays {
		if a.Fault == "" && a.Good >= minSpots {
			sound = append(sound, i)
		}
	}
	return sound
}
