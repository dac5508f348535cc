package quantile

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/loci"
	"dmh/internal/methods/quantile/regional"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/table"
)

var testNames = map[design.Kind]string{design.TwoClasses: "two_classes", design.Factor: "factor", design.Trend: "trend"}

func (o *outcome) summary() map[string]any {
	summary := map[string]any{
		"islands":               len(o.islands.Rows),
		"fitted_islands":        len(o.fitted),
		"samples":               o.usableSamples(),
		"direction":             analysis.Direction(o.tau.Sign()),
		"calibrated":            o.calls.Uncalibrated == nil,
		"loci":                  len(o.loci),
		"unexplained_patterns":  o.calls.Patterns,
		"copy_number_corrected": o.isCorrected(),
		analysis.CoordinatesKey: o.study.HasCoordinates(),
	}
	if o.design.Kind != design.NoTest {
		summary["test"] = testNames[o.design.Kind]
		summary["differential_loci"] = len(o.comparison.differing)
	}
	return summary
}

// findings lead with the differential islands, if a test was asked for.
func (o *outcome) findings() []string {
	expectedFalse := analysis.ExpectedFalse(table.Pick(o.calls.QValues, o.called))
	findings := []string{o.lociFinding(), expectedFalse, o.levelOnlyFinding()}
	if o.design.Kind != design.NoTest {
		c := o.comparison
		findings = []string{
			o.differentialFinding(),
			analysis.ExpectedFalse(table.Pick(c.QValues, c.differing)),
			o.regionsFinding(),
			analysis.Paragraph(findings...),
		}
	}
	return slices.DeleteFunc(findings, func(finding string) bool { return finding == "" })
}

func (o *outcome) lociFinding() string {
	change := analysis.Direction(o.tau.Sign()) + "methylated"
	switch {
	case o.calls.Uncalibrated != nil:
		return fmt.Sprintf("No island could be called %s: %v.", change, o.calls.Uncalibrated)
	case len(o.loci) == 0:
		return fmt.Sprintf("None of the %d fitted CpG islands was found to be %s in the %d samples.", len(o.fitted), change, o.usableSamples())
	}
	verb := "are"
	if len(o.loci) == 1 {
		verb = "is"
	}
	const finding = "%d of the %d fitted CpG islands %s %s in some or all of the %d samples."
	return fmt.Sprintf(finding, len(o.loci), len(o.fitted), verb, change, o.usableSamples())
}

// levelOnlyFinding counts the loci that a bias of the whole island could imitate.
func (o *outcome) levelOnlyFinding() string {
	count := analysis.Count(o.called, func(place int) bool { return !(o.calls.Spreads[place] > loci.ClearSpread) })
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("For %d of the loci the evidence is mostly the island's level over all samples, which a bias of its sequence can imitate.", count)
}

func (o *outcome) differentialFinding() string {
	d, c := o.design, o.comparison
	tested := analysis.Count(c.PValues, func(p float64) bool { return !math.IsNaN(p) })
	found := len(c.differing)
	switch {
	case tested == 0:
		return fmt.Sprintf("No CpG island has values in enough samples to test for a difference %s.", testPhrase(d))
	case found == 0:
		return fmt.Sprintf("None of the %d tested CpG islands was found to differ %s.", tested, testPhrase(d))
	}
	verb := "differ"
	if found == 1 {
		verb = "differs"
	}
	finding := fmt.Sprintf("%d of the %d tested CpG islands %s %s", found, tested, verb, testPhrase(d))
	switch d.Kind {
	case design.Factor:
		return finding + "."
	case design.Trend:
		return fmt.Sprintf("%s: methylation rises with it in %d, and falls in %d.", finding, c.rising(), found-c.rising())
	}
	return fmt.Sprintf("%s: %s more methylated in %s, and %d less.", finding, analysis.Counted(c.rising(), "is", "are"), d.Case, found-c.rising())
}

// testPhrase says what a design compares.
func testPhrase(d design.Design) string {
	switch d.Kind {
	case design.Factor:
		return fmt.Sprintf("among the %d values of %s", len(d.Groups), d.Factor)
	case design.Trend:
		return "with " + d.Trend
	}
	return fmt.Sprintf("between %s and %s", d.Baseline, d.Case)
}

func (o *outcome) warnings() []string {
	var warnings []string
	for place, centre := range o.ratios.Centres {
		if math.IsNaN(centre) {
			warnings = append(warnings, fmt.Sprintf("sample %s has no usable spot, and takes no part", o.study.Samples[o.layout.samples[place]].Name))
		}
	}
	warnings = slices.Concat(o.blockWarnings(), warnings, unfittedWarnings(o.fits.Islands), o.copyNumberWarnings(), o.patternWarnings())
	if o.calls.Uncalibrated != nil {
		warnings = append(warnings, fmt.Sprintf("z and q_value are missing, and no loci are called: %v", o.calls.Uncalibrated))
	}
	return warnings
}

func unfittedWarnings(fits []regression.Fit) []string {
	counts := map[regression.Status]int{}
	for _, fit := range fits {
		counts[fit.Status]++
	}
	failed := len(fits) - counts[regression.OK]
	if failed == 0 {
		return nil
	}
	delete(counts, regression.OK)
	var reasons []string
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		reasons = append(reasons, fmt.Sprintf("%d %s", counts[status], status))
	}
	const warning = "%d of the %d islands could not be fitted (%s); see status in the table scores"
	return []string{fmt.Sprintf(warning, failed, len(fits), strings.Join(reasons, ", "))}
}

// copyNumberWarnings say where copy number could not be corrected, unless it cancels by itself.
func (o *outcome) copyNumberWarnings() []string {
	isWanted := o.study.Params.Bool(copyNumberParam)
	if !isWanted && o.study.Data.Kind == experiment.Digestion {
		return nil
	}
	if len(o.layout.chromosomes) == 0 {
		return []string{"the islands have no coordinates, so copy number cannot be told from methylation: a gained or lost region " +
			"will be listed like a methylated one; upload the probes with chrom and start to have it corrected"}
	}
	chromosomes := o.longChromosomes()
	uncorrected := analysis.Count(o.fitted, func(place int) bool {
		return !slices.ContainsFunc(chromosomes, func(c regional.Span) bool { return c.Contains(place) })
	})
	if !isWanted || uncorrected == 0 {
		return nil
	}
	const warning = "in %d of the %d fitted islands copy number cannot be told from methylation, " +
		"since they have no coordinates or lie on a chromosome with fewer than %d islands"
	return []string{fmt.Sprintf(warning, uncorrected, len(o.fitted), regional.MinIslands)}
}

// patternWarnings names the smaller of the two sides of the strongest unexplained pattern.
func (o *outcome) patternWarnings() []string {
	if len(o.calls.SharedPatterns) == 0 {
		return nil
	}
	var above, below []string
	for place, sample := range o.layout.samples {
		name := o.study.Samples[sample].Name
		value := o.calls.SharedPatterns[0][o.lociModel.unitOf(place)]
		switch {
		case value > 0:
			above = append(above, name)
		case value < 0:
			below = append(below, name)
		}
	}
	apart := below
	if len(above) < len(below) {
		apart = above
	}
	const warning = "most islands set samples %s apart from the others, as a batch does, and no block or covariate explains it; " +
		"loci were called with that pattern taken out, but differential does not allow for it; " +
		"look at it with the method overview, and if it is a batch add it to the sheet and to blocks"
	return []string{fmt.Sprintf(warning, nameSome(apart))}
}

// nameSome joins the first few of some names, and counts the rest.
func nameSome(names []string) string {
	const most = 10
	if len(names) > most {
		names = append(names[:most:most], fmt.Sprintf("%d more", len(names)-most))
	}
	return analysis.Series(names)
}
