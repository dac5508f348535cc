package simulate

import (
	"fmt"
	"strings"
)

// Trial returns the plain design at the size of a 244K array.
func Trial(seed uint64) Islands {
	return Islands{Seed: seed, Islands: 27_800, Samples: 40, Hyper: 0.10, Hypo: 0.04}
}

// Sizes that several of the named designs share.
const (
	trialIslands    = 11_000
	trialBias       = 0.15
	trialNeighbours = 0.5
	trialSegments   = 300
	trialBatch      = 0.2
	trialCaseOnly   = 0.05
	trialCaseNoise  = 1.5
)

var allArtefacts = Artefacts{Bias: trialBias, Neighbours: trialNeighbours, Segments: trialSegments, Batch: trialBatch}

// designs are those that the error rates in docs/quantile.md are measured on. Each
// says how it differs from the plain one.
var designs = []struct {
	name   string
	change func(*Islands)
}{
	{"plain", func(*Islands) {}},
	{"12-samples", func(d *Islands) { d.Samples = 12 }},
	{"rare", func(d *Islands) {
		d.Chance = Uniform{Low: 0.1, Width: 0.15}
		d.Shift = Uniform{Low: 0.8, Width: 0.7}
	}},
	{"bias", func(d *Islands) { d.Bias = trialBias }},
	{"neighbours", func(d *Islands) { d.Neighbours = trialNeighbours }},
	{"copy-number", func(d *Islands) { d.Segments = trialSegments }},
	{"batch", func(d *Islands) { d.Batch = trialBatch }},
	{"all", func(d *Islands) { d.Artefacts = allArtefacts }},
	{"all-null", func(d *Islands) {
		d.Artefacts = allArtefacts
		d.Hyper = 0
		d.Hypo = 0
	}},
	{"raised", func(d *Islands) { d.Raised = 0.01 }},
	{"raised-bias", func(d *Islands) {
		d.Raised = 0.01
		d.Bias = trialBias
	}},

	// These are for comparing the classes.
	{"5-against-5", func(d *Islands) {
		d.CaseOnly = trialCaseOnly
		d.Samples = 10
	}},
	{"half", halfOfCases},
	{"noisy", func(d *Islands) {
		d.CaseOnly = trialCaseOnly
		d.CaseNoise = trialCaseNoise
	}},
	{"confounded", func(d *Islands) {
		halfOfCases(d)
		d.Batch = trialBatch
		d.Confounded = true
	}},
	{"paired", func(d *Islands) {
		d.CaseOnly = trialCaseOnly
		d.Samples = 20
		d.Patient = 0.4
	}},
	{"copy-number-half", func(d *Islands) {
		halfOfCases(d)
		d.Segments = trialSegments
	}},
	{"noisy-null", func(d *Islands) { d.CaseNoise = trialCaseNoise }},
}

func halfOfCases(d *Islands) {
	d.CaseOnly = trialCaseOnly
	d.CaseShare = 0.5
}

// DesignNames lists the names that [Design] knows.
func DesignNames() []string {
	names := make([]string, len(designs))
	for i, design := range designs {
		names[i] = design.name
	}
	return names
}

// Design returns a trial design of 11,000 islands by its name.
func Design(name string, seed uint64) (Islands, error) {
	for _, design := range designs {
		if design.name == name {
			islands := Trial(seed)
			islands.Islands = trialIslands
			design.change(&islands)
			return islands, nil
		}
	}
	return Islands{}, fmt.Errorf("there is no design %q; the designs are %s", name, strings.Join(DesignNames(), ", "))
}
