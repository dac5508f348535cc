package mlda

import (
	"context"
	"math"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/experiment"
	"dmh/internal/methods/mlda/discriminant"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// listing is the comparison of two classes. It is zero if none was made.
type listing struct {
	// The comparison's Loci are those that the q-values leave of the paper's.
	discriminant.Comparison

	qValues     []float64 // of each locus
	differences []float64 // likewise, in log2 ratio

	paperLoci  int
	labellings int // the wrong ones behind the q-values
}

func (l listing) hyper() int {
	return analysis.Count(l.Loci, func(locus int) bool { return l.StandardizedResiduals[locus] > 0 })
}

// rows returns the loci's rows among all probes.
func (l listing) rows() []int {
	return table.Pick(l.Probes, l.Loci)
}

// listLoci runs the paper's comparison, and keeps its loci with a q-value up to fdr.
func listLoci(ctx context.Context, study *analysis.Study, classes probewise.Classes, scored Scored) (listing, error) {
	baseline := table.Pick(scored.Scores, study.Baseline)
	cases := table.Pick(scored.Scores, study.Cases)
	comparison, err := discriminant.Compare(study.Data.Probes.Names, baseline, cases, Options(study.Params))
	if err != nil {
		return listing{}, err
	}
	labellings := classes.Labels.Labellings(classes.Blocks, study.Params.Int(permutationsParam), study.Params.Seed())
	wrong := labellings.WrongSplits()
	qValues, err := comparison.QValues(ctx, table.Pick(scored.Scores, classes.Samples), classes.Labels, wrong)
	if err != nil {
		return listing{}, err
	}

	kept := analysis.AtMost(qValues, study.Params.Number(fdrParam))
	l := listing{Comparison: comparison, qValues: table.Pick(qValues, kept), paperLoci: len(comparison.Loci), labellings: len(wrong)}
	if labellings.Mirrored {
		l.labellings *= 2 // Each split stands for itself and its mirror.
	}
	l.Loci = table.Pick(comparison.Loci, kept)

	ratios := make([][]float64, len(classes.Samples))
	for i, sample := range classes.Samples {
		ratios[i] = scored.ratios(sample, l.rows())
	}
	for _, summary := range classes.With(ratios).Summaries() {
		l.differences = append(l.differences, summary.Difference())
	}
	return l, nil
}

// ratios returns a sample's log2 ratios at some rows, and NaN where it has no score. Each
// array's are centred on the median of the controls that its unmethylated line went through.
func (s Scored) ratios(sample int, rows []int) []float64 {
	arrays := s.samples[sample].Arrays
	ratios := make([]float64, len(rows))
	for _, array := range arrays {
		var ofControls []float64
		for _, control := range s.controls.controls {
			if s.controls.used[control.Row] && array.Quality[control.Row] != experiment.Missing {
				ofControls = append(ofControls, array.Undigested[control.Row]-array.Digested[control.Row])
			}
		}
		centre := stats.Median(ofControls)
		for i, row := range rows {
			ratios[i] += (array.Undigested[row] - array.Digested[row] - centre) / float64(len(arrays))
		}
	}
	for i, row := range rows {
		if s.Scores[sample][row] == discriminant.NoScore {
			ratios[i] = math.NaN()
		}
	}
	return ratios
}
