package compare

import (
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/experiment"
	"dmh/internal/methods/compare/evidence"
	"dmh/internal/table"
)

const (
	methodsTable    = "methods"
	labellingsTable = "labellings"
)

var tableInfo = []analysis.TableInfo{{
	Name: methodsTable, Description: "Each method's number of loci, its bootstrapped misclassification and its leave-one-out error.", Main: true,
	Columns: []analysis.ColumnInfo{
		analysis.Explain("method", "The method."),
		analysis.Explain("loci", "The number of probes that it calls."),
		analysis.Explain("misclassification", "The share of resampled samples that cluster with the wrong class on those loci. "+
			"The loci were chosen on the same samples, so it is optimistic."),
		analysis.Explain("leave_one_out_error", "The share of samples that lie nearer the wrong class, on loci that were chosen without them. "+
			"Guessing gives 0.5."),
	},
}, {
	Name: analysis.LociTable, Description: "Every probe that any method calls, with its rank in each, and the stability of MLDA's.", Main: true,
	Columns: analysis.AboutProbes(
		analysis.AboutDirection,
		analysis.Explain("methods", "The number of methods that call the probe."),
		analysis.Explain(mldaName+rankSuffix, "Its place in MLDA's list."),
		analysis.Explain(samName+rankSuffix, "Its place in SAM's list."),
		analysis.Explain(pamName+rankSuffix, "Its place in PAM's list."),
		analysis.Explain(ratioName+rankSuffix, "Its place in the fixed rule's list."),
		analysis.Explain("stability", "The share of resamples in which MLDA calls it again."),
	),
}, {
	Name: labellingsTable, Description: "The number of MLDA loci under each wrong labelling.",
	Columns: []analysis.ColumnInfo{
		analysis.Explain("case_samples", "The samples that the wrong labelling puts in the case class."),
		analysis.Explain("loci", "The number of loci that MLDA then calls."),
		analysis.Explain("strength", "The sum of the squares of those loci's differences in score."),
	},
}}

func tables(study *analysis.Study, classes probewise.Classes, contenders []*contender, checked scrutiny) []table.Table {
	names := table.Pick(experiment.Names(study.Samples), classes.Samples)
	relabellings := checked.labels.Relabellings
	return []table.Table{
		{Name: methodsTable, Columns: []table.Column{
			table.Of("method", contenders, func(c *contender) string { return c.name }),
			table.Of("loci", contenders, (*contender).lociCount),
			table.Of("misclassification", contenders, func(c *contender) float64 { return c.misclassification }),
			table.Of("leave_one_out_error", contenders, func(c *contender) float64 { return c.leaveOneOut }),
		}},
		overlapTable(study.Data.Probes, contenders, checked),
		{Name: labellingsTable, Columns: []table.Column{
			table.Of("case_samples", relabellings, func(r evidence.Relabelling) string {
				_, cases := r.Labels.Split()
				return strings.Join(table.Pick(names, cases), ";")
			}),
			table.Of("loci", relabellings, func(r evidence.Relabelling) float64 { return r.Loci }),
			table.Of("strength", relabellings, func(r evidence.Relabelling) float64 { return r.Strength }),
		}},
	}
}
