package analysis

import (
	"context"
	"fmt"

	"dmh/internal/experiment"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/table"
)

var (
	trimParam = Param{
		Name: "trim", Type: Number, Default: discriminant.DefaultOptions().Trim, Min: new(0.0), Below: new(0.5),
		Description: "The share of the controls' residuals left out at each end when their σ is estimated.",
	}
	inconsistencyParam = Param{
		Name: "inconsistency_rate", Type: Number, Default: discriminant.DefaultOptions().InconsistencyRate, Min: new(0.0001), Below: new(1.0),
		Description: "The inconsistency rate between a sample's two arrays that its cut-offs aim for, to four decimals.",
	}
	consistencyParam = Param{
		Name: "consistency_rate", Type: Number, Default: discriminant.DefaultOptions().ConsistencyRate, Above: new(0.0), Max: new(2.0),
		Description: "The consistency rate that the cut-offs aim for. It sums a share for each array, so 2 is full agreement.",
	}
	gridStepsParam = Param{
		Name: "grid_steps", Type: Integer, Default: float64(discriminant.DefaultOptions().GridSteps), Min: new(2.0), Max: new(200.0),
		Description: "The number of candidate cut-offs on each side of zero.",
	}
	pValueParam = Param{
		Name: "p_value", Type: Number, Default: discriminant.DefaultOptions().PValue, Above: new(0.0), Below: new(1.0),
		Description: "The largest share of the loci that the fitted null distribution may account for.",
	}
	scoreFlaggedParam = Param{
		Name: "score_flagged", Type: Boolean, Default: discriminant.DefaultOptions().ScoreFlagged,
		Description: "Use weak spots like good ones, as the R package MLDA does.",
	}
	dropDiscordantParam = Param{
		Name: "drop_discordant", Type: Boolean, Default: discriminant.DefaultOptions().DropDiscordant,
		Description: "Drop the loci whose lowest score is 0, since their difference rests on arrays that disagree.",
	}
)

func mldaMethod() Method {
	return Method{
		Name:        "mlda",
		Description: "Methylation Linear Discriminant Analysis (Dai et al. 2008), for pairs of digested/undigested arrays with unmethylated controls.",
		Params: []Param{
			baselineParam, caseParam, excludeParam, backgroundParam, screenControlsParam, trimParam, inconsistencyParam,
			consistencyParam, gridStepsParam, pValueParam, scoreFlaggedParam, dropDiscordantParam,
		},
		Tables: []TableInfo{
			{controlsTable, "Each control, with its z among the others and whether it was used."},
			{modelsTable, "The unmethylated and the methylated line of each array."},
			{likelihoodRatiosTable, "The likelihood ratio of each probe on each array; positive means methylated."},
			{ratesTable, "The inconsistency and consistency rates of every candidate pair of cut-offs."},
			{cutoffsTable, "The cut-offs chosen for each sample, with their rates."},
			{scoresTable, "The score of each probe in each sample, from −1 (unmethylated) to 1 (methylated)."},
			{residualsTable, "The class means and the standardised residual of every tested probe."},
			{lociTable, "The differentially methylated probes, best first."},
		},
		resolve: resolveMLDA,
		run:     runMLDA,
	}
}

func resolveMLDA(outline experiment.Outline, params Params) error {
	if outline.Kind != experiment.Digestion {
		return fmt.Errorf("mlda needs digested and undigested intensities, and this experiment is of kind %s", outline.Kind)
	}
	resolveBackground(outline.Kind, params)
	return resolveClasses(outline.Samples, params)
}

func mldaOptions(params Params) discriminant.Options {
	return discriminant.Options{
		Trim:              params.number(trimParam),
		InconsistencyRate: params.number(inconsistencyParam),
		ConsistencyRate:   params.number(consistencyParam),
		GridSteps:         int(params.number(gridStepsParam)),
		ScoreFlagged:      params.boolean(scoreFlaggedParam),
		PValue:            params.number(pValueParam),
		DropDiscordant:    params.boolean(dropDiscordantParam),
	}
}

// scoredSamples is the outcome of the steps that know nothing of classes.
type scoredSamples struct {
	controls screening
	results  []discriminant.SampleResult
	scores   [][]discriminant.Score
	warnings []string
}

func scoreSamples(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) (s scoredSamples, err error) {
	samples, err := mldaSamples(ctx, e, params)
	if err != nil {
		return s, err
	}
	opts := mldaOptions(params)
	s.controls = screenControls(e.Probes, samples, params)
	s.warnings = s.controls.warnings()
	s.results, err = discriminant.ScoreSamples(ctx, samples, s.controls.used, opts, progress.ticker(len(samples)+1))
	for i, sample := range s.results {
		s.scores = append(s.scores, sample.Scores)
		if c := sample.Cutoffs; !sample.CriteriaMet {
			s.warnings = append(s.warnings, fmt.Sprintf(
				"sample %s misses the criteria: its two arrays agree poorly, with inconsistency rates of %g and %g (target %g) and consistency rates of %.2f and %.2f (target %g); consider leaving it out with exclude",
				samples[i].Name, c.IRMethylated, c.IRUnmethylated, opts.InconsistencyRate, c.CRMethylated, c.CRUnmethylated, opts.ConsistencyRate))
		}
	}
	return s, err
}

func runMLDA(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) (Result, error) {
	scored, err := scoreSamples(ctx, e, params, progress)
	if err != nil {
		return Result{}, err
	}
	result := Result{
		Summary:  map[string]any{"probes": len(e.Probes.Names), "samples": len(e.Samples), "compared": false, "screened_controls": scored.controls.removed},
		Warnings: scored.warnings,
	}

	var comparison discriminant.Comparison
	baseline := table.Pick(scored.scores, membersOf(params.text(baselineParam), e.Samples))
	cases := table.Pick(scored.scores, membersOf(params.text(caseParam), e.Samples))
	if min(len(baseline), len(cases)) < discriminant.MinClassSize {
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"no loci were sought: that takes two classes of at least %d samples each, and the baseline class has %d and the case class %d",
			discriminant.MinClassSize, len(baseline), len(cases)))
	} else {
		if comparison, err = discriminant.Compare(e.Probes.Names, baseline, cases, mldaOptions(params)); err != nil {
			return Result{}, err
		}
		summarise(result.Summary, comparison)
	}
	result.Tables = append([]table.Table{scored.controls.table}, mldaTables(e, scored.results, comparison)...)
	return result, nil
}

func mldaSamples(ctx context.Context, e *experiment.Experiment, params Params) ([]discriminant.Sample, error) {
	spots, err := prepareSpots(ctx, e, params)
	if err != nil {
		return nil, err
	}
	samples := make([]discriminant.Sample, len(e.Samples))
	for i, sample := range e.Samples {
		samples[i].Name = sample.Name
		for _, name := range sample.Arrays {
			samples[i].Arrays = append(samples[i].Arrays, discriminant.Array{
				Name: name, Digested: spots[0].Channels[0], Undigested: spots[0].Channels[1], Quality: spots[0].Quality,
			})
			spots = spots[1:]
		}
	}
	return samples, nil
}

func summarise(summary map[string]any, c discriminant.Comparison) {
	hyper := 0
	for _, locus := range c.Loci {
		if c.StandardizedResiduals[locus] > 0 {
			hyper++
		}
	}
	summary["compared"] = true
	summary["tested_probes"] = len(c.Probes)
	summary["loci"], summary["hyper"], summary["hypo"] = len(c.Loci), hyper, len(c.Loci)-hyper
	summary["discordant_dropped"] = c.Discordant
	summary["line_intercept"], summary["line_slope"] = c.Line.Intercept, c.Line.Slope
	summary["null_mean"], summary["null_sd"] = c.Null.Mu, c.Null.Sigma
	summary["hyper_threshold"], summary["hypo_threshold"] = orNull(c.HyperThreshold), orNull(c.HypoThreshold)
}
