package compare

import (
	"context"

	"dmh/internal/analysis"
	"dmh/internal/analysis/twoclass"
	"dmh/internal/methods/compare/evidence"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/methods/pam"
	"dmh/internal/methods/pam/centroids"
	"dmh/internal/methods/ratio"
	"dmh/internal/methods/sam"
	"dmh/internal/methods/sam/significance"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// leaveOneOutPermutations bounds SAM's in each of the runs that leave a sample out.
const leaveOneOutPermutations = 100

// ratioSelectors has an [evidence.Selector] for each method on log ratios.
type ratioSelectors struct {
	data   twoclass.Data
	names  []string
	params analysis.Params
}

func (r ratioSelectors) subset(samples []int, labels twoclass.Labels) twoclass.Data {
	subset := r.data.Pick(samples)
	subset.Labels = labels
	return subset
}

func (r ratioSelectors) sam(ctx context.Context, samples []int, labels twoclass.Labels) ([]evidence.Locus, error) {
	opts := sam.Options(r.params)
	if len(samples) < len(r.data.Labels) {
		opts.Permutations = min(opts.Permutations, leaveOneOutPermutations)
	}
	test, err := significance.Run(ctx, r.subset(samples, labels), opts, analysis.NoProgress)
	return directed(sam.Loci(test, r.names, r.params), test.Summaries), err
}

func (r ratioSelectors) pam(ctx context.Context, samples []int, labels twoclass.Labels) ([]evidence.Locus, error) {
	fit, err := centroids.Run(ctx, r.subset(samples, labels), pam.Options(r.params), func() {})
	return directed(pam.Loci(fit, r.names), fit.Summaries), err
}

func (r ratioSelectors) rule(_ context.Context, samples []int, labels twoclass.Labels) ([]evidence.Locus, error) {
	summaries := r.subset(samples, labels).Summaries()
	return directed(ratio.Loci(summaries, r.names, r.params.Number(ratio.ThresholdParam)), summaries), nil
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
			loci[i] = evidence.Locus{
				Probe:    c.Probes[locus],
				Hyper:    c.StandardizedResiduals[locus] > 0,
				Strength: c.CaseMeans[locus] - c.BaselineMeans[locus],
			}
		}
		return loci, err
	}
}
