package probewise

import (
	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
)

// Measure is what a method compares between the classes.
type Measure struct {
	Label string

	// IsScore says that it runs from −1 (unmethylated) to 1 (methylated).
	IsScore bool

	// Read returns a column per sample, with its values at some rows of [analysis.Source.ProbeNames].
	Read func(s *analysis.Source, rows []int) [][]float64
}

// LogRatios is the measure of most methods.
var LogRatios = Measure{Label: "log2 ratio", Read: (*analysis.Source).RatiosAt}

// Figures shows a method's table loci: the best of them together, and any one alone.
func (m Measure) Figures() []analysis.Figure {
	values := "log2 ratios, less each probe's mean,"
	if m.IsScore {
		values = "methylation scores"
	}
	return []analysis.Figure{{
		Name: "heatmap", Title: "Heatmap of the best loci", Draw: m.drawHeatmap, Applies: hasLoci,
		Caption: "The " + values + " of the highest-ranked loci (rows) in each sample (columns). " + analysis.HeatmapCaption,
	}, {
		Name: "locus", Title: "One locus in every sample", Subject: analysis.OfProbe, Draw: m.drawLocus, Applies: hasLoci,
		Caption: "The " + m.Label + " of one probe in each sample, where higher values mean more methylation. " +
			"A sample without a point had no usable spot at this probe.",
	}}
}

// hasLoci is true of a summary that does not count the loci.
func hasLoci(job *analysis.Finished) bool {
	return job.Number("loci") != 0 && job.Summary["compared"] != false
}

// bestLoci returns the start of the table loci, and its probes' rows.
func bestLoci(s *analysis.Source) (analysis.Rows, []int) {
	loci := s.Top(analysis.LociTable, figure.HeatmapRows)
	s.Need(loci.Len() > 0, "the job has no loci")
	return loci, analysis.RowsOf(loci.Texts(experiment.ColumnProbe), s.ProbeNames())
}

func (m Measure) drawLocus(s *analysis.Source, probe string) []figure.Panel {
	// The first of the rows is drawn. Asking for all the heatmap's lets a report read them once.
	var rows []int
	if probe == "" {
		_, rows = bestLoci(s)
	} else {
		rows = []int{s.Choose(analysis.OfProbe, probe, s.ProbeNames())}
	}
	columns := m.Read(s, rows)
	about := s.Annotation(rows[:min(len(rows), 1)])
	if s.Failed() {
		return nil
	}

	title := figure.LocusTitle("Probe", about.Text(experiment.ColumnProbe, 0), about.Text(experiment.ColumnGene, 0))
	p := figure.NewPanel(title, "", m.Label)
	s.Classes().BySample(p, func(sample int) []float64 { return columns[sample][:1] })
	if m.IsScore {
		p.Y.Min = -1
		p.Y.Max = 1
	}
	return []figure.Panel{p}
}

func (m Measure) drawHeatmap(s *analysis.Source, _ string) []figure.Panel {
	loci, rows := bestLoci(s)
	columns := m.Read(s, rows)
	if s.Failed() {
		return nil
	}
	heatmap := figure.Heatmap{
		Title:    loci.HeatmapTitle("loci"),
		Rows:     loci.NamesWithGenes(experiment.ColumnProbe),
		Columns:  columns,
		Classes:  s.Classes(),
		OfScores: m.IsScore,
	}
	return []figure.Panel{heatmap.Panel()}
}
