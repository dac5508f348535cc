package probewise

import (
	"cmp"
	"fmt"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/table"
)

// heatmapLoci is as many as can be named legibly.
const heatmapLoci = 36

// Measure is what a method compares between the classes.
type Measure struct {
	Label string

	// IsScore says that it runs from −1 (unmethylated) to 1 (methylated).
	IsScore bool

	// Read returns a column per sample, and the probes' names.
	Read func(s *analysis.Source) (columns [][]float64, probes []string)
}

// LogRatios is the measure of most methods.
var LogRatios = Measure{
	Label: "log2 ratio",
	Read: func(s *analysis.Source) ([][]float64, []string) {
		return s.Ratios(), s.Study().Data.Probes.Names
	},
}

// Figures shows a method's table loci: the best of them together, and any one alone.
func (m Measure) Figures() []analysis.Figure {
	return []analysis.Figure{{
		Name: "heatmap", Title: "The best loci", Draw: m.drawHeatmap, Applies: hasLoci,
		Caption: "Vermilion is more methylated, and blue less. Samples and loci are clustered by average linkage; " +
			"the top bar shows each sample's class. These loci were chosen for separating the classes, so that they do is no further evidence.",
	}, {
		Name: "locus", Title: "One locus", Subject: analysis.OfProbe, Draw: m.drawLocus, Applies: hasLoci,
		Caption: "One probe in every sample. A sample without a point has no usable spots there.",
	}}
}

func hasLoci(job *analysis.Finished) bool {
	return job.Number("loci") != 0 && job.Summary["compared"] != false
}

func (m Measure) drawLocus(s *analysis.Source, probe string) []figure.Panel {
	if probe == "" {
		probe = cmp.Or(s.Read(analysis.LociTable).Texts(experiment.ColumnProbe)...)
		s.Need(probe != "", "the job has no loci")
	}
	columns, probes := m.Read(s)
	row := s.Choose(analysis.OfProbe, probe, probes)
	if s.Failed() {
		return nil
	}
	p := figure.NewPanel("Probe "+figure.Plain(probe), "", m.Label+" (higher is more methylated)")
	s.Classes().BySample(p, func(sample int) []float64 { return columns[sample][row : row+1] })
	if m.IsScore {
		p.Y.Min = -1
		p.Y.Max = 1
	}
	return []figure.Panel{p}
}

func (m Measure) drawHeatmap(s *analysis.Source, _ string) []figure.Panel {
	loci := s.Read(analysis.LociTable).Texts(experiment.ColumnProbe)
	s.Need(len(loci) > 0, "the job has no loci")
	if s.Failed() {
		return nil
	}
	title := fmt.Sprintf("All loci (%d)", len(loci))
	if len(loci) > heatmapLoci {
		title = fmt.Sprintf("The best %d of %d loci", heatmapLoci, len(loci))
		loci = loci[:heatmapLoci]
	}
	columns, probes := m.Read(s)
	if s.Failed() {
		return nil
	}
	heatmap := figure.Heatmap{Title: title, Rows: loci, Classes: s.Classes(), OfScores: m.IsScore}
	rows := analysis.RowsOf(loci, probes)
	for _, column := range columns {
		heatmap.Columns = append(heatmap.Columns, table.Pick(column, rows))
	}
	return []figure.Panel{heatmap.Panel()}
}
