package quantile

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/differential"
	"dmh/internal/methods/quantile/loci"
	"dmh/internal/table"
)

// comparison is the test that the job's design asks for. Its slices have an entry for each
// tested island, and are empty if there is no test.
type comparison struct {
	differential.Result

	islands     []int       // their places in the layout
	sampleMeans [][]float64 // by the sample's place
	groupMeans  [][]float64
	differing   []int // the entries with a q-value up to fdr
	removed     []int // the places at which the copy number that was subtracted differs
}

func (o *outcome) compare(ctx context.Context) error {
	if o.design.Kind == design.NoTest || len(o.fitted) == 0 {
		return nil
	}
	laidOut := experiment.Names(table.Pick(o.study.Samples, o.layout.samples))
	takingPart := analysis.RowsOf(experiment.Names(o.design.Samples), laidOut)
	pool := func(columns [][]float64) [][]float64 { return o.design.Pool(table.Pick(columns, takingPart)) }

	c := comparison{islands: o.fitted}
	focused, err := o.calls.FocusedMeans(ctx, c.islands)
	if err != nil {
		return err
	}
	focus := differential.Focus{
		Means:   o.lociModel.spread(focused, len(laidOut)),
		Varying: analysis.Where(c.islands, func(place int) bool { return o.calls.Spreads[place] > loci.ClearSpread }),
	}
	c.Result, err = differential.Test(ctx, o.ratios, c.islands, focus, differential.Design{
		Pool:     pool,
		Model:    o.design.Model,
		Weighted: o.study.Params.Bool(analysis.SampleWeightsParam),
		Cautious: o.isCautious(),
	})
	if err != nil {
		return err
	}
	c.sampleMeans, err = o.ratios.Means(ctx, c.islands)
	if err != nil {
		return err
	}
	for u, unit := range o.design.Units {
		for _, sample := range unit.Samples {
			floats.AddConst(-c.Offsets[u], c.sampleMeans[takingPart[sample]])
		}
	}
	c.removed, err = o.findRemovedDifferences(ctx, pool)
	if err != nil {
		return err
	}
	c.groupMeans, err = o.design.GroupMeans(ctx, pool(c.sampleMeans))
	c.differing = analysis.AtMost(c.QValues, o.fdr())
	o.comparison = c
	return err
}

// isCautious reports whether the samples differ in ways that are neither noise nor in the model.
func (o *outcome) isCautious() bool {
	return len(o.calls.SharedPatterns) > 0 || o.calls.UnequalRanges
}

// rising counts the differing islands whose difference or slope is positive.
func (c comparison) rising() int {
	return analysis.Count(c.differing, func(k int) bool { return c.Coefficients[0][k] > 0 })
}

func (o *outcome) differentialTable() table.Table {
	c := o.comparison
	columns := slices.Concat(
		o.islandColumns(c.islands),
		[]table.Column{table.Of("probes", c.islands, func(place int) float64 { return float64(o.fits.Islands[o.layout.islands[place]].Probes) })},
		analysis.Effects{Means: c.groupMeans, Coefficients: c.Coefficients, Statistics: c.Statistics}.Columns(o.design),
		[]table.Column{
			{Name: "p_value", Values: table.Numbers(c.PValues)},
			{Name: "q_value", Values: table.Numbers(c.QValues)},
			table.Of("peak_probe", c.Peaks, o.probeName),
		},
	)
	if len(c.islands) > 0 {
		columns = append(columns, o.sampleColumns(func(place int) []float64 { return c.sampleMeans[place] })...)
	}
	order := analysis.BestFirst(table.Indices(len(c.islands)), func(k int) (float64, string) {
		return -c.PValues[k], o.islandName(c.islands[k])
	})
	return table.Table{Name: differentialTable, Columns: columns}.Pick(order)
}

// probeName returns "" for a row of −1.
func (o *outcome) probeName(row int) string {
	if row < 0 {
		return ""
	}
	return o.study.Data.Probes.Names[row]
}
