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
		Name: "overlap", Title: "Overlap of the methods' lists", Draw: drawOverlap,
		Applies: func(job *analysis.Finished) bool { return job.Number("loci") != 0 },
		Caption: "The number of probes that each combination of methods calls. A probe is counted once, under exactly the methods that call it.",
	}}, probewise.LogRatios.Figures()...)
}

func drawOverlap(s *analysis.Source, _ string) []figure.Panel {
	counts := countByCallers(s.Read(analysis.LociTable), s.Read(methodsTable).Texts("method"))
	s.Need(len(counts) > 0, "no method calls any probe")
	if s.Failed() {
		return nil
	}
	// The more methods agree, the higher the bar stands.
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		byMethods := cmp.Compare(strings.Count(a, "+"), strings.Count(b, "+"))
		return cmp.Or(byMethods, cmp.Compare(counts[a], counts[b]), cmp.Compare(a, b))
	})
	p := figure.NewPanel("Probes by the methods that call them", "probes", "")
	for i, name := range names {
		count := float64(counts[name])
		p.Rectangle(0, count, float64(i)-0.35, float64(i)+0.35, figure.Green)
		p.Note(count, float64(i), "\u00a0"+strconv.Itoa(counts[name]))
	}
	p.X.Tick.Marker = figure.RoundTicks{Whole: true}
	p.X.Max *= 1.08
	p.Names(&p.Y, names)
	return []figure.Panel{p}
}

// countByCallers counts the loci under names such as "MLDA + SAM".
func countByCallers(loci analysis.Rows, methods []string) map[string]int {
	callers := make([][]string, loci.Len())
	for _, method := range methods {
		for row, rank := range loci.Numbers(method + rankSuffix) {
			if !math.IsNaN(rank) {
				callers[row] = append(callers[row], titles[method])
			}
		}
	}
	counts := map[string]int{}
	for _, names := range callers {
		name := strings.Join(names, " + ")
		if len(names) == 1 {
			name += " alone"
		}
		counts[name]++
	}
	return counts
}
