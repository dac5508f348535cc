package mlda

import (
	"image/color"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/analysis"
	"dmh/internal/analysis/probewise"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/stats"
	"dmh/internal/table"
)

func figures() []analysis.Figure {
	return append([]analysis.Figure{{
		Name: "scores", Title: "The classes' scores", Draw: drawScores, Applies: hasComparison,
		Caption: "Each probe's mean score in the two classes, from −1 (unmethylated) to 1 (methylated). Scores take few values, so many probes share a place, and darker places hold more. Loci lie far from the line.",
	}, {
		Name: "residuals", Title: "Residuals and thresholds", Draw: drawResiduals, Applies: hasComparison,
		Caption: "How far the probes lie from that line, against the normal curve fitted to those that do not differ. Probes beyond a threshold are loci. The counts are on a log scale, so that single probes show.",
	}, {
		Name: "intensities", Title: "The fitted lines", Subject: analysis.OfArray, Draw: drawIntensities,
		Caption: "Digestion darkens methylated probes, so they fall below the line through the unmethylated controls. The intermediate line only picks the spots that the methylated line is fitted to.",
	}, {
		Name: "likelihood-ratios", Title: "Agreement of a sample's arrays", Subject: analysis.OfSample, Draw: drawLikelihoodRatios,
		Caption: "Probes beyond both upper cut-offs score 1, and beyond both lower ones −1. Those in the other two corners are inconsistent. The axes are compressed away from zero.",
	}, {
		Name: "rates", Title: "Consistency against inconsistency", Draw: drawRates,
		Caption: "Each line runs through a sample's candidate cut-offs, with both states' rates averaged, and the mark is the pair chosen. A sample whose line stays well above the cross of the targets has arrays that disagree.",
	}, {
		Name: "ratio-boxes", Title: "Log ratios of every array", Draw: drawRatioBoxes,
		Caption: "Median, quartiles, and 5th and 95th percentiles of the good spots. MLDA fits each array by itself, so the boxes need not line up.",
	}, {
		Name: "ratio-histogram", Title: "Log ratios of one array", Subject: analysis.OfArray, Draw: drawRatioHistogram,
		Caption: "Methylation only raises the ratio, so a good array is skewed to the right, unlike an expression array.",
	}}, scores.Figures()...)
}

// scores are what MLDA compares between the classes.
var scores = probewise.Measure{
	Label:   "score",
	IsScore: true,
	Read: func(s *analysis.Source) (columns [][]float64, probes []string) {
		stored := s.Read(analysis.ScoresTable)
		for _, sample := range s.Samples {
			columns = append(columns, table.Floats(stored.Values(analysis.SamplesGroup, sample.Name)))
		}
		return columns, stored.Texts(experiment.ColumnProbe)
	},
}

func hasComparison(job *analysis.Finished) bool {
	return job.Summary["compared"] == true
}

const noComparison = "no classes were compared"

func drawScores(s *analysis.Source, _ string) []figure.Panel {
	all, loci := s.Read("residuals"), s.Read("loci")
	s.Need(all.Len() > 0, noComparison)
	if s.Failed() {
		return nil
	}
	p := figure.NewPanel("Methylation scores", "mean score in "+figure.Plain(s.BaselineClass), "mean score in "+figure.Plain(s.CaseClass))
	p.Cloud(all.Numbers("baseline_score"), all.Numbers("case_score"))
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -1.05, 1.05, -1.05, 1.05
	p.Curve("no difference\n(fitted)", func(x float64) float64 { return s.Number("line_intercept") + s.Number("line_slope")*x }, figure.Black, figure.Dashed)
	s.Classes().Directed(p, loci.Texts("direction"), loci.Numbers("baseline_score"), loci.Numbers("case_score"))
	return []figure.Panel{p}
}

func drawResiduals(s *analysis.Source, _ string) []figure.Panel {
	residuals := s.Read("residuals").Numbers("standardized_residual")
	s.Need(len(residuals) > 0, noComparison)
	if s.Failed() {
		return nil
	}
	p := figure.NewPanel("Standardised residuals", "residual (positive: more methylated in "+figure.Plain(s.CaseClass)+")", "probes (log scale)")
	perDensity := p.Histogram(residuals, true) * float64(len(residuals))
	null := distuv.Normal{Mu: s.Number("null_mean"), Sigma: s.Number("null_sd")}
	p.Y.Max += 0.2
	p.Curve("fitted null", func(x float64) float64 { return max(math.Log10(perDensity*null.Prob(x)), -9) }, figure.Black, nil)
	p.Vertical("upper threshold", s.Number("hyper_threshold"), figure.Vermilion)
	p.Vertical("lower threshold", s.Number("hypo_threshold"), figure.Blue)
	return []figure.Panel{p}
}

func drawIntensities(s *analysis.Source, array string) []figure.Panel {
	ids := s.ArrayIDs()
	names := s.ArrayNames()
	i, e, models, controls := s.Choose(analysis.OfArray, array, names), s.Study().Data, s.Read("models"), s.Read("controls", "used=true")
	if s.Failed() {
		return nil
	}
	spots := s.Study().Spots(ids[i])
	x, y := slices.Clone(spots.Channels[1]), spots.Channels[0]
	for row, quality := range spots.Quality {
		if quality == experiment.Missing {
			x[row] = math.NaN()
		}
	}
	p := figure.NewPanel("Array "+figure.Plain(names[i]), "log2 undigested intensity", "log2 digested intensity")
	p.Cloud(x, y)
	rows := analysis.RowsOf(controls.Texts("probe"), e.Probes.Names)
	p.Marks("controls", table.Pick(x, rows), table.Pick(y, rows), figure.Sky, draw.CircleGlyph{})

	// The table's intercepts are on centred axes.
	line := func(prefix string) func(float64) float64 {
		slope := models.Numbers(prefix + "slope")[i]
		intercept := models.Numbers(prefix + "intercept")[i] + (1+slope)*models.Numbers("centring")[i]
		return func(x float64) float64 { return intercept + slope*x }
	}
	p.Curve("unmethylated", line("u_"), figure.Blue, nil)
	p.Curve("intermediate", func(x float64) float64 { return x + models.Numbers("intermediate_offset")[i] }, figure.Green, figure.Dashed)
	p.Curve("methylated", line("m_"), figure.Vermilion, nil)
	return []figure.Panel{p}
}

func drawLikelihoodRatios(s *analysis.Source, name string) []figure.Panel {
	i := s.Choose(analysis.OfSample, name, experiment.Names(s.Samples))
	ratios, cutoffs, loci := s.Read("likelihood_ratios"), s.Read("cutoffs"), s.Read("loci")
	if s.Failed() {
		return nil
	}
	compress := func(v float64) float64 { return math.Asinh(v / 5) }
	var (
		axes   [2][]float64
		labels [2]string
	)
	for k, array := range s.Samples[i].Arrays {
		id := experiment.ArrayID{Sample: s.Samples[i].Name, Array: array}.String()
		axes[k], labels[k] = figure.Mapped(table.Floats(ratios.Values("arrays", id)), compress), "likelihood ratio on "+figure.Plain(id)
	}
	p := figure.NewPanel("Sample "+figure.Plain(s.Samples[i].Name), labels[0], labels[1])
	p.Cloud(axes[0], axes[1])
	p.X.Tick.Marker = figure.TicksAt(compress, -1000, -300, -100, -30, -10, 0, 10, 30, 100, 300, 1000)
	p.Y.Tick.Marker = p.X.Tick.Marker
	high, low := compress(cutoffs.Numbers("methylated")[i]), compress(cutoffs.Numbers("unmethylated")[i])
	p.Horizontal("methylated cut-off", high, figure.Vermilion)
	p.Vertical("", high, figure.Vermilion)
	p.Horizontal("unmethylated cut-off", low, figure.Blue)
	p.Vertical("", low, figure.Blue)
	if rows := analysis.RowsOf(loci.Texts("probe"), ratios.Texts("probe")); len(rows) > 0 {
		s.Classes().Directed(p, loci.Texts("direction"), table.Pick(axes[0], rows), table.Pick(axes[1], rows))
	}
	return []figure.Panel{p}
}

// percentRates returns CR and IR, each as the mean of the two states'.
func percentRates(r analysis.Rows) (consistency, inconsistency []float64) {
	for i := range r.Len() {
		consistency = append(consistency, 50*(r.Numbers("cr_methylated")[i]+r.Numbers("cr_unmethylated")[i]))
		inconsistency = append(inconsistency, 50*(r.Numbers("ir_methylated")[i]+r.Numbers("ir_unmethylated")[i]))
	}
	return consistency, inconsistency
}

func drawRates(s *analysis.Source, _ string) []figure.Panel {
	const binWidth = 5 // percentage points of CR
	rates, cutoffs := s.Read("rates"), s.Read("cutoffs")
	if s.Failed() {
		return nil
	}
	cr, ir := percentRates(rates)
	chosenCR, chosenIR := percentRates(cutoffs)
	binned := map[string]map[int][]float64{}
	for row, sample := range rates.Texts("sample") {
		if binned[sample] == nil {
			binned[sample] = map[int][]float64{}
		}
		bin := int(cr[row] / binWidth)
		binned[sample][bin] = append(binned[sample][bin], ir[row])
	}

	p := figure.NewPanel("Rates of the candidate cut-offs", "consistency rate, % (200 is full agreement)", "inconsistency rate, %")
	met, _ := cutoffs.Values("", "criteria_met").(table.Bools)
	flagged := 0
	for i, sample := range cutoffs.Texts("sample") {
		var x, y []float64
		for _, bin := range slices.Sorted(maps.Keys(binned[sample])) {
			x, y = append(x, (float64(bin)+0.5)*binWidth), append(y, stats.Median(binned[sample][bin]))
		}
		name, c := "", figure.Grey
		if !met[i] {
			if c, flagged = []color.RGBA{figure.Purple, figure.Green, figure.Orange, figure.Sky}[flagged%4], flagged+1; flagged <= 8 {
				name = figure.Plain(sample) + " misses\nthe criteria"
			}
		}
		p.Line(name, x, y, c, nil)
	}
	p.Marks("chosen", chosenCR, chosenIR, figure.Black, draw.CircleGlyph{})
	targetCR, _ := s.Params["consistency_rate"].(float64)
	targetIR, _ := s.Params["inconsistency_rate"].(float64)
	p.Vertical("targets", 100*targetCR, figure.Black)
	p.Horizontal("", 100*targetIR, figure.Black)
	return []figure.Panel{p}
}

const digestionRatio = "log2 undigested / digested"

func drawRatioBoxes(s *analysis.Source, _ string) []figure.Panel {
	e := s.Study().Data
	if s.Failed() {
		return nil
	}
	p := figure.NewPanel("Log ratios, not normalised", "", digestionRatio)
	names := s.ArrayNames()
	x := 0.0
	for _, sample := range s.Samples {
		for _, array := range sample.Arrays {
			ratios := stats.AppendPresent(nil, s.Study().Spots(experiment.ArrayID{Sample: sample.Name, Array: array}).Ratios(e.Kind, experiment.Good))
			q := figure.Mapped([]float64{0.05, 0.25, 0.5, 0.75, 0.95}, func(level float64) float64 { return stats.Quantile(ratios, level) })
			p.Line("", []float64{x, x}, []float64{q[0], q[4]}, figure.Grey, nil)
			p.Rectangle(x-0.35, x+0.35, q[1], q[3], s.Classes().Color(sample.Class))
			p.Line("", []float64{x - 0.35, x + 0.35}, []float64{q[2], q[2]}, figure.Black, nil)
			x++
		}
	}
	p.Names(&p.X, names)
	s.Classes().Legend(p)
	return []figure.Panel{p}
}

func drawRatioHistogram(s *analysis.Source, array string) []figure.Panel {
	ids := s.ArrayIDs()
	names := s.ArrayNames()
	i, e := s.Choose(analysis.OfArray, array, names), s.Study().Data
	if s.Failed() {
		return nil
	}
	p := figure.NewPanel("Array "+figure.Plain(names[i]), digestionRatio+" (higher is more methylated)", "good spots")
	p.Histogram(s.Study().Spots(ids[i]).Ratios(e.Kind, experiment.Good), false)
	return []figure.Panel{p}
}
