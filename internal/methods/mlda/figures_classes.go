package mlda

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"dmh/internal/analysis"
	"dmh/internal/figure"
)

const noComparison = "no classes were compared"

func drawScores(s *analysis.Source, _ string) []figure.Panel {
	const (
		baseline = "baseline_score"
		cases    = "case_score"
		limit    = 1.05 // a little past the scores' range
	)
	all := s.Select(residualsTable, baseline, cases)
	loci := s.Select(analysis.LociTable, baseline, cases, "direction")
	s.Need(all.Len() > 0, noComparison)
	if s.Failed() {
		return nil
	}
	p := figure.NewPanel("Methylation scores", "mean score in "+figure.Plain(s.BaselineClass), "mean score in "+figure.Plain(s.CaseClass))
	p.Cloud(all.Numbers(baseline), all.Numbers(cases))
	p.X.Min = -limit
	p.X.Max = limit
	p.Y.Min = -limit
	p.Y.Max = limit
	intercept := s.Number("line_intercept")
	slope := s.Number("line_slope")
	p.Curve("no difference (fitted)", func(x float64) float64 { return intercept + slope*x }, figure.Black, figure.Dashed)
	s.Classes().Directed(p, loci.Texts("direction"), loci.Numbers(baseline), loci.Numbers(cases))
	return []figure.Panel{p}
}

func drawResiduals(s *analysis.Source, _ string) []figure.Panel {
	const (
		column = "standardized_residual"

		// offPage keeps the logarithm of the curve finite where its density rounds to 0.
		offPage = -9
	)
	residuals := s.Select(residualsTable, column).Numbers(column)
	s.Need(len(residuals) > 0, noComparison)
	if s.Failed() {
		return nil
	}
	label := "residual (positive: more methylated in " + figure.Plain(s.CaseClass) + ")"
	p := figure.NewPanel("Standardised residuals", label, "probes (log scale)")
	binWidth := p.Histogram(residuals, true)
	p.Y.Max += 0.2
	null := distuv.Normal{Mu: s.Number("null_mean"), Sigma: s.Number("null_sd")}
	logCount := func(x float64) float64 {
		return max(math.Log10(null.Prob(x)*binWidth*float64(len(residuals))), offPage)
	}
	p.Curve("fitted null", logCount, figure.Black, nil)
	p.Vertical("upper threshold", s.Number("hyper_threshold"), figure.Vermilion)
	p.Vertical("lower threshold", s.Number("hypo_threshold"), figure.Blue)
	return []figure.Panel{p}
}
