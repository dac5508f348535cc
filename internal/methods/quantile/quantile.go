// Package quantile is the method "quantile". It fits the paper's quantile regression to
// each CpG island, calls the methylated ones, and tests them for differences between samples.
package quantile

import (
	"context"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/methods/quantile/centred"
	"dmh/internal/methods/quantile/loci"
	"dmh/internal/methods/quantile/regional"
	"dmh/internal/methods/quantile/regression"
	"dmh/internal/parallel"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// Method returns the descriptor.
func Method() analysis.Method {
	return analysis.Method{
		Name:  "quantile",
		Title: "Quantile regression",
		Description: "A quantile regression per CpG island (Sun et al. 2011), with a list of the methylated islands and their samples, " +
			"and a test of two classes, several groups or a trend.",
		Params:  params(),
		Tables:  tableInfo,
		Figures: figures(),
		Needs:   []analysis.Need{analysis.NeedsIslands},
		Resolve: resolve,
		Analyse: analyse,
	}
}

// outcome is what the method computes, stage by stage.
type outcome struct {
	study   *analysis.Study
	design  design.Design
	tau     regression.Tau
	islands experiment.Islands
	fits    regression.Fits

	// From here on, a sample or an island is known by its place in the layout.
	layout layout
	ratios centred.Ratios
	fitted []int

	lociModel lociModel
	calls     loci.Calls
	called    []int        // best first
	loci      []loci.Locus // of those

	comparison comparison
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	d, err := study.Design()
	if err != nil {
		return analysis.Result{}, err
	}
	o := &outcome{study: study, design: d, tau: regression.NewTau(study.Params.Number(tauParam)), islands: study.Data.Probes.Islands()}

	if err := o.compute(ctx, progress); err != nil {
		return analysis.Result{}, err
	}

	// The measurements are done with, and the tables can have their memory.
	study.Data.Arrays = nil
	clear(o.ratios.Columns)
	return analysis.Result{Summary: o.summary(), Warnings: o.warnings(), Findings: o.findings(), Methods: o.prose(), Tables: o.tables()}, nil
}

// These are about the shares of the work that are done after each stage.
const (
	afterPlainRatios = 0.05
	afterLoess       = 0.5
	afterFit         = 0.8
	afterLoci        = 0.9
)

func (o *outcome) compute(ctx context.Context, progress analysis.Progress) error {
	params := o.study.Params
	afterRatios := afterPlainRatios
	if slices.Contains([]string{analysis.ByLoess, analysis.ByPrintTip}, params.Text(analysis.NormalizationParam)) {
		afterRatios = afterLoess
	}
	ratios, err := o.study.Ratios(ctx, progress.Part(0, afterRatios))
	if err != nil {
		return err
	}
	if err := o.centre(ctx, ratios); err != nil {
		return err
	}
	unitRatios, err := o.poolUnits(ctx)
	if err != nil {
		return err
	}

	// The survey uses one core, so it runs beside the fit.
	var survey *loci.Study
	var fitErr error
	countFits := progress.Part(afterRatios, afterFit).Counter(len(o.islands.Rows))
	stages := []func(){
		func() { survey = loci.NewStudy(unitRatios, o.lociModel.terms) },
		func() { o.fits, fitErr = FitIslands(ctx, ratios, o.islands, o.tau, params, countFits) },
	}
	if err := parallel.Each(ctx, len(stages), func(i int) { stages[i]() }); err != nil {
		return err
	}
	if fitErr != nil {
		return fitErr
	}
	o.fitted = analysis.Where(o.layout.islands, func(i int) bool { return o.fits.Islands[i].Status == regression.OK })
	if err := o.callLoci(ctx, survey); err != nil {
		return err
	}
	progress(afterLoci)
	return o.compare(ctx)
}

// FitIslands leaves out the islands whose name stands for several places.
func FitIslands(
	ctx context.Context, ratios [][]float64, islands experiment.Islands, tau regression.Tau, params analysis.Params, progress func(int),
) (regression.Fits, error) {
	rows := slices.Clone(islands.Rows)
	for i, scattered := range islands.Scattered {
		if scattered {
			rows[i] = nil
		}
	}
	fits, err := regression.FitIslands(ctx, ratios, rows, regression.Options{Tau: tau, MinProbes: params.Int(MinProbesParam)}, progress)
	for i, scattered := range islands.Scattered {
		if scattered {
			fits.Islands[i].Status = regression.SeveralLocations
			fits.Islands[i].Probes = len(islands.Rows[i])
		}
	}
	return fits, err
}

// centre lays the ratios out, and finds what to subtract from them.
func (o *outcome) centre(ctx context.Context, ratios [][]float64) error {
	o.layout = newLayout(o.study.Samples, o.study.Data.Probes, o.islands)
	var err error
	o.ratios, err = centred.New(ctx, table.Pick(ratios, o.layout.samples), o.layout.rows, o.chromosomesToCorrect())
	return err
}

// poolUnits returns the ratios that loci are called from, with a column for each unit.
func (o *outcome) poolUnits(ctx context.Context) (centred.Ratios, error) {
	o.lociModel = newLociModel(table.Pick(o.study.Samples, o.layout.samples), o.design)
	if len(o.lociModel.units) == len(o.study.Samples) {
		return o.ratios, nil
	}
	return centred.New(ctx, o.lociModel.pool(o.ratios.Columns), o.layout.rows, o.chromosomesToCorrect())
}

func (o *outcome) chromosomesToCorrect() []regional.Span {
	if !o.study.Params.Bool(copyNumberParam) {
		return nil
	}
	return o.longChromosomes()
}

// longChromosomes returns those that have enough islands to show their copy number.
func (o *outcome) longChromosomes() []regional.Span {
	return slices.DeleteFunc(slices.Clone(o.layout.chromosomes), func(c regional.Span) bool { return c.To-c.From < regional.MinIslands })
}

func (o *outcome) isCorrected() bool {
	return slices.ContainsFunc(o.ratios.Segments, func(segments regional.Segments) bool { return len(segments) > 0 })
}

func (o *outcome) callLoci(ctx context.Context, survey *loci.Study) error {
	var err error
	o.calls, err = survey.Call(ctx, o.fitted, o.tau.Sign())
	if err != nil {
		return err
	}
	o.called = analysis.BestFirst(analysis.AtMost(o.calls.QValues, o.fdr()), func(place int) (float64, string) {
		return o.calls.Z[place], o.islandName(place)
	})
	o.loci, err = o.calls.Describe(ctx, o.called)
	if err != nil {
		return err
	}

	// Each sample gets the chance of its unit.
	units := make([]int, len(o.study.Samples))
	for sample := range units {
		units[sample] = o.lociModel.unitOf(sample)
	}
	for k := range o.loci {
		o.loci[k].Chances = table.Pick(o.loci[k].Chances, units)
	}
	return nil
}

// usableSamples counts those that have a value.
func (o *outcome) usableSamples() int {
	return len(stats.AppendPresent(nil, o.ratios.Centres))
}

func (o *outcome) fdr() float64 {
	return o.study.Params.Number(analysis.FDRParam)
}

func (o *outcome) islandName(place int) string {
	return o.islands.Places.Names[o.layout.islands[place]]
}

// sampleColumns returns a column for each sample, in the study's order.
func (o *outcome) sampleColumns(values func(place int) []float64) []table.Column {
	columns := make([]table.Column, len(o.layout.samples))
	for place, s := range o.layout.samples {
		columns[s] = table.Column{Name: o.study.Samples[s].Name, Group: analysis.SamplesGroup, Values: table.Numbers(values(place))}
	}
	return columns
}

// islandColumns names and locates the islands at some places.
func (o *outcome) islandColumns(places []int) []table.Column {
	return table.Table{Columns: o.islands.Columns()}.Pick(table.Pick(o.layout.islands, places)).Columns
}
