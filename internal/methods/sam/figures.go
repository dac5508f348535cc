package sam

import (
	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/figure"
)

func figures() []analysis.Figure {
	return append([]analysis.Figure{{
		Name: "sam", Title: "Observed against expected", Draw: drawObserved,
		Caption: "Each probe's d against the d expected at its rank if the classes did not differ. Without a difference the probes follow the diagonal.",
	}}, probewise.LogRatios.Figures()...)
}

func drawObserved(s *analysis.Source, _ string) []figure.Panel {
	scores := s.Read(analysis.ScoresTable)
	loci := s.Read(analysis.LociTable)
	p := figure.NewPanel("SAM", "expected d", "observed d")
	p.Marks("", scores.Numbers("expected"), scores.Numbers("d"), figure.Grey, draw.CircleGlyph{})
	p.Curve("no difference", func(x float64) float64 { return x }, figure.Black, figure.Dashed)
	s.Classes().Directed(p, loci.Texts("direction"), loci.Numbers("expected"), loci.Numbers("d"))
	return []figure.Panel{p}
}
