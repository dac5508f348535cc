package figure

import (
	"image/color"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

func mldaFigures() []Figure {
	mlda := []string{"mlda"}
	return []Figure{{
		Name: "scores", Title: "The classes' scores", methods: mlda, draw: drawScores,
		Caption: "Each probe's mean score in the two classes, from −1 (unmethylated) to 1 (methylated). Scores take few values, so many probes share a place, and darker places hold more. Loci lie far from the line.",
	}, {
		Name: "residuals", Title: "Residuals and thresholds", methods: mlda, draw: drawResiduals,
		Caption: "How far the probes lie from that line, against the normal curve fitted to those that do not differ. Probes beyond a threshold are loci. The counts are on a log scale, so that single probes show.",
	}, {
		Name: "intensities", Title: "The fitted lines", Subject: "array", methods: mlda, draw: drawIntensities,
		Caption: "Digestion darkens methylated probes, so they fall below the line through the unmethylated controls. The intermediate line only picks the spots that the methylated line is fitted to.",
	}, {
		Name: "likelihood-ratios", Title: "Agreement of a sample's arrays", Subject: "sample", methods: mlda, draw: drawLikelihoodRatios,
		Caption: "Probes beyond both upper cut-offs score 1, and beyond both lower ones −1. Those in the other two corners are inconsistent. The axes are compressed away from zero.",
	}, {
		Name: "rates", Title: "Consistency against inconsistency", methods: mlda, draw: drawRates,
		Caption: "Each line runs through a sample's candidate cut-offs, with both states' rates averaged, and the mark is the pair chosen. A sample whose line stays well above the cross of the targets has arrays that disagree.",
	}, {
		Name: "ratio-boxes", Title: "Log ratios of every array", methods: mlda, draw: drawRatioBoxes,
		Caption: "Median, quartiles, and 5th and 95th percentiles of the good spots. MLDA fits each array by itself, so the boxes need not line up.",
	}, {
		Name: "ratio-histogram", Title: "Log ratios of one array", Subject: "array", methods: mlda, draw: drawRatioHistogram,
		Caption: "Methylation only raises the ratio, so a good array is skewed to the right, unlike an expression array.",
	}}
}

const noComparison = "no classes were compared"

func drawScores(s *Source, _ string) []*plot.Plot {
	all, loci := s.read("residuals"), s.read("loci")
	if !s.need(all.Len() > 0, noComparison) {
		return nil
	}
	p := newPanel("Methylation scores", "mean score in "+plain(s.class("baseline")), "mean score in "+plain(s.class("case")))
	p.cloud(all.numbers("baseline_score"), all.numbers("case_score"))
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -1.05, 1.05, -1.05, 1.05
	p.curve("no difference\n(fitted)", func(x float64) float64 { return s.number("line_intercept") + s.number("line_slope")*x }, black, dashed)
	s.directed(p, loci.texts("direction"), loci.numbers("baseline_score"), loci.numbers("case_score"))
	return plots(p)
}

func drawResiduals(s *Source, _ string) []*plot.Plot {
	residuals := s.read("residuals").numbers("standardized_residual")
	if !s.need(len(residuals) > 0, noComparison) {
		return nil
	}
	p := newPanel("Standardised residuals", "residual (positive: more methylated in "+plain(s.class("case"))+")", "probes (log scale)")
	perDensity := p.histogram(residuals, true) * float64(len(residuals))
	null := distuv.Normal{Mu: s.number("null_mean"), Sigma: s.number("null_sd")}
	p.Y.Max += 0.2
	p.curve("fitted null", func(x float64) float64 { return max(math.Log10(perDensity*null.Prob(x)), -9) }, black, nil)
	p.vertical("upper threshold", s.number("hyper_threshold"), vermilion)
	p.vertical("lower threshold", s.number("hypo_threshold"), blue)
	return plots(p)
}

func drawIntensities(s *Source, array string) []*plot.Plot {
	ids, names := s.arrays()
	i, e, models, controls := s.choose("array", array, names), s.data(), s.read("models"), s.read("controls", "used=true")
	if s.err != nil {
		return nil
	}
	spots := s.Spots(e, ids[i])
	x, y := slices.Clone(spots.Channels[1]), spots.Channels[0]
	for row, quality := range spots.Quality {
		if quality == experiment.Missing {
			x[row] = math.NaN()
		}
	}
	p := newPanel("Array "+plain(names[i]), "log2 undigested intensity", "log2 digested intensity")
	p.cloud(x, y)
	rows := rowsOf(controls.texts("probe"), e.Probes.Names)
	p.marks("controls", table.Pick(x, rows), table.Pick(y, rows), sky, draw.CircleGlyph{})

	// The table's intercepts are on centred axes.
	line := func(prefix string) func(float64) float64 {
		slope := models.numbers(prefix + "slope")[i]
		intercept := models.numbers(prefix + "intercept")[i] + (1+slope)*models.numbers("centring")[i]
		return func(x float64) float64 { return intercept + slope*x }
	}
	p.curve("unmethylated", line("u_"), blue, nil)
	p.curve("intermediate", func(x float64) float64 { return x + models.numbers("intermediate_offset")[i] }, green, dashed)
	p.curve("methylated", line("m_"), vermilion, nil)
	return plots(p)
}

func drawLikelihoodRatios(s *Source, name string) []*plot.Plot {
	i := s.choose("sample", name, experiment.Names(s.Samples))
	ratios, cutoffs, loci := s.read("likelihood_ratios"), s.read("cutoffs"), s.read("loci")
	if s.err != nil {
		return nil
	}
	compress := func(v float64) float64 { return math.Asinh(v / 5) }
	var (
		axes   [2][]float64
		labels [2]string
	)
	for k, array := range s.Samples[i].Arrays {
		id := experiment.ArrayID{Sample: s.Samples[i].Name, Array: array}.String()
		axes[k], labels[k] = mapped(table.Floats(ratios.values("arrays", id)), compress), "likelihood ratio on "+plain(id)
	}
	p := newPanel("Sample "+plain(s.Samples[i].Name), labels[0], labels[1])
	p.cloud(axes[0], axes[1])
	p.X.Tick.Marker = ticksAt(compress, -1000, -300, -100, -30, -10, 0, 10, 30, 100, 300, 1000)
	p.Y.Tick.Marker = p.X.Tick.Marker
	high, low := compress(cutoffs.numbers("methylated")[i]), compress(cutoffs.numbers("unmethylated")[i])
	p.horizontal("methylated cut-off", high, vermilion)
	p.vertical("", high, vermilion)
	p.horizontal("unmethylated cut-off", low, blue)
	p.vertical("", low, blue)
	if rows := rowsOf(loci.texts("probe"), ratios.texts("probe")); len(rows) > 0 {
		s.directed(p, loci.texts("direction"), table.Pick(axes[0], rows), table.Pick(axes[1], rows))
	}
	return plots(p)
}

// percentRates returns CR and IR, each as the mean of the two states'.
func percentRates(r result) (consistency, inconsistency []float64) {
	for i := range r.Len() {
		consistency = append(consistency, 50*(r.numbers("cr_methylated")[i]+r.numbers("cr_unmethylated")[i]))
		inconsistency = append(inconsistency, 50*(r.numbers("ir_methylated")[i]+r.numbers("ir_unmethylated")[i]))
	}
	return consistency, inconsistency
}

func drawRates(s *Source, _ string) []*plot.Plot {
	const binWidth = 5 // percentage points of CR
	rates, cutoffs := s.read("rates"), s.read("cutoffs")
	if s.err != nil {
		return nil
	}
	cr, ir := percentRates(rates)
	chosenCR, chosenIR := percentRates(cutoffs)
	binned := map[string]map[int][]float64{}
	for row, sample := range rates.texts("sample") {
		if binned[sample] == nil {
			binned[sample] = map[int][]float64{}
		}
		bin := int(cr[row] / binWidth)
		binned[sample][bin] = append(binned[sample][bin], ir[row])
	}

	p := newPanel("Rates of the candidate cut-offs", "consistency rate, % (200 is full agreement)", "inconsistency rate, %")
	met, _ := cutoffs.values("", "criteria_met").(table.Bools)
	flagged := 0
	for i, sample := range cutoffs.texts("sample") {
		var x, y []float64
		for _, bin := range slices.Sorted(maps.Keys(binned[sample])) {
			x, y = append(x, (float64(bin)+0.5)*binWidth), append(y, stats.Median(binned[sample][bin]))
		}
		name, c := "", grey
		if !met[i] {
			if c, flagged = []color.RGBA{purple, green, orange, sky}[flagged%4], flagged+1; flagged <= 8 {
				name = plain(sample) + " misses\nthe criteria"
			}
		}
		p.line(name, x, y, c, nil)
	}
	p.marks("chosen", chosenCR, chosenIR, black, draw.CircleGlyph{})
	targetCR, _ := s.Params["consistency_rate"].(float64)
	targetIR, _ := s.Params["inconsistency_rate"].(float64)
	p.vertical("targets", 100*targetCR, black)
	p.horizontal("", 100*targetIR, black)
	return plots(p)
}

const digestionRatio = "log2 undigested / digested"

func drawRatioBoxes(s *Source, _ string) []*plot.Plot {
	e := s.data()
	if s.err != nil {
		return nil
	}
	p := newPanel("Log ratios, not normalised", "", digestionRatio)
	_, names := s.arrays()
	x := 0.0
	for _, sample := range s.Samples {
		for _, array := range sample.Arrays {
			ratios := stats.AppendPresent(nil, s.Spots(e, experiment.ArrayID{Sample: sample.Name, Array: array}).Ratios(e.Kind, experiment.Good))
			q := mapped([]float64{0.05, 0.25, 0.5, 0.75, 0.95}, func(level float64) float64 { return stats.Quantile(ratios, level) })
			p.line("", []float64{x, x}, []float64{q[0], q[4]}, grey, nil)
			p.rectangle(x-0.35, x+0.35, q[1], q[3], s.classColor(sample.Class))
			p.line("", []float64{x - 0.35, x + 0.35}, []float64{q[2], q[2]}, black, nil)
			x++
		}
	}
	p.names(&p.X, names)
	s.classLegend(p)
	return plots(p)
}

func drawRatioHistogram(s *Source, array string) []*plot.Plot {
	ids, names := s.arrays()
	i, e := s.choose("array", array, names), s.data()
	if s.err != nil {
		return nil
	}
	p := newPanel("Array "+plain(names[i]), digestionRatio+" (higher is more methylated)", "good spots")
	p.histogram(s.Spots(e, ids[i]).Ratios(e.Kind, experiment.Good), false)
	return plots(p)
}
