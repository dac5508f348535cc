package analysis

import (
	"context"
	"math"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/experiment"
	"dmh/internal/methods/compare/evidence"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/methods/pam/centroids"
	"dmh/internal/methods/sam/significance"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// leaveOneOutPermutations bounds SAM's in each of the runs that leave a sample out.
const leaveOneOutPermutations = 100

// enterContenders prepares each method to be run on any of the samples. MLDA is first.
func enterContenders(ctx context.Context, e *experiment.Experiment, params Params, progress Progress) ([]*contender, []string, error) {
	data, err := twoClassData(ctx, e, params, progress.part(0, 0.5))
	if err != nil {
		return nil, nil, err
	}
	names := e.Probes.Names
	enter := func(name string, values twoclass.Data, choose evidence.Selector) *contender {
		return &contender{name: name, Study: evidence.Study{
			Data: values, Select: choose, Resamples: int(params.number(bootstrapsParam)), Seed: uint64(params.number(seedParam)),
		}}
	}
	subset := func(samples []int, labels twoclass.Labels) twoclass.Data {
		return twoclass.Data{Columns: table.Pick(data.Columns, samples), Labels: labels}
	}
	contenders := []*contender{
		enter("sam", data, func(ctx context.Context, samples []int, labels twoclass.Labels) ([]evidence.Locus, error) {
			opts := samOptions(params)
			if len(samples) < len(data.Labels) {
				opts.Permutations = min(opts.Permutations, leaveOneOutPermutations)
			}
			r, err := significance.Run(ctx, subset(samples, labels), opts, func(float64) {})
			return directed(samLoci(r, names, params), r.Summaries), err
		}),
		enter("pam", data, func(ctx context.Context, samples []int, labels twoclass.Labels) ([]evidence.Locus, error) {
			r, err := centroids.Run(ctx, subset(samples, labels), pamOptions(params), func() {})
			return directed(pamLoci(r, names), r.Summaries), err
		}),
		enter("ratio", data, func(_ context.Context, samples []int, labels twoclass.Labels) ([]evidence.Locus, error) {
			summaries := subset(samples, labels).Summaries()
			return directed(ratioLoci(summaries, names, params), summaries), nil
		}),
	}
	if e.Kind != experiment.Digestion {
		return contenders, nil, nil
	}

	// A sample's scores do not depend on the others' classes, so they are made once.
	scored, failure := scoreSamples(ctx, e, params, progress.part(0.5, 1))
	first := enter("mlda", twoclass.Data{Columns: asFloats(scored.scores), Labels: data.Labels}, mldaSelector(names, scored.scores, mldaOptions(params)))
	first.failure = failure
	return append([]*contender{first}, contenders...), scored.warnings, ctx.Err()
}

func directed(probes []int, summaries []stats.TwoSample) []evidence.Locus {
	loci := make([]evidence.Locus, len(probes))
	for i, probe := range probes {
		loci[i] = evidence.Locus{Probe: probe, Hyper: summaries[probe].Difference() > 0}
	}
	return loci
}

func mldaSelector(names []string, scores [][]discriminant.Score, opts discriminant.Options) evidence.Selector {
	return func(_ context.Context, samples []int, labels twoclass.Labels) ([]evidence.Locus, error) {
		baseline, cases := labels.Split()
		chosen := table.Pick(scores, samples)
		c, err := discriminant.Compare(names, table.Pick(chosen, baseline), table.Pick(chosen, cases), opts)
		loci := make([]evidence.Locus, len(c.Loci))
		for i, locus := range c.Loci {
			loci[i] = evidence.Locus{Probe: c.Probes[locus], Hyper: c.StandardizedResiduals[locus] > 0, Strength: c.CaseMeans[locus] - c.BaselineMeans[locus]}
		}
		return loci, err
	}
}

// asFloats keeps the scores' own units, which no clustering depends on.
func asFloats(scores [][]discriminant.Score) [][]float64 {
	columns := make([][]float64, len(scores))
	for i, sample := range scores {
		columns[i] = make([]float64, len(sample))
		for probe, score := range sample {
			if columns[i][probe] = float64(score); score == discriminant.NoScore {
				columns[i][probe] = math.NaN()
			}
		}
	}
	return columns
}
