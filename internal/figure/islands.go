package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

func islandFigures() []Figure {
	quantile, sweep := []string{"quantile"}, []string{"quantile-sweep"}
	return []Figure{{
		Name: "size", Title: "Score and z by island size", methods: quantile, draw: drawSize,
		Caption: "The paper's score rises with the number of probes whether or not an island is methylated. z is calibrated for size, and decides the loci. Points are spread a little, so that equal ones show.",
	}, {
		Name: "island", Title: "One island", Subject: "island", methods: quantile, draw: drawIsland,
		Caption: "Each sample's log ratios on the island's probes, and its fitted effect: the upper quantile of those ratios (the lower, for hypomethylation) once each probe's own effect is taken out. Noise alone lifts that quantile, so on a large island an unmethylated sample may count too.",
	}, {
		Name: "ma", Title: "Before and after loess", Subject: "array", methods: quantile, draw: drawMA,
		Caption: "Log ratio against brightness. Loess takes out the bend that the dyes cause, which should leave the cloud level around zero.",
	}, {
		Name: "sweep", Title: "Separation by quantile", methods: sweep, draw: drawSweep,
		Caption: "How well the score tells the known methylated genes from the unmethylated ones, with a line for each p-value cut-off. Higher is better in all three.",
	}, {
		Name: "roc", Title: "ROC curves", methods: sweep, draw: drawROC,
		Caption: "A curve for each quantile, at the first p-value cut-off. The nearer the top left corner, the better; the diagonal is chance.",
	}}
}

// spread moves whole numbers by up to 0.4, by a fixed sequence that steps by stride.
func spread(values []float64, stride float64) []float64 {
	moved := make([]float64, len(values))
	for i, v := range values {
		moved[i] = v + 0.8*(math.Mod(float64(i)*stride, 1)-0.5)
	}
	return moved
}

// Irrational strides never repeat, and these two fill a square evenly.
const strideX, strideY = 0.7548776662, 0.5698402910

func drawSize(s *Source, _ string) []*plot.Plot {
	scores, loci := s.read("scores"), s.read("loci")
	if !s.need(s.number("fitted_islands") > 0, "no island was fitted") {
		return nil
	}
	x, called := mapped(spread(scores.numbers("probes"), strideX), math.Log), rowsOf(loci.texts("island"), scores.texts("island"))
	c := map[any]color.Color{"hyper": vermilion, "hypo": blue}[s.Summary["direction"]]
	panelOf := func(title, label string, y []float64, legend string) panel {
		p := newPanel(title, "probes in the island (log scale)", label)
		p.marks(legend, table.Pick(x, called), table.Pick(y, called), c, draw.CircleGlyph{})
		others := slices.Clone(y)
		for _, row := range called {
			others[row] = math.NaN()
		}
		p.cloud(x, others)
		p.X.Tick.Marker = ticksAt(math.Log, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
		return p
	}
	score := panelOf("The paper's score", "samples with a significant effect", spread(scores.numbers("score"), strideY), "")
	if s.Summary["calibrated"] != true {
		return plots(score)
	}
	return plots(score, panelOf("Calibrated for size", "z", scores.numbers("z"), fmt.Sprintf("loci (%d)", len(called))))
}

func drawIsland(s *Source, island string) []*plot.Plot {
	if island == "" {
		scores := s.read("scores", "status=ok")
		if best := cmp.Or(s.read("loci").texts("island")...); s.need(scores.Len() > 0, "no island was fitted") {
			island = cmp.Or(best, scores.texts("island")[slices.Index(scores.numbers("score"), slices.Max(scores.numbers("score")))])
		}
	}
	e, ratios, effects := s.data(), s.ratios(), s.read("effects", "island="+island)
	if s.choose("island", island, e.Probes.Island); s.err != nil {
		return nil
	}
	var rows []int
	for row, name := range e.Probes.Island {
		if name == island {
			rows = append(rows, row)
		}
	}
	p := newPanel(fmt.Sprintf("Island %s, %d probes", plain(island), len(rows)), "", "log2 ratio (higher is more methylated)")
	order := s.bySample(p, func(sample int) []float64 { return table.Pick(ratios[sample], rows) })

	cutoff, _ := s.Params["p_cutoff"].(float64)
	sign := map[any]float64{"hyper": 1, "hypo": -1}[s.Summary["direction"]]
	var x, y [2][]float64
	for i, sample := range effects.texts("sample") {
		if effect := effects.numbers("effect")[i]; effects.texts("island")[i] == island {
			counts := stats.Indicator(effects.numbers("p_value")[i] < cutoff && sign*effect > 0)
			x[counts], y[counts] = append(x[counts], float64(slices.Index(order, sample))), append(y[counts], effect)
		}
	}
	p.marks("effect that counts\nfor the score", x[1], y[1], black, draw.BoxGlyph{})
	p.marks("other effect", x[0], y[0], black, draw.SquareGlyph{})
	return plots(p)
}

func drawMA(s *Source, array string) []*plot.Plot {
	ids, names := s.arrays()
	i := s.choose("array", array, names)
	if !s.need(s.Params["normalization"] == "loess", "the job did not normalise by loess") {
		return nil
	}
	e := s.data()
	if s.err != nil {
		return nil
	}
	spots := s.Spots(e, ids[i])
	brightness, before := spots.Brightness(), spots.Ratios(e.Kind, experiment.Good)
	after := slices.Clone(before)
	new(stats.Lowess).Detrend(brightness, after)
	points := finitePoints(brightness, before)
	if !s.need(len(points) > 0, "the array has no good spot") {
		return nil
	}

	const x, y = "mean log2 intensity", "log2 ratio"
	left, right := newPanel("Array "+plain(names[i])+" as measured", x, y), newPanel("After loess", x, y)
	left.cloud(brightness, before)
	right.cloud(brightness, after)
	var curveX, curveY []float64
	for _, point := range new(stats.Sorter).Sort(floats.AddScaledTo(make([]float64, len(before)), brightness, 0, before)) {
		if len(curveX) == 0 || point.Value-curveX[len(curveX)-1] > (left.X.Max-left.X.Min)/100 {
			curveX, curveY = append(curveX, point.Value), append(curveY, before[point.Row]-after[point.Row])
		}
	}
	left.line("", curveX, curveY, orange, nil)
	right.horizontal("", 0, orange)
	left.Y.Min, left.Y.Max = min(left.Y.Min, right.Y.Min), max(left.Y.Max, right.Y.Max)
	right.Y.Min, right.Y.Max = left.Y.Min, left.Y.Max
	return plots(left, right)
}

// only returns values where keys equals key, and NaN elsewhere.
func only(values, keys []float64, key float64) []float64 {
	kept := slices.Clone(values)
	for i := range kept {
		if keys[i] != key {
			kept[i] = math.NaN()
		}
	}
	return kept
}

func distinct(values []float64) []float64 {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func drawSweep(s *Source, _ string) []*plot.Plot {
	evaluation, rule := s.read("evaluation"), s.read("rule")
	if s.err != nil {
		return nil
	}
	evaluation.Table = evaluation.Pick(ascending(evaluation.numbers("tau")))
	var panels []panel
	for i, measure := range [][2]string{{"auc", "area under the ROC curve"}, {"mean_diff", "difference of the mean scores"}, {"t_stat", "t statistic"}} {
		p, cutoffs := newPanel("", "quantile τ", measure[1]), evaluation.numbers("p_cutoff")
		legend := func(name string) string { return map[bool]string{true: name}[i == 2] }
		for k, cutoff := range distinct(cutoffs) {
			y := only(evaluation.numbers(measure[0]), cutoffs, cutoff)
			p.line(legend(fmt.Sprintf("p < %g", cutoff)), evaluation.numbers("tau"), y, series[k%len(series)], nil)
			p.marks("", evaluation.numbers("tau"), y, series[k%len(series)], draw.CircleGlyph{})
		}
		if best := stats.AppendPresent(nil, rule.numbers(measure[0])); len(best) > 0 {
			p.horizontal(legend("best 1.5 rule"), slices.Max(best), grey)
		}
		panels = append(panels, p)
	}
	return plots(panels...)
}

func ascending(values []float64) (rows []int) {
	for _, v := range new(stats.Sorter).Sort(values) {
		rows = append(rows, int(v.Row))
	}
	return rows
}

func drawROC(s *Source, _ string) []*plot.Plot {
	roc := s.read("roc")
	if !s.need(roc.Len() > 0, "the job has no curves") {
		return nil
	}
	cutoff := roc.numbers("p_cutoff")[0]
	p := newPanel(fmt.Sprintf("ROC curves at p < %g", cutoff), "share of the unmethylated genes called", "share of the methylated genes called")
	p.line("", []float64{0, 1}, []float64{0, 1}, grey, dashed)
	for k, tau := range distinct(roc.numbers("tau")) {
		y := only(only(roc.numbers("tpr"), roc.numbers("p_cutoff"), cutoff), roc.numbers("tau"), tau)
		p.line(fmt.Sprintf("τ = %g", tau), roc.numbers("fpr"), y, series[k%len(series)], nil)
	}
	return plots(p)
}
