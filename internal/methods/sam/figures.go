package sam

import (
	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/figure"
)

func figures() []analysis.Figure {
	return append([]analysis.Figure{{
		Name: "sam", Title: "Observed against expected SAM statistics", Draw: drawObserved,
		Caption: "Each probe's statistic d against the value expected at its rank when the class labels are permuted. " +
			"If the classes did not differ, the probes would follow the dashed line. Coloured points are the called loci.",
	}}, probewise.LogRatios.Figures()...)
}

func drawObserved(s *analysis.Source, _ string) []figure.Panel {
	scores := s.Select(analysis.ScoresTable, "expected", "d")
	loci := s.Select(analysis.LociTable, "expected", "d", "direction")
	p := figure.NewPanel("SAM", "expected d", "observed d")
	p.Cloud(scores.Numbers("expected"), scores.Numbers("d"))
	p.Curve("no difference", func(x float64) float64 { return x }, figure.Black, figure.Dashed)
	s.Classes().Directed(p, loci.Texts("direction"), loci.Numbers("expected"), loci.Numbers("d"))
	return []figure.Panel{p}
}
