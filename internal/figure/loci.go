package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// heatmapLoci is as many as can be named legibly.
const heatmapLoci = 36

func lociFigures() []Figure {
	methods := []string{"mlda", "sam", "pam", "ratio", "compare"}
	return []Figure{{
		Name: "heatmap", Title: "The best loci", methods: methods, draw: drawHeatmap,
		Caption: "Vermilion is more methylated, and blue less. Samples and loci are clustered by average linkage; the top bar shows each sample's class. These loci were chosen for separating the classes, so that they do is no further evidence.",
	}, {
		Name: "locus", Title: "One locus", Subject: "probe", methods: methods, draw: drawLocus,
		Caption: "One probe in every sample. A sample without a point has no usable spots there.",
	}}
}

// values returns a column per sample of what the method compares, and the probes' names.
func (s *Source) values() (columns [][]float64, probes []string, label string) {
	if s.Method != "mlda" {
		return s.ratios(), s.data().Probes.Names, "log2 ratio"
	}
	scores := s.read("scores")
	for _, sample := range s.Samples {
		columns = append(columns, table.Floats(scores.values("samples", sample.Name)))
	}
	return columns, scores.texts("probe"), "score"
}

// bySample draws each sample's values above its name, with the classes side by side,
// and returns the names in that order.
func (s *Source) bySample(p panel, values func(sample int) []float64) (names []string) {
	classes := append([]string{s.class("baseline")}, experiment.Classes(s.Samples)...)
	for i, class := range append(classes, "") {
		if slices.Index(classes, class) >= 0 && slices.Index(classes, class) < i {
			continue
		}
		var x, y []float64
		for k, sample := range s.Samples {
			if sample.Class == class {
				y = append(y, values(k)...)
				x, names = append(x, slices.Repeat([]float64{float64(len(names))}, len(y)-len(x))...), append(names, sample.Name)
			}
		}
		p.marks("", x, y, s.classColor(class), draw.CircleGlyph{})
	}
	p.names(&p.X, names)
	p.horizontal("", 0, grey)
	s.classLegend(p)
	return names
}

func drawLocus(s *Source, probe string) []*plot.Plot {
	if probe == "" {
		probe = cmp.Or(s.read("loci").texts("probe")...)
		s.need(probe != "", "the job has no loci")
	}
	columns, probes, label := s.values()
	row := s.choose("probe", probe, probes)
	if s.err != nil {
		return nil
	}
	p := newPanel("Probe "+plain(probe), "", label+" (higher is more methylated)")
	s.bySample(p, func(sample int) []float64 { return columns[sample][row : row+1] })
	if s.Method == "mlda" {
		p.Y.Min, p.Y.Max = -1, 1
	}
	return plots(p)
}

// cluster returns the order of the leaves, and the merges above them.
func cluster(columns [][]float64) ([]int, []stats.Merge) {
	rows := make([]int, len(columns[0]))
	for i := range rows {
		rows[i] = i
	}
	merges := stats.AverageLinkage(stats.Distances(columns, rows))
	if len(merges) == 0 {
		return []int{0}, nil
	}
	root := merges[len(merges)-1]
	return slices.Concat(root.Left, root.Right), merges
}

func drawHeatmap(s *Source, _ string) []*plot.Plot {
	loci := s.read("loci").texts("probe")
	if !s.need(len(loci) > 0, "the job has no loci") {
		return nil
	}
	title := fmt.Sprintf("The best %d of %d loci", min(len(loci), heatmapLoci), len(loci))
	if len(loci) <= heatmapLoci {
		title = fmt.Sprintf("All loci (%d)", len(loci))
	}
	loci = loci[:min(len(loci), heatmapLoci)]
	columns, probes, label := s.values()
	if s.err != nil {
		return nil
	}
	byLocus, bySample := make([][]float64, len(loci)), make([][]float64, len(columns))
	for i, row := range rowsOf(loci, probes) {
		for _, column := range columns {
			byLocus[i] = append(byLocus[i], column[row])
		}
		if s.Method != "mlda" {
			mean := stat.Mean(stats.AppendPresent(nil, byLocus[i]), nil)
			byLocus[i], label = mapped(byLocus[i], func(v float64) float64 { return v - mean }), "log2 ratio, from\nthe probe's mean"
		}
		for k, v := range byLocus[i] {
			bySample[k] = append(bySample[k], v)
		}
	}
	samples, merges := cluster(bySample)
	order, _ := cluster(byLocus)

	p, top := newPanel(title, "", ""), float64(len(loci))
	unit := max(top/30, 0.12) // keeps the class bar and the tree of one size, however many loci there are
	for x, sample := range samples {
		for y, locus := range order {
			p.rectangle(float64(x)-0.5, float64(x)+0.5, float64(y)-0.5, float64(y)+0.5, heat(bySample[sample][locus]))
		}
		p.rectangle(float64(x)-0.5, float64(x)+0.5, top-0.5+0.4*unit, top-0.5+1.5*unit, s.classColor(s.Samples[sample].Class))
	}
	p.tree(samples, merges, top-0.5+1.8*unit, 4*unit)
	p.names(&p.X, table.Pick(experiment.Names(s.Samples), samples))
	p.names(&p.Y, table.Pick(loci, order))
	s.classLegend(p)
	p.Legend.Add("")
	p.Legend.Add(label)
	steps := []string{"1 or more", "0.5", "0", "−0.5", "−1 or less"}
	if s.Method == "mlda" {
		steps[0], steps[4] = "1: methylated", "−1: unmethylated"
	}
	for i, step := range steps {
		p.label(step, &plotter.Polygon{Color: heat(1 - float64(i)/2)})
	}
	p.label("missing", &plotter.Polygon{Color: heat(math.NaN())})
	return plots(p)
}

// heat runs from blue at −1 through near white to vermilion at 1.
func heat(v float64) color.Color {
	if math.IsNaN(v) {
		return grey
	}
	end, weight := vermilion, min(math.Abs(v), 1)
	if v < 0 {
		end = blue
	}
	mix := func(channel uint8) uint8 { return uint8(245 + weight*(float64(channel)-245)) }
	return color.RGBA{R: mix(end.R), G: mix(end.G), B: mix(end.B), A: 255}
}

// tree draws a dendrogram of some height above leaves that stand in an order.
func (p panel) tree(order []int, merges []stats.Merge, base, height float64) {
	tops := map[int]plotter.XY{} // by each cluster's first leaf
	for x, leaf := range order {
		tops[leaf] = plotter.XY{X: float64(x), Y: base}
	}
	for _, merge := range merges {
		left, right := tops[merge.Left[0]], tops[merge.Right[0]]
		y := base + height*merge.Height/max(merges[len(merges)-1].Height, 1e-9)
		p.line("", []float64{left.X, left.X, right.X, right.X}, []float64{left.Y, y, y, right.Y}, black, nil)
		tops[merge.Left[0]] = plotter.XY{X: (left.X + right.X) / 2, Y: y}
	}
}
