package figure

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

func comparisonFigures() []Figure {
	return []Figure{{
		Name: "sam", Title: "Observed against expected", methods: []string{"sam"}, draw: drawSAM,
		Caption: "Each probe's d against the d expected at its rank if the classes did not differ. Without a difference the probes follow the diagonal.",
	}, {
		Name: "errors", Title: "Errors by shrinkage", methods: []string{"pam"}, draw: drawErrors,
		Caption: "A higher threshold keeps fewer probes. The one chosen is the highest with the fewest errors in cross-validation; errors on the training samples are optimistic.",
	}, {
		Name: "overlap", Title: "Overlap of the methods", methods: []string{"compare"}, draw: drawOverlap,
		Caption: "Each called probe is counted once, under exactly the methods that call it.",
	}}
}

func drawSAM(s *Source, _ string) []*plot.Plot {
	scores, loci := s.read("scores"), s.read("loci")
	p := newPanel("SAM", "expected d", "observed d")
	p.marks("", scores.numbers("expected"), scores.numbers("d"), grey, draw.CircleGlyph{})
	p.curve("no difference", func(x float64) float64 { return x }, black, dashed)
	s.directed(p, loci.texts("direction"), loci.numbers("expected"), loci.numbers("d"))
	return plots(p)
}

func drawErrors(s *Source, _ string) []*plot.Plot {
	path := s.read("cutoffs")
	const x = "shrinkage threshold"
	errs, probes, thresholds := newPanel("Misclassified samples", x, "samples"), newPanel("Surviving probes", x, "probes (log scale)"), path.numbers("threshold")
	errs.line("in training", thresholds, path.numbers("training_errors"), grey, nil)
	errs.line("cross-validated", thresholds, path.numbers("cv_errors"), green, nil)
	errs.Y.Tick.Marker, errs.Y.Min, errs.Y.Max = roundTicks{whole: true}, -0.1, errs.Y.Max+0.5
	errs.vertical("chosen", s.number("threshold"), black)
	probes.line("", thresholds, mapped(path.numbers("surviving"), math.Log10), green, nil)
	probes.Y.Tick.Marker = ticksAt(math.Log10, 1, 10, 100, 1000, 10_000, 100_000)
	probes.vertical("", s.number("threshold"), black)
	return plots(errs, probes)
}

func drawOverlap(s *Source, _ string) []*plot.Plot {
	loci, methods := s.read("loci"), s.read("methods").texts("method")
	if !s.need(loci.Len() > 0, "no method calls any probe") {
		return nil
	}
	counts := map[string]float64{}
	for row := range loci.Len() {
		callers := slices.DeleteFunc(slices.Clone(methods), func(method string) bool { return math.IsNaN(loci.numbers(method + "_rank")[row]) })
		name := strings.NewReplacer("mlda", "MLDA", "sam", "SAM", "pam", "PAM").Replace(strings.Join(callers, " + "))
		if len(callers) == 1 {
			name += " alone"
		}
		counts[name]++
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "+"), strings.Count(b, "+")), cmp.Compare(counts[a], counts[b]), cmp.Compare(a, b))
	})
	p := newPanel("Probes by the methods that call them", "probes", "")
	for i, name := range names {
		p.rectangle(0, counts[name], float64(i)-0.35, float64(i)+0.35, green)
		p.note(counts[name], float64(i), " "+strconv.Itoa(int(counts[name])))
	}
	p.X.Tick.Marker, p.X.Max = roundTicks{whole: true}, 1.08*p.X.Max
	p.names(&p.Y, names)
	return plots(p)
}
