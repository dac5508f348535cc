package compare

import (
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/table"
)

// rankSuffix ends the name of each method's column in the table loci.
const rankSuffix = "_rank"

// votes is what the methods say of one probe.
type votes struct {
	calls, hyper, rankSum float64
}

// direction is missing if the methods disagree on it.
func (v votes) direction() string {
	switch v.hyper {
	case v.calls:
		return analysis.Hyper
	case 0:
		return analysis.Hypo
	}
	return ""
}

// overlapTable puts the probes that most methods call first, and then goes by their mean rank.
func overlapTable(probes experiment.Probes, contenders []*contender, checked scrutiny) table.Table {
	n := len(probes.Names)
	tally := make([]votes, n)
	var measures table.Table
	for _, c := range contenders {
		ranks := missingNumbers(n)
		for i, locus := range c.loci {
			ranks[locus.Probe] = float64(i + 1)
			tally[locus.Probe].calls++
			tally[locus.Probe].rankSum += float64(i + 1)
			if locus.Hyper {
				tally[locus.Probe].hyper++
			}
		}
		measures.Columns = append(measures.Columns, table.Column{Name: c.name + rankSuffix, Values: ranks})
	}
	stability := missingNumbers(n)
	for i, locus := range checked.loci {
		stability[locus.Probe] = checked.stability.Shares[i]
	}
	measures.Columns = append(measures.Columns, table.Column{Name: "stability", Values: stability})

	called := analysis.Where(tally, func(v votes) bool { return v.calls > 0 })
	analysis.BestFirst(called, func(probe int) (float64, string) {
		v := tally[probe]
		meanRank := v.rankSum / v.calls // at most n, so one more call outweighs it
		return v.calls*float64(n+1) - meanRank, probes.Names[probe]
	})
	tally = table.Pick(tally, called)
	return table.Table{Name: analysis.LociTable, Columns: slices.Concat(
		probes.Pick(called).Columns(),
		[]table.Column{
			table.Of("direction", tally, votes.direction),
			table.Of("methods", tally, func(v votes) float64 { return v.calls }),
		},
		measures.Pick(called).Columns,
	)}
}

func missingNumbers(n int) table.Numbers {
	return slices.Repeat(table.Numbers{math.NaN()}, n)
}
