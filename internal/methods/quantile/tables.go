package quantile

import (
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/table"
)

// quantileResults is what the tables of method quantile are made from.
type quantileResults struct {
	samples []experiment.Sample
	islands experiment.Islands
	centres []float64
	tau     regression.Tau
	pCutoff float64
	fits    regression.Fits
	calls   regression.Calls
}

func (r quantileResults) fitted() []int {
	return analysis.Where(r.fits.Islands, func(f regression.Fit) bool { return f.Status == regression.OK })
}

func (r quantileResults) loci(fdr float64) []int {
	return analysis.BestFirst(analysis.AtMost(r.calls.QValues, fdr), func(i int) (float64, string) { return r.calls.Z[i], r.islands.Places.Names[i] })
}

// tables uses up the fits' effects.
func (r quantileResults) tables(loci []int, comparison islandComparison) []table.Table {
	fits := r.fits.Islands
	scores := table.Table{Name: analysis.ScoresTable, Columns: append(r.islands.Columns(),
		table.Of("probes", fits, func(f regression.Fit) float64 { return float64(f.Probes) }),
		table.Of("samples", fits, func(f regression.Fit) float64 { return float64(f.Samples) }),
		table.Of("status", fits, func(f regression.Fit) string { return string(f.Status) }),
		table.Of("objective", fits, func(f regression.Fit) float64 { return f.Objective }),
		table.Of("score", fits, func(f regression.Fit) float64 { return f.Score(r.tau, r.pCutoff) }),
		table.Column{Name: "level", Values: table.Numbers(r.calls.Levels)},
		table.Column{Name: "z", Values: table.Numbers(r.calls.Z)},
		table.Column{Name: "q_value", Values: table.Numbers(r.calls.QValues)},
	)}
	called := table.Table{Name: analysis.LociTable, Columns: append(scores.Pick(loci).Columns,
		table.Of("direction", loci, func(int) string { return analysis.Direction(r.tau.Sign()) }), analysis.Ranks(len(loci)))}
	return []table.Table{scores, r.effects(), called, r.differential(comparison)}
}

// effects is as large as an eighth of the experiment for each of its columns, so it
// closes the gaps of the fits' own slices rather than copy them.
func (r quantileResults) effects() table.Table {
	f, size := r.fits, len(r.fits.Effects)
	islands := table.Labels{Names: r.islands.Places.Names, Index: make([]int32, 0, size)}
	samples := table.Labels{Names: experiment.Names(r.samples), Index: make([]int32, 0, size)}
	n := 0
	for i, fit := range f.Islands {
		for s, effect := range fit.Effects {
			if !math.IsNaN(effect) {
				islands.Index, samples.Index = append(islands.Index, int32(i)), append(samples.Index, int32(s))
				f.Effects[n], f.StdErrors[n], f.PValues[n] = effect, fit.StdErrors[s], fit.PValues[s]
				n++
			}
		}
	}
	return table.Table{Name: effectsTable, Columns: []table.Column{
		{Name: experiment.ColumnIsland, Values: islands},
		{Name: "sample", Values: samples},
		{Name: "effect", Values: table.Numbers(f.Effects[:n])},
		{Name: "std_error", Values: table.Numbers(f.StdErrors[:n])},
		{Name: "p_value", Values: table.Numbers(f.PValues[:n])},
	}}
}

func (r quantileResults) differential(c islandComparison) table.Table {
	all := table.Table{Name: differentialTable, Columns: slices.Concat(
		table.Table{Columns: r.islands.Columns()}.Pick(c.islands).Columns,
		[]table.Column{table.Of("probes", c.islands, func(i int) float64 { return float64(r.fits.Islands[i].Probes) })},
		analysis.ClassColumns(c.classes),
		[]table.Column{
			{Name: "t", Values: table.Numbers(c.t)},
			{Name: "p_value", Values: table.Numbers(c.p)},
			{Name: "q_value", Values: table.Numbers(c.q)},
		},
	)}
	return all.Pick(analysis.BestFirst(analysis.Where(c.p, func(float64) bool { return true }), func(k int) (float64, string) {
		return -c.p[k], r.islands.Places.Names[c.islands[k]]
	}))
}
