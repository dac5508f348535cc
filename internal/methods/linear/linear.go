// Package linear is the method "linear": limma's moderated linear model for each probe.
package linear

import (
	"context"
	"errors"
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/analysis/design"
	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/stats/linmod"
)

// Method returns the descriptor.
func Method() analysis.Method {
	baseline := analysis.BaselineParam
	baseline.Description = "The class to compare against. Give this, factor or trend."
	return analysis.Method{
		Name:  "linear",
		Title: "Linear model",
		Description: "limma's moderated linear model for each probe (Smyth 2004): two classes, several groups or a trend, " +
			"with blocks, covariates and sample weights.",
		Params: []analysis.Param{
			baseline, analysis.CaseParam, analysis.FactorParam, analysis.TrendParam,
			analysis.BlocksParam, analysis.CovariatesParam, analysis.FDRParam, analysis.SampleWeightsParam, analysis.ExcludeParam,
			analysis.NormalizationParam, analysis.BackgroundParam, analysis.OffsetParam, analysis.ScoreFlaggedParam,
		},
		Tables:          tableInfo,
		Figures:         figures(),
		DropsBystanders: true,
		Resolve:         resolve,
		Analyse:         analyse,
	}
}

func resolve(outline experiment.Outline, params analysis.Params) error {
	return errors.Join(analysis.ResolveRatios(outline, params), resolveTest(outline.Samples, params))
}

func resolveTest(samples []experiment.Sample, params analysis.Params) error {
	if params.Text(analysis.FactorParam) == "" && params.Text(analysis.TrendParam) == "" {
		if err := analysis.ResolveComparison(samples, params, 1); err != nil {
			return fmt.Errorf("%w; or give factor to test several groups, or trend to test a column of numbers", err)
		}
	}
	_, err := analysis.ResolveDesign(samples, params)
	return err
}

// outcome is what the method computes. Its slices have a value for each probe.
type outcome struct {
	linmod.Result
	weighing

	design  design.Design
	means   [][]float64 // of each group
	qValues []float64
	loci    []int // best first
}

func analyse(ctx context.Context, study *analysis.Study, progress analysis.Progress) (analysis.Result, error) {
	d, err := study.Design()
	if err != nil {
		return analysis.Result{}, err
	}
	ratios, err := study.Ratios(ctx, progress.Part(0, 0.7))
	if err != nil {
		return analysis.Result{}, err
	}
	o, err := test(ctx, study, d, d.Pool(ratios))
	if err != nil {
		return analysis.Result{}, err
	}
	if o.tested() == 0 {
		return analysis.Result{}, errors.New("no probe has values in enough samples to be tested; see the quality check for arrays that failed")
	}
	summary := o.summary()
	summary[analysis.CoordinatesKey] = study.HasCoordinates()
	return analysis.Result{
		Summary:  summary,
		Warnings: append(study.OffsetWarnings(ratios), o.warnings()...),
		Tables:   o.tables(study.Data.Probes),
		Findings: o.findings(study),
		Methods:  o.prose(study),
	}, nil
}

// test fits the design to a column for each of its units.
func test(ctx context.Context, study *analysis.Study, d design.Design, columns [][]float64) (outcome, error) {
	names := study.Data.Probes.Names
	o := outcome{design: d}
	isWeighted := study.Params.Bool(analysis.SampleWeightsParam)
	var err error
	if isWeighted {
		o.weighing, err = weigh(ctx, d, columns, names)
		if err != nil {
			return outcome{}, err
		}
	}

	// Without weights the promise is limma's numbers, and so its F. Otherwise F is exact.
	model := d.Model
	model.Weights = o.weights
	o.Result, err = linmod.Test(ctx, columns, model, linmod.Options{ApproximateF: !isWeighted, Cautious: o.linked != nil})
	if err != nil {
		return outcome{}, err
	}
	o.qValues = stats.QValues(o.PValues)
	called := analysis.AtMost(o.qValues, study.Params.Number(analysis.FDRParam))
	o.loci = analysis.BestFirst(called, func(probe int) (float64, string) { return -o.PValues[probe], names[probe] })
	o.means, err = d.GroupMeans(ctx, columns)
	return o, err
}
