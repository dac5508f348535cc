package quantile

import (
	"math"
	"slices"
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/loci"
	"dmh/internal/methods/quantile/regional"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/table"
)

// tables uses up the fits' effects.
func (o *outcome) tables() []table.Table {
	scores := o.scoresTable()
	return []table.Table{scores, o.effectsTable(), o.lociTable(scores), o.callsTable(), o.differentialTable(), o.copyNumberTable()}
}

func (o *outcome) scoresTable() table.Table {
	fits := o.fits.Islands
	pCutoff := o.study.Params.Number(pCutoffParam)
	places := inverse(o.layout.islands)
	return table.Table{Name: analysis.ScoresTable, Columns: append(o.islands.Columns(),
		table.Of("probes", fits, func(f regression.Fit) float64 { return float64(f.Probes) }),
		table.Of("samples", fits, func(f regression.Fit) float64 { return float64(f.Samples) }),
		table.Of("status", fits, func(f regression.Fit) string { return string(f.Status) }),
		table.Of("objective", fits, func(f regression.Fit) float64 { return f.Objective }),
		table.Of("score", fits, func(f regression.Fit) float64 { return f.Score(o.tau, pCutoff) }),
		table.Column{Name: "level", Values: table.Numbers(table.Pick(o.calls.Levels, places))},
		table.Column{Name: "spread", Values: table.Numbers(table.Pick(o.calls.Spreads, places))},
		table.Column{Name: "z", Values: table.Numbers(table.Pick(o.calls.Z, places))},
		table.Column{Name: "q_value", Values: table.Numbers(table.Pick(o.calls.QValues, places))},
	)}
}

func (o *outcome) lociTable(scores table.Table) table.Table {
	probeNames := o.study.Data.Probes.Names
	return table.Table{Name: analysis.LociTable, Columns: append(scores.Pick(table.Pick(o.layout.islands, o.called)).Columns,
		table.Of("direction", o.loci, func(loci.Locus) string { return analysis.Direction(o.tau.Sign()) }),
		analysis.Ranks(len(o.loci)),
		table.Of("methylated_samples", o.loci, func(l loci.Locus) float64 { return float64(l.Samples()) }),
		table.Of("change", o.loci, func(l loci.Locus) float64 { return l.Change }),
		table.Of("responding", o.loci, func(l loci.Locus) float64 { return float64(len(l.Responding)) }),
		table.Of("responding_probes", o.loci, func(l loci.Locus) string { return strings.Join(table.Pick(probeNames, l.Responding), ";") }),
	)}
}

func (o *outcome) callsTable() table.Table {
	chances := o.sampleColumns(func(sample int) []float64 {
		column := make([]float64, len(o.loci))
		for k, locus := range o.loci {
			column[k] = locus.Chances[sample]
		}
		return column
	})
	return table.Table{Name: callsTable, Columns: append(o.islandColumns(o.called), chances...)}
}

// effectsTable is as large as an eighth of the experiment for each of its columns, so it
// closes the gaps of the fits' own slices rather than copy them.
func (o *outcome) effectsTable() table.Table {
	f := o.fits
	islands := make([]int32, 0, len(f.Effects))
	samples := make([]int32, 0, len(f.Effects))
	for i, fit := range f.Islands {
		for s, effect := range fit.Effects {
			if math.IsNaN(effect) {
				continue
			}
			row := len(islands)
			f.Effects[row] = effect
			f.StdErrors[row] = fit.StdErrors[s]
			f.PValues[row] = fit.PValues[s]
			islands = append(islands, int32(i))
			samples = append(samples, int32(s))
		}
	}
	rows := len(islands)
	columns := []table.Column{
		{Name: experiment.ColumnIsland, Values: table.Labels{Names: o.islands.Places.Names, Index: islands}},
		{Name: "sample", Values: table.Labels{Names: experiment.Names(o.study.Samples), Index: samples}},
		{Name: "effect", Values: table.Numbers(f.Effects[:rows])},
		{Name: "std_error", Values: table.Numbers(f.StdErrors[:rows])},
		{Name: "p_value", Values: table.Numbers(f.PValues[:rows])},
	}
	// The gene comes last, so that the other columns are where programs have always found them.
	if genes := o.islands.Places.Gene; genes != nil {
		columns = append(columns, table.Column{Name: experiment.ColumnGene, Values: table.Labels{Names: genes, Index: islands}})
	}
	return table.Table{Name: effectsTable, Columns: columns}
}

func (o *outcome) copyNumberTable() table.Table {
	var samples table.Texts
	var segments []regional.Segment
	for s, place := range inverse(o.layout.samples) {
		own := o.ratios.Segments[place]
		segments = append(segments, own...)
		samples = append(samples, slices.Repeat([]string{o.study.Samples[s].Name}, len(own))...)
	}
	places := o.islands.Places
	order := o.layout.islands
	return table.Table{Name: copyNumberTable, Columns: []table.Column{
		{Name: "sample", Values: samples},
		table.Of(experiment.ColumnChrom, segments, func(s regional.Segment) string { return places.Chrom[order[s.From]] }),
		table.Of(experiment.ColumnStart, segments, func(s regional.Segment) float64 { return places.Start[order[s.From]] }),
		table.Of(experiment.ColumnEnd, segments, func(s regional.Segment) float64 { return places.End[order[s.To-1]] }),
		table.Of("islands", segments, func(s regional.Segment) float64 { return float64(s.To - s.From) }),
		table.Of("shift", segments, func(s regional.Segment) float64 { return s.Shift }),
	}}
}
