package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/figure"
)

func figures() []analysis.Figure {
	return append([]analysis.Figure{{
		Name: "overlap", Title: "Overlap of the methods", Draw: drawOverlap,
		Caption: "Each called probe is counted once, under exactly the methods that call it.",
	}}, probewise.LogRatios.Figures()...)
}

func drawOverlap(s *analysis.Source, _ string) []figure.Panel {
	loci, methods := s.Read("loci"), s.Read("methods").Texts("method")
	s.Need(loci.Len() > 0, "no method calls any probe")
	if s.Failed() {
		return nil
	}
	counts := map[string]float64{}
	for row := range loci.Len() {
		callers := slices.DeleteFunc(slices.Clone(methods), func(method string) bool { return math.IsNaN(loci.Numbers(method + "_rank")[row]) })
		name := strings.NewReplacer("mlda", "MLDA", "sam", "SAM", "pam", "PAM").Replace(strings.Join(callers, " + "))
		if len(callers) == 1 {
			name += " alone"
		}
		counts[name]++
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "+"), strings.Count(b, "+")), cmp.Compare(counts[a], counts[b]), cmp.Compare(a, b))
	})
	p := figure.NewPanel("Probes by the methods that call them", "probes", "")
	for i, name := range names {
		p.Rectangle(0, counts[name], float64(i)-0.35, float64(i)+0.35, figure.Green)
		p.Note(counts[name], float64(i), " "+strconv.Itoa(int(counts[name])))
	}
	p.X.Tick.Marker, p.X.Max = figure.RoundTicks{Whole: true}, 1.08*p.X.Max
	p.Names(&p.Y, names)
	return []figure.Panel{p}
}
