package discriminant

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"dmh/internal/stats"
)

// MinClassSize is the fewest samples a class needs. With one, any two cell lines
// differ at thousands of probes.
const MinClassSize = 2

// Comparison is the outcome of steps 11 to 16. Its first four slices run in
// parallel, with an entry per tested probe.
type Comparison struct {
	Probes                []int // rows of the input, ascending
	BaselineMeans         []float64
	CaseMeans             []float64
	StandardizedResiduals []float64

	Line stats.Line // of the case means on the baseline means
	Null Null

	// The thresholds on the standardised residuals; NaN where none qualifies.
	HyperThreshold, HypoThreshold float64

	Loci       []int // indices into Probes, best first
	Discordant int   // loci dropped by step 16
}

// Compare finds the loci whose scores differ between two classes. Each class
// holds a slice of scores per sample, with an entry per name.
func Compare(names []string, baseline, cases [][]Score, opts Options) (Comparison, error) {
	c := classMeans(len(names), baseline, cases)
	if len(c.Probes) == 0 {
		return Comparison{}, errors.New("step 11 (class means): no probe has a score in half the samples of both classes; " +
			"set score_flagged, or leave out the samples with few scores with exclude")
	}

	var err error
	c.Line, err = stats.ResistantLine(c.BaselineMeans, c.CaseMeans)
	if err != nil {
		return Comparison{}, fmt.Errorf("step 12 (residuals): %w, because most probes have the same mean score in the baseline class; "+
			"add samples to that class, or change consistency_rate", err)
	}
	residuals := make([]float64, len(c.Probes))
	for i := range residuals {
		residuals[i] = c.Line.Residual(c.BaselineMeans[i], c.CaseMeans[i])
	}

	// Summing in sorted order makes the outcome independent of the probes' order.
	sorted := slices.Clone(residuals)
	slices.Sort(sorted)
	scale := trimmedSD(sorted)
	if !hasSpread(scale) {
		return Comparison{}, noSpreadError("step 13 (trimming)")
	}
	for i := range residuals {
		residuals[i] /= scale
		sorted[i] /= scale
	}
	c.StandardizedResiduals = residuals

	c.Null = fitNull(sorted)
	if !hasSpread(c.Null.Sigma) {
		return Comparison{}, noSpreadError("step 14 (null distribution)")
	}
	c.HyperThreshold = c.Null.threshold(sorted, +1, opts.PValue)
	c.HypoThreshold = c.Null.threshold(sorted, -1, opts.PValue)

	compared := slices.Concat(baseline, cases)
	for i, residual := range residuals {
		switch isOutlier := residual >= c.HyperThreshold || residual <= c.HypoThreshold; {
		case isOutlier && opts.DropDiscordant && lowestScore(compared, c.Probes[i]) == 0:
			c.Discordant++
		case isOutlier:
			c.Loci = append(c.Loci, i)
		}
	}
	c.rankLoci(names)
	return c, nil
}

func noSpreadError(step string) error {
	return fmt.Errorf("%s: the residuals have no spread, because most probes have the same mean score in both classes; "+
		"add samples, or lower consistency_rate so that scores take more values", step)
}

// classMeans runs step 11.
func classMeans(probes int, baseline, cases [][]Score) Comparison {
	c := Comparison{
		Probes:        make([]int, 0, probes),
		BaselineMeans: make([]float64, 0, probes),
		CaseMeans:     make([]float64, 0, probes),
	}
	for probe := range probes {
		baselineMean, inBaseline := meanScore(baseline, probe)
		caseMean, inCase := meanScore(cases, probe)
		if inBaseline && inCase {
			c.Probes = append(c.Probes, probe)
			c.BaselineMeans = append(c.BaselineMeans, baselineMean)
			c.CaseMeans = append(c.CaseMeans, caseMean)
		}
	}
	return c
}

// meanScore reports false unless at least half the class has a score.
func meanScore(class [][]Score, probe int) (float64, bool) {
	var sum, n int
	for _, scores := range class {
		if s := scores[probe]; s != NoScore {
			sum += int(s)
			n++
		}
	}
	return float64(sum) / float64(n*unitsPerOne), isTested(n, len(class))
}

func isTested(scored, classSize int) bool {
	return 2*scored >= classSize
}

func lowestScore(samples [][]Score, probe int) Score {
	lowest := Score(math.MaxInt16)
	for _, scores := range samples {
		if s := scores[probe]; s != NoScore {
			lowest = min(lowest, s)
		}
	}
	return lowest
}

// rankLoci orders the loci by the size of their residuals, and ties by name.
func (c *Comparison) rankLoci(names []string) {
	size := func(locus int) float64 { return math.Abs(c.StandardizedResiduals[locus]) }
	slices.SortFunc(c.Loci, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	for rest := c.Loci; len(rest) > 0; {
		tied := 1
		for tied < len(rest) && size(rest[0])-size(rest[tied]) <= tieTolerance {
			tied++
		}
		slices.SortFunc(rest[:tied], func(a, b int) int { return cmp.Compare(names[c.Probes[a]], names[c.Probes[b]]) })
		rest = rest[tied:]
	}
}
