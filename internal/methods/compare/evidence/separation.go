package evidence

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/parallel"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// MaxRounds bounds how often the loci are chosen again, so that the time grows with the
// number of samples and not with its square. The MLDA paper had this many samples.
const MaxRounds = 16

// Misclassification is the MLDA paper's measure: over resamples of each class, the
// mean share of samples in the wrong one of two clusters. It is NaN without loci.
func (s Study) Misclassification(ctx context.Context, loci []Locus) (float64, error) {
	if len(loci) == 0 {
		return math.NaN(), nil
	}
	distances := stats.Distances(s.Columns, probesOf(loci))
	wrong := make([]float64, s.Resamples)
	err := parallel.EachWith(ctx, s.Resamples, func(between *[][]float64, i int) {
		*between = pickDistances(*between, distances, s.Labels.Resample(s.Seed, i))
		wrong[i] = float64(misfits(*between, s.Labels))
	})
	return floats.Sum(wrong) / float64(s.Resamples*len(s.Labels)), err
}

// pickDistances fills picked, which may be nil, with the distances among the drawn samples.
func pickDistances(picked, distances [][]float64, drawn []int) [][]float64 {
	for len(picked) < len(drawn) {
		picked = append(picked, make([]float64, len(drawn)))
	}
	for a, first := range drawn {
		for b, second := range drawn {
			picked[a][b] = distances[first][second]
		}
	}
	return picked
}

// misfits cuts the samples' tree in two, and counts those on the wrong side under the better
// matching of sides to classes.
func misfits(distances [][]float64, labels twoclass.Labels) int {
	merges := stats.AverageLinkage(distances)
	root := merges[len(merges)-1]
	wrong := 0
	for _, sample := range root.Left {
		wrong += stats.Indicator(labels[sample])
	}
	for _, sample := range root.Right {
		wrong += stats.Indicator(!labels[sample])
	}
	return min(wrong, len(labels)-wrong)
}

// Rounds returns the samples that [Study.LeaveOneOut] leaves out each time: one sample, with
// those that it is tied to. If there are more than MaxRounds of these, they are dealt into
// that many groups, each with its share of both classes.
func (s Study) Rounds() [][]int {
	sets := s.Inseparable()
	if len(sets) <= MaxRounds {
		return sets
	}
	labels := make(twoclass.Labels, len(sets))
	for i, set := range sets {
		labels[i] = s.Labels[set[0]]
	}
	rounds := make([][]int, MaxRounds)
	for i, round := range labels.Folds(MaxRounds, s.Seed) {
		rounds[round] = append(rounds[round], sets[i]...)
	}
	return rounds
}

// LeaveOneOut is the share of samples that lie nearer the wrong class on average, on
// loci that were chosen without them. With no loci, or a tie, a sample counts half.
func (s Study) LeaveOneOut(ctx context.Context, roundDone func()) (float64, error) {
	rounds := s.Rounds()
	wrong := make([]float64, len(rounds))
	for round, out := range rounds {
		others := slices.DeleteFunc(s.All(), func(sample int) bool { return slices.Contains(out, sample) })
		loci := s.selectFrom(ctx, others)
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		probes := probesOf(loci)
		for _, sample := range out {
			wrong[round] += s.wrongness(sample, others, probes)
		}
		roundDone()
	}
	return floats.Sum(wrong) / float64(len(s.Labels)), nil
}

// selectFrom gives no loci if the method fails, or if the samples lack a class.
func (s Study) selectFrom(ctx context.Context, samples []int) []Locus {
	labels := table.Pick(s.Labels, samples)
	if !slices.Contains(labels, true) || !slices.Contains(labels, false) {
		return nil
	}
	loci, err := s.Select(ctx, samples, labels)
	if err != nil {
		return nil
	}
	return loci
}

// wrongness is 1 if a sample lies nearer the other class than its own, and 0 if it lies
// nearer its own. Otherwise it is ½.
func (s Study) wrongness(sample int, others, probes []int) float64 {
	var toOwn, toOther []float64
	for _, other := range others {
		distance := stats.Distance(s.Columns[sample], s.Columns[other], probes)
		switch {
		case math.IsNaN(distance):
		case s.Labels[other] == s.Labels[sample]:
			toOwn = append(toOwn, distance)
		default:
			toOther = append(toOther, distance)
		}
	}
	switch lead := floats.Sum(toOwn)/float64(len(toOwn)) - floats.Sum(toOther)/float64(len(toOther)); {
	case lead > 0:
		return 1
	case lead < 0:
		return 0
	}
	return 0.5
}
