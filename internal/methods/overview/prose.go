package overview

import (
	"fmt"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/stats"
)

// associationFDR is the largest q-value of an association that the findings name.
const associationFDR = 0.05

func (o outcome) findings() []string {
	shares := o.components.shares
	if len(shares) == 0 {
		return []string{"There are no two samples that differ, so there is nothing to compare. The table ratios has the normalised values."}
	}
	variance := fmt.Sprintf("The first principal component holds %.0f%% of the variance among the %d samples", 100*shares[0], len(o.samples))
	if len(shares) > 1 {
		variance += fmt.Sprintf(", and the second %.0f%%", 100*shares[1])
	}
	return slices.Concat([]string{variance + "."}, o.associationFindings(), o.outlierFindings())
}

// associationFindings names each column's strongest association, if it is more than chance.
func (o outcome) associationFindings() []string {
	var findings []string
	named := map[string]bool{}
	for _, a := range o.associations {
		if a.q > associationFDR || named[a.column.name] {
			continue
		}
		named[a.column.name] = true
		const finding = "The column %s goes with component %d: it explains %.0f%% of it (p = %.1g)."
		findings = append(findings, fmt.Sprintf(finding, a.column.name, a.component+1, 100*a.share, a.p))
	}
	if findings == nil && o.associations != nil {
		return []string{"No column of the sample sheet goes with a component more than chance allows."}
	}
	return findings
}

// outlierFindings names the sample that is least like the others.
func (o outcome) outlierFindings() []string {
	const fewestSamples = 3
	var names []string
	var medians []float64
	for i, row := range o.correlations {
		median := stats.Median(stats.AppendPresent(stats.AppendPresent(nil, row[:i]), row[i+1:]))
		if !math.IsNaN(median) {
			names = append(names, o.samples[i].Name)
			medians = append(medians, median)
		}
	}
	if len(medians) < fewestSamples {
		return nil
	}
	least := slices.Min(medians)
	name := names[slices.Index(medians, least)]
	const finding = "The sample least like the rest is %s: its median correlation with them is %.2f, where %.2f is usual."
	return []string{fmt.Sprintf(finding, name, least, stats.Median(medians))}
}

func (o outcome) prose(study *analysis.Study) string {
	if len(o.components.shares) == 0 {
		return study.RatiosProse()
	}
	components := "Principal components were computed from the %d probes with a value in every sample, each centred and not scaled."
	if o.components.isFilled {
		components = "Principal components were computed from %d probes, each centred and not scaled, with missing values set to the probe's mean."
	}
	associations := ""
	if o.associations != nil {
		associations = "Each column of the sample sheet was tested against each component, by linear regression if it held numbers, " +
			"and otherwise by one-way analysis of variance."
	}
	return analysis.Paragraph(
		study.RatiosProse(),
		fmt.Sprintf(components, o.components.probes),
		"Samples were clustered by average linkage on one minus their Pearson correlation, over the probes that each pair had values for.",
		associations,
	)
}
