package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"

	"dmh/internal/experiment"
	"dmh/internal/stats"
	"dmh/internal/table"
)

// Heatmap shows some loci in every sample, with both clustered.
type Heatmap struct {
	Title   string
	Rows    []string    // the names of the loci
	Columns [][]float64 // their values, for each sample
	Classes Classes

	// OfScores says that the values run from −1 to 1. Otherwise they are log2 ratios, and are
	// shown less their row's mean.
	OfScores bool
}

// Panel draws it.
func (h Heatmap) Panel() Panel {
	label := "score"
	byLocus := make([][]float64, len(h.Rows))
	bySample := make([][]float64, len(h.Columns))
	for i := range h.Rows {
		for _, column := range h.Columns {
			byLocus[i] = append(byLocus[i], column[i])
		}
		if !h.OfScores {
			mean := stat.Mean(stats.AppendPresent(nil, byLocus[i]), nil)
			floats.AddConst(-mean, byLocus[i])
			label = "log2 ratio, from\nthe probe's mean"
		}
		for k, v := range byLocus[i] {
			bySample[k] = append(bySample[k], v)
		}
	}
	samples, merges := cluster(bySample)
	order, _ := cluster(byLocus)

	p, top := NewPanel(h.Title, "", ""), float64(len(h.Rows))
	unit := max(top/30, 0.12) // keeps the class bar and the tree of one size, however many loci there are
	for x, sample := range samples {
		for y, locus := range order {
			p.Rectangle(float64(x)-0.5, float64(x)+0.5, float64(y)-0.5, float64(y)+0.5, heat(bySample[sample][locus]))
		}
		p.Rectangle(float64(x)-0.5, float64(x)+0.5, top-0.5+0.4*unit, top-0.5+1.5*unit, h.Classes.Color(h.Classes.Samples[sample].Class))
	}
	p.tree(samples, merges, top-0.5+1.8*unit, 4*unit)
	p.Names(&p.X, table.Pick(experiment.Names(h.Classes.Samples), samples))
	p.Names(&p.Y, table.Pick(h.Rows, order))
	h.Classes.Legend(p)
	p.Legend.Add("")
	p.Legend.Add(label)
	steps := []string{"1 or more", "0.5", "0", "−0.5", "−1 or less"}
	if h.OfScores {
		steps[0], steps[4] = "1: methylated", "−1: unmethylated"
	}
	for i, step := range steps {
		p.Label(step, &plotter.Polygon{Color: heat(1 - float64(i)/2)})
	}
	p.Label("missing", &plotter.Polygon{Color: heat(math.NaN())})
	return p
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

// heat runs from blue at −1 through near white to vermilion at 1.
func heat(v float64) color.Color {
	if math.IsNaN(v) {
		return Grey
	}
	end, weight := Vermilion, min(math.Abs(v), 1)
	if v < 0 {
		end = Blue
	}
	mix := func(channel uint8) uint8 { return uint8(245 + weight*(float64(channel)-245)) }
	return color.RGBA{R: mix(end.R), G: mix(end.G), B: mix(end.B), A: 255}
}

// tree draws a dendrogram of some height above leaves that stand in an order.
func (p Panel) tree(order []int, merges []stats.Merge, base, height float64) {
	tops := map[int]plotter.XY{} // by each cluster's first leaf
	for x, leaf := range order {
		tops[leaf] = plotter.XY{X: float64(x), Y: base}
	}
	for _, merge := range merges {
		left, right := tops[merge.Left[0]], tops[merge.Right[0]]
		y := base + height*merge.Height/max(merges[len(merges)-1].Height, 1e-9)
		p.Line("", []float64{left.X, left.X, right.X, right.X}, []float64{left.Y, y, y, right.Y}, Black, nil)
		tops[merge.Left[0]] = plotter.XY{X: (left.X + right.X) / 2, Y: y}
	}
}
