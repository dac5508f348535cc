package quantile

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/stats"
	"dmh/internal/table"
)

func figures() []analysis.Figure {
	return []analysis.Figure{{
		Name: "size", Title: "Score and z by island size", Draw: drawSize,
		Caption: "The paper's score rises with the number of probes whether or not an island is methylated. z is calibrated for size, and decides the loci. Points are spread a little, so that equal ones show.",
	}, {
		Name: "island", Title: "One island", Subject: analysis.OfIsland, Draw: drawIsland,
		Caption: "Each sample's log ratios on the island's probes, and its fitted effect: the upper quantile of those ratios (the lower, for hypomethylation) once each probe's own effect is taken out. Noise alone lifts that quantile, so on a large island an unmethylated sample may count too.",
	}, {
		Name: "ma", Title: "Before and after loess", Subject: analysis.OfArray, Draw: drawMA, Applies: usedLoess,
		Caption: "Log ratio against brightness. Loess takes out the bend that the dyes cause, which should leave the cloud level around zero.",
	}}
}

func usedLoess(job *analysis.Finished) bool {
	return job.Params.Text(analysis.NormalizationParam) == analysis.ByLoess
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

func drawSize(s *analysis.Source, _ string) []figure.Panel {
	scores, loci := s.Read("scores"), s.Read("loci")
	s.Need(s.Number("fitted_islands") > 0, "no island was fitted")
	if s.Failed() {
		return nil
	}
	x, called := figure.Mapped(spread(scores.Numbers("probes"), strideX), math.Log), analysis.RowsOf(loci.Texts("island"), scores.Texts("island"))
	c := map[any]color.Color{"hyper": figure.Vermilion, "hypo": figure.Blue}[s.Summary["direction"]]
	panelOf := func(title, label string, y []float64, legend string) figure.Panel {
		p := figure.NewPanel(title, "probes in the island (log scale)", label)
		p.Marks(legend, table.Pick(x, called), table.Pick(y, called), c, draw.CircleGlyph{})
		others := slices.Clone(y)
		for _, row := range called {
			others[row] = math.NaN()
		}
		p.Cloud(x, others)
		p.X.Tick.Marker = figure.TicksAt(math.Log, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
		return p
	}
	score := panelOf("The paper's score", "samples with a significant effect", spread(scores.Numbers("score"), strideY), "")
	if s.Summary["calibrated"] != true {
		return []figure.Panel{score}
	}
	return []figure.Panel{score, panelOf("Calibrated for size", "z", scores.Numbers("z"), fmt.Sprintf("loci (%d)", len(called)))}
}

func drawIsland(s *analysis.Source, island string) []figure.Panel {
	if island == "" {
		scores := s.Read("scores", "status=ok")
		best := cmp.Or(s.Read("loci").Texts("island")...)
		s.Need(scores.Len() > 0, "no island was fitted")
		if !s.Failed() {
			island = cmp.Or(best, scores.Texts("island")[slices.Index(scores.Numbers("score"), slices.Max(scores.Numbers("score")))])
		}
	}
	e, ratios, effects := s.Study().Data, s.Ratios(), s.Read("effects", "island="+island)
	if s.Choose(analysis.OfIsland, island, e.Probes.Island); s.Failed() {
		return nil
	}
	var rows []int
	for row, name := range e.Probes.Island {
		if name == island {
			rows = append(rows, row)
		}
	}
	p := figure.NewPanel(fmt.Sprintf("Island %s, %d probes", figure.Plain(island), len(rows)), "", "log2 ratio (higher is more methylated)")
	order := s.Classes().BySample(p, func(sample int) []float64 { return table.Pick(ratios[sample], rows) })

	cutoff, _ := s.Params["p_cutoff"].(float64)
	sign := map[any]float64{"hyper": 1, "hypo": -1}[s.Summary["direction"]]
	var x, y [2][]float64
	for i, sample := range effects.Texts("sample") {
		if effect := effects.Numbers("effect")[i]; effects.Texts("island")[i] == island {
			counts := stats.Indicator(effects.Numbers("p_value")[i] < cutoff && sign*effect > 0)
			x[counts], y[counts] = append(x[counts], float64(slices.Index(order, sample))), append(y[counts], effect)
		}
	}
	p.Marks("effect that counts\nfor the score", x[1], y[1], figure.Black, draw.BoxGlyph{})
	p.Marks("other effect", x[0], y[0], figure.Black, draw.SquareGlyph{})
	return []figure.Panel{p}
}

func drawMA(s *analysis.Source, array string) []figure.Panel {
	ids := s.ArrayIDs()
	names := s.ArrayNames()
	i := s.Choose(analysis.OfArray, array, names)
	s.Need(usedLoess(s.Finished), "the job did not normalise by loess")
	if s.Failed() {
		return nil
	}
	e := s.Study().Data
	if s.Failed() {
		return nil
	}
	spots := s.Study().Spots(ids[i])
	brightness, before := spots.Brightness(), spots.Ratios(e.Kind, experiment.Good)
	after := slices.Clone(before)
	new(stats.Lowess).Detrend(brightness, after)
	points := figure.FinitePoints(brightness, before)
	s.Need(len(points) > 0, "the array has no good spot")
	if s.Failed() {
		return nil
	}

	const x, y = "mean log2 intensity", "log2 ratio"
	left, right := figure.NewPanel("Array "+figure.Plain(names[i])+" as measured", x, y), figure.NewPanel("After loess", x, y)
	left.Cloud(brightness, before)
	right.Cloud(brightness, after)
	var curveX, curveY []float64
	for _, point := range new(stats.Sorter).Sort(floats.AddScaledTo(make([]float64, len(before)), brightness, 0, before)) {
		if len(curveX) == 0 || point.Value-curveX[len(curveX)-1] > (left.X.Max-left.X.Min)/100 {
			curveX, curveY = append(curveX, point.Value), append(curveY, before[point.Row]-after[point.Row])
		}
	}
	left.Line("", curveX, curveY, figure.Orange, nil)
	right.Horizontal("", 0, figure.Orange)
	left.Y.Min, left.Y.Max = min(left.Y.Min, right.Y.Min), max(left.Y.Max, right.Y.Max)
	right.Y.Min, right.Y.Max = left.Y.Min, left.Y.Max
	return []figure.Panel{left, right}
}
