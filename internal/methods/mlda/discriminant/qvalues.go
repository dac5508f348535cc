package discriminant

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"dmh/internal/analysis/twoclass"
	"dmh/internal/parallel"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// strengthTolerance lets strengths that are equal but for rounding count as equal. Those
// that really differ are ratios of small whole numbers, and lie much further apart.
const strengthTolerance = 1e-9

// QValues runs step 17: it gives each locus a q-value from wrong labellings of the samples,
// each of which has a column of scores.
//
// A probe's strength is the absolute difference of its class means, and 0 if it is not tested.
// For a locus, R is the number of probes that are as strong under the real labels. E is the
// mean of that number over the wrong labellings, capped at its median plus 1, because a few
// wrong labellings nearly repeat the real one. q is the least E/R of this locus or a weaker
// one, and at most 1. Without a wrong labelling there is no evidence, and every q is 1.
func (c Comparison) QValues(ctx context.Context, scores [][]Score, truth twoclass.Labels, wrong []twoclass.Labels) ([]float64, error) {
	qValues := slices.Repeat([]float64{1}, len(c.Loci))
	if len(c.Loci) == 0 || len(wrong) == 0 {
		return qValues, nil
	}
	strengthOf := func(i int) float64 { return math.Abs(c.CaseMeans[c.Loci[i]] - c.BaselineMeans[c.Loci[i]]) }
	weakestFirst := table.Indices(len(c.Loci))
	slices.SortFunc(weakestFirst, func(a, b int) int { return cmp.Compare(strengthOf(a), strengthOf(b)) })
	bars := make([]float64, len(c.Loci))
	for rank, i := range weakestFirst {
		bars[rank] = strengthOf(i) - strengthTolerance
	}

	labellings := append([]twoclass.Labels{truth}, wrong...)
	matrix := newScoreMatrix(scores, contenders(scores, labellings, bars[0]))
	counts := make([][]float64, len(labellings))
	err := parallel.EachWith(ctx, len(labellings), func(sums *classSums, i int) {
		counts[i] = matrix.countAsStrong(labellings[i], bars, sums)
	})
	if err != nil {
		return nil, err
	}

	least := 1.0
	byChance := make([]float64, len(wrong))
	for rank, i := range weakestFirst {
		for k := range byChance {
			byChance[k] = counts[1+k][rank]
		}
		expected := min(stat.Mean(byChance, nil), stats.Median(byChance)+1)
		least = min(least, expected/counts[0][rank])
		qValues[i] = least
	}
	return qValues, nil
}

// contenders returns the probes that some labelling could make as strong as a bar. They are
// few: the squared difference of two classes' means is at most SS (1/n₁ + 1/n₂), with SS the
// sum of squares about the mean of both.
func contenders(scores [][]Score, labellings []twoclass.Labels, bar float64) []int {
	smallestClass := len(scores)
	for _, labels := range labellings {
		baseline, cases := labels.Split()
		smallestClass = min(smallestClass, len(baseline), len(cases))
	}
	bar = max(bar, 0) * unitsPerOne

	var probes []int
	for probe := range scores[0] {
		var n, sum, squares int
		for _, column := range scores {
			if s := int(column[probe]); s != int(NoScore) {
				n++
				sum += s
				squares += s * s
			}
		}
		// A class that is tested has a score in at least half its samples.
		fewest := max(smallestClass-(len(scores)-n), (smallestClass+1)/2)
		if n < 2*fewest {
			continue
		}
		aboutMean := float64(squares) - float64(sum)*float64(sum)/float64(n)
		if aboutMean*(1/float64(fewest)+1/float64(n-fewest)) >= bar*bar {
			probes = append(probes, probe)
		}
	}
	return probes
}

// scoreMatrix holds some probes' scores, so that a class's sums are sums of whole columns.
// The values are whole numbers, and so their sums are exact in any order.
type scoreMatrix struct {
	columns [][]float64 // 0 where there is no score
	gaps    [][]int     // each sample's probes without one
	all     classSums
}

// classSums holds each probe's sum of scores over a class, and the number that are missing.
type classSums struct {
	scores, missing []float64
}

func newScoreMatrix(scores [][]Score, probes []int) scoreMatrix {
	m := scoreMatrix{columns: make([][]float64, len(scores)), gaps: make([][]int, len(scores))}
	for sample, column := range scores {
		m.columns[sample] = make([]float64, len(probes))
		for i, probe := range probes {
			if column[probe] == NoScore {
				m.gaps[sample] = append(m.gaps[sample], i)
			} else {
				m.columns[sample][i] = float64(column[probe])
			}
		}
	}
	m.sum(table.Indices(len(scores)), &m.all)
	return m
}

func (m *scoreMatrix) sum(samples []int, sums *classSums) {
	if sums.scores == nil {
		sums.scores = make([]float64, len(m.columns[0]))
		sums.missing = make([]float64, len(m.columns[0]))
	}
	clear(sums.scores)
	clear(sums.missing)
	for _, sample := range samples {
		floats.Add(sums.scores, m.columns[sample])
		for _, i := range m.gaps[sample] {
			sums.missing[i]++
		}
	}
}

// countAsStrong returns, for each of some rising bars, the number of probes that reach it.
func (m *scoreMatrix) countAsStrong(labels twoclass.Labels, bars []float64, ofCases *classSums) []float64 {
	baseline, cases := labels.Split()
	m.sum(cases, ofCases)

	counts := make([]float64, len(bars))
	for i, caseSum := range ofCases.scores {
		inCases := float64(len(cases)) - ofCases.missing[i]
		inBaseline := float64(len(labels)) - m.all.missing[i] - inCases
		if !isTested(int(inCases), len(cases)) || !isTested(int(inBaseline), len(baseline)) {
			continue
		}
		strength := math.Abs(caseSum/inCases-(m.all.scores[i]-caseSum)/inBaseline) / unitsPerOne
		if strength >= bars[0] {
			highest := sort.Search(len(bars), func(rank int) bool { return bars[rank] > strength }) - 1
			counts[highest]++
		}
	}
	for rank := len(counts) - 2; rank >= 0; rank-- {
		counts[rank] += counts[rank+1]
	}
	return counts
}
