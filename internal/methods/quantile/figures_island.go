package quantile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/table"
)

const ratioLabel = "log2 ratio"

func drawIsland(s *analysis.Source, island string) []figure.Panel {
	if island == "" {
		island = bestIsland(s)
	}
	islands := s.ProbeIslands()
	s.Choose(analysis.OfIsland, island, islands)
	if s.Failed() {
		return nil
	}
	rows := analysis.Where(islands, func(name string) bool { return name == island })
	probes := s.Annotation(rows)
	ratios := s.RatiosAt(rows)
	effects := rowsOn(s, effectsTable, island)
	var calls analysis.Rows
	if hasCalls(s.Finished) {
		calls = rowsOn(s, callsTable, island)
	}
	if s.Failed() {
		return nil
	}

	title := figure.LocusTitle("Island", island, cmp.Or(probes.Texts(experiment.ColumnGene)...))
	along := alongIsland(title, probes, ratios, s.Classes())

	bySample := figure.NewPanel("Each sample's probes", "", ratioLabel)
	order := s.Classes().BySample(bySample, func(sample int) []float64 { return ratios[sample] })
	markCalls(bySample, calls, order)
	markEffects(s, bySample, effects, order)
	return []figure.Panel{along, bySample}
}

// bestIsland returns the first of the list that the job was asked for, or else that with the highest score.
func bestIsland(s *analysis.Source) string {
	if hasDifferences(s.Finished) {
		return s.Top(differentialTable, 1).Text(experiment.ColumnIsland, 0)
	}
	loci := s.Top(analysis.LociTable, 1)
	if loci.Len() > 0 {
		return loci.Text(experiment.ColumnIsland, 0)
	}
	s.Need(hasFits(s.Finished), "no island was fitted")
	scores := s.Select(analysis.ScoresTable, experiment.ColumnIsland, "score")
	if s.Failed() {
		return ""
	}
	values := scores.Numbers("score")
	highest := slices.MaxFunc(values, cmp.Compare) // which, unlike max, ranks NaN lowest
	return scores.Text(experiment.ColumnIsland, slices.Index(values, highest))
}

// alongIsland draws each sample's ratios against the middles of the probes, or in the order of the
// probes if they are not all at known places on one chromosome.
func alongIsland(title string, probes analysis.Rows, ratios [][]float64, classes figure.Classes) figure.Panel {
	x := probeMiddles(probes)
	label := "position on " + chromosomeName(probes.Text(experiment.ColumnChrom, 0))
	if x == nil {
		label = "probe, in the order uploaded (no coordinates)"
		for i := range probes.Len() {
			x = append(x, float64(i+1))
		}
	}
	p := figure.NewPanel(title, label, ratioLabel)
	classes.Profiles(p, x, ratios)
	p.X.Tick.Marker = figure.RoundTicks{Whole: true, Most: 6}
	p.Horizontal("", 0, figure.Grey)
	return p
}

func chromosomeName(chrom string) string {
	return "chromosome " + figure.Plain(figure.BareChromosome(chrom))
}

// probeMiddles returns nil unless every probe has a place, and on one chromosome.
func probeMiddles(probes analysis.Rows) []float64 {
	chroms := slices.Compact(slices.Clone(probes.Texts(experiment.ColumnChrom)))
	middles := slices.Clone(probes.Numbers(experiment.ColumnStart))
	if len(chroms) != 1 || chroms[0] == "" || slices.ContainsFunc(middles, math.IsNaN) {
		return nil
	}
	for i, end := range probes.Numbers(experiment.ColumnEnd) {
		if middles != nil && !math.IsNaN(end) {
			middles[i] = (middles[i] + end) / 2
		}
	}
	return middles
}

// rowsOn returns an island's rows of a table that has at most one for each sample.
func rowsOn(s *analysis.Source, name, island string) analysis.Rows {
	// A filter also passes names that differ only in letter case.
	const spellings = 4
	rows := s.Top(name, spellings*len(s.Samples), experiment.ColumnIsland+"="+island)
	exact := analysis.Where(rows.Texts(experiment.ColumnIsland), func(name string) bool { return name == island })
	return analysis.Rows{Table: rows.Pick(exact)}
}

// markCalls puts a mark above each sample that more likely than not has a locus's change.
func markCalls(p figure.Panel, calls analysis.Rows, names []string) {
	if calls.Len() == 0 {
		return
	}
	var x []float64
	for place, name := range names {
		chances := table.Floats(calls.Values(analysis.SamplesGroup, name))
		if len(chances) > 0 && chances[0] > 0.5 {
			x = append(x, float64(place))
		}
	}
	above := p.Y.Max + 0.06*(p.Y.Max-p.Y.Min)
	p.Marks(fmt.Sprintf("sample called (%d)", len(x)), x, slices.Repeat([]float64{above}, len(x)), figure.Black, figure.Triangle)
}

// markEffects adds each sample's fitted effect at its place among some names.
func markEffects(s *analysis.Source, p figure.Panel, effects analysis.Rows, names []string) {
	cutoff, _ := s.Params["p_cutoff"].(float64)
	y := effects.Numbers("effect")
	x := make([]float64, len(y))
	var counting, others []int
	for row, sample := range effects.Texts("sample") {
		x[row] = float64(slices.Index(names, sample))
		if effects.Numbers("p_value")[row] < cutoff && analysis.Direction(y[row]) == s.Summary["direction"] {
			counting = append(counting, row)
		} else {
			others = append(others, row)
		}
	}
	p.Heading("fitted effect")
	p.Marks(fmt.Sprintf("counts towards the score (%d)", len(counting)), table.Pick(x, counting), table.Pick(y, counting), figure.Black, figure.Square)
	p.Marks("does not count", table.Pick(x, others), table.Pick(y, others), figure.Black, figure.OpenSquare)
}
