package quantile

import (
	"fmt"
	"math"
	"slices"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/table"
)

func drawHeatmap(s *analysis.Source, _ string) []figure.Panel {
	s.Need(hasSampleMeans(s.Finished), "no island differs, or the job has not stored each sample's means")
	best := s.Top(differentialTable, figure.HeatmapRows, s.SignificantFilter())
	if s.Failed() {
		return nil
	}
	heatmap := figure.Heatmap{Title: best.HeatmapTitle("islands that differ"), Rows: best.NamesWithGenes(experiment.ColumnIsland)}
	classes := s.Classes()
	var shown []int // A sample that took no part in the test may have no column.
	for i, sample := range s.Samples {
		values := best.Values(analysis.SamplesGroup, sample.Name)
		if values != nil {
			shown = append(shown, i)
			heatmap.Columns = append(heatmap.Columns, table.Floats(values))
		}
	}
	heatmap.Classes = classes.Pick(shown)
	return []figure.Panel{heatmap.Panel()}
}

// Irrational strides never repeat, and these two fill a square evenly.
const (
	strideX = 0.7548776662
	strideY = 0.5698402910
)

// jitter moves whole numbers by up to 0.4, by a fixed sequence that steps by stride.
func jitter(values []float64, stride float64) []float64 {
	moved := make([]float64, len(values))
	for i, v := range values {
		_, fraction := math.Modf(float64(i) * stride)
		moved[i] = v + 0.8*(fraction-0.5)
	}
	return moved
}

func drawSize(s *analysis.Source, _ string) []figure.Panel {
	s.Need(hasFits(s.Finished), "no island was fitted")
	scores := s.Select(analysis.ScoresTable, experiment.ColumnIsland, "probes", "score", "z")
	loci := s.Select(analysis.LociTable, experiment.ColumnIsland)
	if s.Failed() {
		return nil
	}
	x := figure.Mapped(jitter(scores.Numbers("probes"), strideX), math.Log)
	called := analysis.RowsOf(loci.Texts(experiment.ColumnIsland), scores.Texts(experiment.ColumnIsland))
	calledColor := figure.Vermilion
	if s.Summary["direction"] == analysis.Hypo {
		calledColor = figure.Blue
	}
	panelOf := func(title, label string, y []float64) figure.Panel {
		others := slices.Clone(y)
		for _, row := range called {
			others[row] = math.NaN()
		}
		p := figure.NewPanel(title, "probes in the island (log scale)", label)
		p.Cloud(x, others)
		p.Marks(fmt.Sprintf("called (%d)", len(called)), table.Pick(x, called), table.Pick(y, called), calledColor, figure.Circle)
		p.X.Tick.Marker = figure.TicksAt(math.Log, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
		return p
	}

	score := panelOf("The published score", "samples with a significant effect", jitter(scores.Numbers("score"), strideY))
	score.Y.Tick.Marker = figure.RoundTicks{Whole: true}
	if s.Summary["calibrated"] != true {
		return []figure.Panel{score}
	}
	return figure.ShareLegend(score, panelOf("Calibrated for size", "z", scores.Numbers("z")))
}

func drawCopyNumber(s *analysis.Source, _ string) []figure.Panel {
	// mostPlaces is several for each cell of a strip.
	const mostPlaces = 8000
	s.Need(correctedCopyNumber(s.Finished), "the job did not correct for copy number")
	islands := s.Select(analysis.ScoresTable, experiment.ColumnChrom, experiment.ColumnStart)
	segments := s.Read(copyNumberTable)
	if s.Failed() {
		return nil
	}
	var rows []int
	for row := 0; row < islands.Len(); row += islands.Len()/mostPlaces + 1 {
		rows = append(rows, row)
	}
	chroms := table.Pick(islands.Texts(experiment.ColumnChrom), rows)
	starts := table.Pick(islands.Numbers(experiment.ColumnStart), rows)
	strips := figure.Strips{
		Title:   "Shifts taken for copy number",
		Label:   "log2 ratio subtracted",
		Genome:  figure.NewGenome(chroms, starts),
		Columns: shiftsAt(segments, experiment.Names(s.Samples), chroms, starts),
		Classes: s.Classes(),
	}
	return []figure.Panel{strips.Panel()}
}

// shiftsAt returns a column per sample, with the shift of the segment that each place lies in, or 0.
func shiftsAt(segments analysis.Rows, samples, chroms []string, starts []float64) [][]float64 {
	placesOn := map[string][]int{}
	for place, chrom := range chroms {
		placesOn[chrom] = append(placesOn[chrom], place)
	}
	columns := make([][]float64, len(samples))
	for i := range columns {
		columns[i] = make([]float64, len(chroms))
	}
	for row, sample := range segments.Texts("sample") {
		column := columns[slices.Index(samples, sample)]
		from := segments.Numbers(experiment.ColumnStart)[row]
		to := segments.Numbers(experiment.ColumnEnd)[row]
		shift := segments.Numbers("shift")[row]
		for _, place := range placesOn[segments.Text(experiment.ColumnChrom, row)] {
			if from <= starts[place] && starts[place] <= to {
				column[place] = shift
			}
		}
	}
	return columns
}
