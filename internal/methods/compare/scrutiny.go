package compare

import (
	"context"
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/methods/compare/evidence"
	"dmh/internal/methods/sam"
)

// A list is in doubt once wrong labellings explain doubtfulFDR of it, or find loci as
// strong in more than doubtfulP of the tries.
const (
	doubtfulFDR = 0.5
	doubtfulP   = 0.1
)

// scrutiny is the further evidence on MLDA's list, which is quick enough to be made
// again hundreds of times. It is zero if MLDA took no part.
type scrutiny struct {
	loci      []evidence.Locus
	resamples int
	stability evidence.Stability
	labels    evidence.LabelCheck
}

func scrutinise(ctx context.Context, c *contender, params analysis.Params, progress analysis.Progress) (scrutiny, error) {
	stability, err := c.Stability(ctx, c.loci, progress.Part(0, 0.6).Ticker(c.Resamples))
	if err != nil {
		return scrutiny{}, err
	}
	labels, err := c.CheckLabels(ctx, c.loci, params.Int(sam.PermutationsParam), progress.Part(0.6, 1).Ticker)
	return scrutiny{loci: c.loci, resamples: c.Resamples, stability: stability, labels: labels}, err
}

func (s scrutiny) wasMade() bool {
	return s.resamples > 0
}

func (s scrutiny) isSupported() bool {
	return s.labels.FDR < doubtfulFDR && s.labels.PValue <= doubtfulP
}

func (s scrutiny) summary() map[string]any {
	return map[string]any{
		"labellings":  len(s.labels.Relabellings),
		"median_loci": analysis.OrNull(s.labels.Median),
		"fdr":         analysis.OrNull(s.labels.FDR),
		"p_value":     s.labels.PValue,
		"supported":   s.isSupported(),
	}
}

func (s scrutiny) warnings() []string {
	var warnings []string
	if !s.isSupported() {
		warnings = append(warnings, fmt.Sprintf("the label check does not support a difference between the classes: "+
			"MLDA finds %s, wrong labellings find a median of %g, and %s of all labellings find loci as strong",
			analysis.Counted(len(s.loci), "locus", "loci"), s.labels.Median, analysis.Percent(s.labels.PValue)))
	}
	if s.stability.Failures > 0 {
		warnings = append(warnings, fmt.Sprintf("MLDA fails on %d of the %d resamples, which count against every locus's stability",
			s.stability.Failures, s.resamples))
	}
	return warnings
}
