package design

import (
	"fmt"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/table"
)

// describe records what each block does, and what the user should know of the design.
func (s study) describe(d *Design) {
	d.Coinciding = s.coincidingBlocks()
	for _, name := range d.Coinciding {
		d.Warnings = append(d.Warnings, s.coincidenceWarning(name))
	}
	for _, b := range s.blocks {
		switch b.role {
		case crossing:
			d.CrossingBlocks = append(d.CrossingBlocks, b.name)
			s.describeCrossing(d, b)
		case nested:
			d.UnitBlocks = append(d.UnitBlocks, b.name)
			s.describeNested(d, b)
		case loose:
			d.LooseBlocks = append(d.LooseBlocks, b.name)
			s.describeLoose(d, b)
		}
	}
	d.Joined = s.joined()
	if d.Joined != "" {
		const finding = "Samples of the same %s count as one, so the test rests on %d observations from the %d samples."
		d.Findings = append(d.Findings, fmt.Sprintf(finding, d.Joined, len(d.Units), len(d.Samples)))
	}
	s.describeInfluence(d)
}

// joined says what the samples of a unit share.
func (s study) joined() string {
	var shared []string
	for _, b := range s.blocks {
		switch {
		case !s.test.joinsAny(b):
		case s.test.joinsLevels(b):
			shared = append(shared, b.name)
		default:
			shared = append(shared, b.name+" and "+s.test.column)
		}
	}
	return strings.Join(shared, ", or the same ")
}

func (s study) describeCrossing(d *Design, b block) {
	if s.test.kind == NoTest {
		return
	}
	unmatched := experiment.Names(table.Pick(s.samples, s.test.unmatched(b.categories)))
	if len(unmatched) == 0 {
		return
	}
	const finding = "The test compares within each %s, so the effect rests on %d of the %d samples. " +
		"No sample of another %s shares the %[1]s of %[5]s."
	d.Findings = append(d.Findings, fmt.Sprintf(finding, b.name, len(s.samples)-len(unmatched), len(s.samples), s.test.column, listed(unmatched)))
}

// describeNested warns of a block such as batch, which nobody expects to shrink a study.
func (s study) describeNested(d *Design, b block) {
	if b.isIndividual {
		return
	}
	const message = "no %s has samples that differ in %s, so only differences between its %d levels can show what chance does, " +
		"and the %d samples count as %d; this costs much power, so if the levels do not differ (the method overview shows it), " +
		"give blocks without %[1]q (an empty list means none)"
	d.Warnings = append(d.Warnings, fmt.Sprintf(message, b.name, s.test.column, len(b.levels), len(s.samples), len(d.Units)))
}

// describeLoose says how a loose block is treated. The two samples of an individual are alike,
// so taking them as independent overstates the noise of a difference between two groups. With more
// groups it can understate that of a group which shares no individual with the rest.
func (s study) describeLoose(d *Design, b block) {
	matched := len(s.samples) - len(s.test.unmatched(b.categories))
	const finding = "Of the %d samples, %d share their %s with one of another %s. A test within each %[3]s would have too little to go on, " +
		"so this one is not paired, and uses them all."
	d.Findings = append(d.Findings, fmt.Sprintf(finding, len(s.samples), matched, b.name, s.test.column))
	if len(s.test.groups) > 2 {
		const message = "the column %q links too few of %s to compare them all within it, so samples in different groups are taken as " +
			"independent and p-values are approximate; to use the matching, compare two classes at a time with baseline and case"
		d.Warnings = append(d.Warnings, fmt.Sprintf(message, b.name, s.test.subject()))
	}
}

func (s study) describeInfluence(d *Design) {
	var names []string
	for _, unit := range d.Model.Decisive(len(d.Units)) {
		names = append(names, d.Units[unit].Name)
	}
	if names == nil {
		return
	}
	const message = "the test of %q hangs on %s, which no other sample is near enough to check: noise there looks like an effect; " +
		"sample weights allow for an array that is noisy throughout, but nothing can for a fault at some probes"
	d.Warnings = append(d.Warnings, fmt.Sprintf(message, s.test.column, listed(names)))
}
