package pam

import (
	"math"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/figure"
)

func figures() []analysis.Figure {
	return append([]analysis.Figure{{
		Name: "errors", Title: "Errors by shrinkage", Draw: drawErrors,
		Caption: "A higher threshold keeps fewer probes. The one chosen is the highest with the fewest errors in cross-validation; " +
			"errors on the training samples are optimistic.",
	}}, probewise.LogRatios.Figures()...)
}

func drawErrors(s *analysis.Source, _ string) []figure.Panel {
	const x = "shrinkage threshold"
	path := s.Read(analysis.CutoffsTable)
	thresholds := path.Numbers("threshold")

	errs := figure.NewPanel("Misclassified samples", x, "samples")
	errs.Line("in training", thresholds, path.Numbers("training_errors"), figure.Grey, nil)
	errs.Line("cross-validated", thresholds, path.Numbers("cv_errors"), figure.Green, nil)
	errs.Y.Tick.Marker = figure.RoundTicks{Whole: true}
	errs.Y.Min = -0.1
	errs.Y.Max += 0.5
	errs.Vertical("chosen", s.Number("threshold"), figure.Black)

	probes := figure.NewPanel("Surviving probes", x, "probes (log scale)")
	probes.Line("", thresholds, figure.Mapped(path.Numbers("surviving"), math.Log10), figure.Green, nil)
	probes.Y.Tick.Marker = figure.TicksAt(math.Log10, 1, 10, 100, 1000, 10_000, 100_000)
	probes.Vertical("", s.Number("threshold"), figure.Black)
	return []figure.Panel{errs, probes}
}
