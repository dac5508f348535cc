package analysis

import (
	"math"
	"slices"
	"strings"

	"dmh/internal/experiment"
	"dmh/internal/methods/compare/evidence"
	"dmh/internal/stats"
	"dmh/internal/table"
)

func compareTables(e *experiment.Experiment, contenders []*contender, check evidence.LabelCheck) []table.Table {
	return []table.Table{
		{Name: methodsTable, Columns: []table.Column{
			table.Of("method", contenders, func(c *contender) string { return c.name }),
			table.Of("loci", contenders, func(c *contender) float64 {
				if c.failure != nil {
					return math.NaN()
				}
				return float64(len(c.loci))
			}),
			table.Of("misclassification", contenders, func(c *contender) float64 { return c.misclassification }),
			table.Of("leave_one_out_error", contenders, func(c *contender) float64 { return c.leaveOneOut }),
		}},
		overlapTable(e.Probes, contenders),
		{Name: labellingsTable, Columns: []table.Column{
			table.Of("case_samples", check.Relabellings, func(r evidence.Relabelling) string {
				_, cases := r.Labels.Split()
				return strings.Join(table.Pick(experiment.Names(e.Samples), cases), ";")
			}),
			table.Of("loci", check.Relabellings, func(r evidence.Relabelling) float64 { return r.Loci }),
			table.Of("strength", check.Relabellings, func(r evidence.Relabelling) float64 { return r.Strength }),
		}},
	}
}

// overlapTable puts the probes that most methods call first, and then goes by their
// mean rank. A probe's direction is missing if the methods disagree on it.
func overlapTable(probes experiment.Probes, contenders []*contender) table.Table {
	n := len(probes.Names)
	unknown := func() table.Numbers { return slices.Repeat(table.Numbers{math.NaN()}, n) }
	calls, hyper, rankSums, stability := make(table.Numbers, n), make([]int, n), make([]float64, n), unknown()
	var rankColumns []table.Column
	for _, c := range contenders {
		ranks := unknown()
		for i, locus := range c.loci {
			ranks[locus.Probe] = float64(i + 1)
			calls[locus.Probe]++
			hyper[locus.Probe] += stats.Indicator(locus.Hyper)
			rankSums[locus.Probe] += ranks[locus.Probe]
			if c.stability != nil {
				stability[locus.Probe] = c.stability[i]
			}
		}
		rankColumns = append(rankColumns, table.Column{Name: c.name + "_rank", Values: ranks})
	}
	called := bestFirst(where(calls, func(methods float64) bool { return methods > 0 }), func(probe int) (float64, string) {
		return calls[probe]*float64(n+1) - rankSums[probe]/calls[probe], probes.Names[probe]
	})
	directions := table.Of("direction", called, func(probe int) string {
		return direction(float64(stats.Indicator(float64(hyper[probe]) == calls[probe]) - stats.Indicator(hyper[probe] == 0)))
	})
	measures := table.Table{Columns: slices.Concat(
		[]table.Column{{Name: "methods", Values: calls}}, rankColumns, []table.Column{{Name: "stability", Values: stability}})}
	return table.Table{Name: lociTable, Columns: slices.Concat(probes.Pick(called).Columns(), []table.Column{directions}, measures.Pick(called).Columns)}
}
