package mlda

import (
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/stats"
	"dmh/internal/table"
)

const digestionRatio = "log2 undigested / digested"

// chooseArray returns an array and its spots, which are empty if the source has failed.
func chooseArray(s *analysis.Source, name string) (experiment.ArrayID, experiment.Spots) {
	id, sample := s.ChooseArray(name, missingCriteria(s.Read(analysis.CutoffsTable))...)
	study := s.Sample(sample)
	if s.Failed() {
		return id, experiment.Spots{}
	}
	return id, study.Spots(id)
}

func drawIntensities(s *analysis.Source, array string) []figure.Panel {
	id, spots := chooseArray(s, array)
	models := s.Read(modelsTable)
	controls := s.Select(controlsTable, experiment.ColumnProbe, "used")
	used := analysis.Where(controls.Bools("used"), func(used bool) bool { return used })
	rows := analysis.RowsOf(table.Pick(controls.Texts(experiment.ColumnProbe), used), s.ProbeNames())
	if s.Failed() {
		return nil
	}
	digested := spots.Channels[0]
	undigested := slices.Clone(spots.Channels[1])
	for row, quality := range spots.Quality {
		if quality == experiment.Missing {
			undigested[row] = math.NaN()
		}
	}
	p := figure.NewPanel("Array "+figure.Plain(id.String()), "log2 undigested intensity", "log2 digested intensity")
	p.Cloud(undigested, digested)
	p.Marks("controls", table.Pick(undigested, rows), table.Pick(digested, rows), figure.Sky, figure.Circle)

	model := slices.Index(s.ArrayIDs(), id)
	offset := models.Numbers("intermediate_offset")[model]
	p.Curve("unmethylated", fittedLine(models, model, "u_"), figure.Blue, nil)
	p.Curve("intermediate", func(x float64) float64 { return x + offset }, figure.Green, figure.Dashed)
	p.Curve("methylated", fittedLine(models, model, "m_"), figure.Vermilion, nil)
	return []figure.Panel{p}
}

// fittedLine returns a line of the table models, whose intercepts are on centred axes.
func fittedLine(models analysis.Rows, row int, prefix string) func(float64) float64 {
	slope := models.Numbers(prefix + "slope")[row]
	intercept := models.Numbers(prefix + "intercept")[row] + (1+slope)*models.Numbers("centring")[row]
	return func(x float64) float64 { return intercept + slope*x }
}

// box is the quantiles of an array's ratios that a box plot shows.
type box struct {
	p05, p25, median, p75, p95 float64
}

func newBox(spots experiment.Spots) box {
	ratios := stats.AppendPresent(nil, spots.Ratios(experiment.Digestion, experiment.Good))
	return box{
		median: stats.Quantile(ratios, 0.5),
		p25:    stats.Quantile(ratios, 0.25),
		p75:    stats.Quantile(ratios, 0.75),
		p05:    stats.Quantile(ratios, 0.05),
		p95:    stats.Quantile(ratios, 0.95),
	}
}

func drawRatioBoxes(s *analysis.Source, _ string) []figure.Panel {
	const halfWidth = 0.35
	boxes := make([][]box, len(s.Samples))
	s.EachSample(func(sample int, study *analysis.Study) error {
		for _, id := range study.ArrayIDs() {
			boxes[sample] = append(boxes[sample], newBox(study.Spots(id)))
		}
		return nil
	})
	if s.Failed() {
		return nil
	}
	p := figure.NewPanel("Log ratios, not normalised", "", digestionRatio)
	classes := s.Classes()
	x := 0.0
	for sample, own := range classes.Colors() {
		for _, b := range boxes[sample] {
			p.Line("", []float64{x, x}, []float64{b.p05, b.p95}, figure.Grey, nil)
			p.Rectangle(x-halfWidth, x+halfWidth, b.p25, b.p75, own)
			p.Line("", []float64{x - halfWidth, x + halfWidth}, []float64{b.median, b.median}, figure.Black, nil)
			x++
		}
	}
	p.Names(&p.X, s.ArrayNames())
	classes.Legend(p)
	return []figure.Panel{p}
}

func drawRatioHistogram(s *analysis.Source, array string) []figure.Panel {
	id, spots := chooseArray(s, array)
	s.Need(slices.Contains(spots.Quality, experiment.Good), "the array has no good spot")
	if s.Failed() {
		return nil
	}
	p := figure.NewPanel("Array "+figure.Plain(id.String()), digestionRatio+" (higher is more methylated)", "good spots")
	p.Histogram(spots.Ratios(experiment.Digestion, experiment.Good), false)
	return []figure.Panel{p}
}
