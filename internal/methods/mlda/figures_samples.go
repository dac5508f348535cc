package mlda

import (
	"image/color"
	"maps"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// missingCriteria names the samples whose arrays agree less than the job asked.
func missingCriteria(cutoffs analysis.Rows) []string {
	rows := analysis.Where(cutoffs.Bools("criteria_met"), func(met bool) bool { return !met })
	return table.Pick(cutoffs.Texts("sample"), rows)
}

// compress is linear near zero and logarithmic far from it, where likelihood ratios reach thousands.
func compress(ratio float64) float64 {
	return math.Asinh(ratio / 5)
}

func drawLikelihoodRatios(s *analysis.Source, name string) []figure.Panel {
	cutoffs := s.Read(analysis.CutoffsTable)
	i := s.ChooseSample(name, missingCriteria(cutoffs)...)
	sample := s.Samples[i]
	first := experiment.ArrayID{Sample: sample.Name, Array: sample.Arrays[0]}.String()
	second := experiment.ArrayID{Sample: sample.Name, Array: sample.Arrays[1]}.String()
	ratios := s.Select(likelihoodRatiosTable, arraysGroup+"."+first, arraysGroup+"."+second)
	loci := s.Select(analysis.LociTable, experiment.ColumnProbe, "direction")
	rows := analysis.RowsOf(loci.Texts(experiment.ColumnProbe), s.ProbeNames())
	if s.Failed() {
		return nil
	}
	x := figure.Mapped(table.Floats(ratios.Values(arraysGroup, first)), compress)
	y := figure.Mapped(table.Floats(ratios.Values(arraysGroup, second)), compress)

	const label = "log likelihood ratio on array "
	arrays := figure.PlainNames(sample.Arrays)
	p := figure.NewPanel("Sample "+figure.Plain(sample.Name), label+arrays[0], label+arrays[1])
	p.Cloud(x, y)
	p.X.Tick.Marker = figure.TicksAt(compress, -1000, -300, -100, -30, -10, 0, 10, 30, 100, 300, 1000)
	p.Y.Tick.Marker = p.X.Tick.Marker
	high := compress(cutoffs.Numbers("methylated")[i])
	low := compress(cutoffs.Numbers("unmethylated")[i])
	p.Horizontal("methylated cut-off", high, figure.Vermilion)
	p.Vertical("", high, figure.Vermilion)
	p.Horizontal("unmethylated cut-off", low, figure.Blue)
	p.Vertical("", low, figure.Blue)
	if len(rows) > 0 {
		s.Classes().Directed(p, loci.Texts("direction"), table.Pick(x, rows), table.Pick(y, rows))
	}
	return []figure.Panel{p}
}

// percentRate returns a rate, "cr" or "ir", as the mean of the two states' in per cent.
func percentRate(r analysis.Rows, rate string) []float64 {
	unmethylated := r.Numbers(rate + "_unmethylated")
	percents := make([]float64, r.Len())
	for i, methylated := range r.Numbers(rate + "_methylated") {
		percents[i] = 100 * (methylated + unmethylated[i]) / 2
	}
	return percents
}

// rateCurve has one sample's inconsistency rates, by the bin of their consistency rate.
type rateCurve map[int][]float64

const rateBinWidth = 5 // percentage points of consistency

func rateCurves(rates analysis.Rows) map[string]rateCurve {
	consistency := percentRate(rates, "cr")
	inconsistency := percentRate(rates, "ir")
	curves := map[string]rateCurve{}
	for row, sample := range rates.Texts("sample") {
		if curves[sample] == nil {
			curves[sample] = rateCurve{}
		}
		bin := int(consistency[row] / rateBinWidth)
		curves[sample][bin] = append(curves[sample][bin], inconsistency[row])
	}
	return curves
}

// medians returns the middle of each bin, and the median inconsistency there.
func (c rateCurve) medians() (x, y []float64) {
	for _, bin := range slices.Sorted(maps.Keys(c)) {
		x = append(x, (float64(bin)+0.5)*rateBinWidth)
		y = append(y, stats.Median(c[bin]))
	}
	return x, y
}

func drawRates(s *analysis.Source, _ string) []figure.Panel {
	curves := rateCurves(s.Read(ratesTable))
	cutoffs := s.Read(analysis.CutoffsTable)
	if s.Failed() {
		return nil
	}
	p := figure.NewPanel("Rates of the candidate cut-offs", "consistency rate, % (200 is full agreement)", "inconsistency rate, %")
	missing := missingCriteria(cutoffs)
	for _, sample := range cutoffs.Texts("sample") {
		if !slices.Contains(missing, sample) {
			x, y := curves[sample].medians()
			p.Hairline(x, y, figure.Grey)
		}
	}
	p.Marks("chosen", percentRate(cutoffs, "cr"), percentRate(cutoffs, "ir"), figure.Black, figure.Circle)

	consistency, _ := s.Params["consistency_rate"].(float64)
	inconsistency, _ := s.Params["inconsistency_rate"].(float64)
	drawMissingCurves(p, curves, missing)
	p.Vertical("targets", 100*consistency, figure.Black)
	p.Horizontal("", 100*inconsistency, figure.Black)
	return []figure.Panel{p}
}

// drawMissingCurves gives the first few samples that miss the targets a colour each, and the rest one together.
func drawMissingCurves(p figure.Panel, curves map[string]rateCurve, missing []string) {
	colors := []color.RGBA{figure.Purple, figure.Green, figure.Orange, figure.Sky, figure.Blue, figure.Vermilion}
	last := len(colors) - 1
	names := figure.PlainNames(missing)
	if len(missing) > len(colors) {
		clear(names[last:])
		names[last] = "other samples"
	}
	for i, sample := range missing {
		x, y := curves[sample].medians()
		if names[i] != "" {
			names[i] = "missed the targets: " + names[i]
		}
		p.Line(names[i], x, y, colors[min(i, last)], nil)
	}
}
