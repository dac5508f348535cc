package pam

import (
	"math"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/figure"
)

func figures() []analysis.Figure {
	return append([]analysis.Figure{{
		Name: "errors", Title: "Choice of PAM's threshold", Draw: drawErrors,
		Caption: "Misclassified samples and the number of probes that remain, against the threshold by which the class centroids are shrunk. " +
			"The dashed line is the chosen threshold: the highest with the fewest errors in cross-validation. " +
			"Since it was chosen on this curve, the curve understates the errors to expect in new samples.",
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
	probes.Y.Tick.Marker = figure.PowersOfTen()
	probes.Vertical("", s.Number("threshold"), figure.Black)
	return []figure.Panel{errs, probes}
}
