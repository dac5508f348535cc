package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"

	"dmh/internal/stats"
	"dmh/internal/table"
)

// HeatmapRows is as many loci as a heatmap can name on one page.
const HeatmapRows = 40

// Heatmap shows some loci in every sample, under a bar of the samples' colours. Loci are
// clustered, and so are samples unless they have a trend, by which they are then ordered.
// It needs at least one of each.
type Heatmap struct {
	Title   string
	Rows    []string    // the names of the loci, best made by [WithGene]
	Columns [][]float64 // their values, for each sample
	Classes Classes

	// OfScores says that the values run from −1 to 1. Otherwise they are log2 ratios, and are
	// shown less their row's mean.
	OfScores bool
}

// Panel draws it.
func (h Heatmap) Panel() Panel {
	byLocus := transpose(h.Columns)
	limit := 1.0
	if !h.OfScores {
		for _, values := range byLocus {
			floats.AddConst(-stat.Mean(stats.AppendPresent(nil, values), nil), values)
		}
		limit = heatLimit(byLocus)
	}
	loci := cluster(byLocus).leaves
	samples := tree{leaves: h.Classes.Order()}
	if h.Classes.Trend == nil {
		samples = cluster(transpose(byLocus))
	}

	p := NewPanel(h.Title, "", "")
	p.Add(unitGrid(len(samples.leaves), len(loci), func(column, row int) color.RGBA {
		return heat(byLocus[loci[row]][samples.leaves[column]] / limit)
	}))
	p.sampleHeader(h.Classes, samples, len(loci))
	p.Names(&p.Y, table.Pick(h.Rows, loci))
	if h.OfScores {
		p.heatLegend("score", 1, "1: methylated", "−1: unmethylated")
	} else {
		p.ratioLegend("log2 ratio less the row's mean", limit)
	}
	if slices.ContainsFunc(slices.Concat(byLocus...), math.IsNaN) {
		p.Swatch("missing", heat(math.NaN()))
	}
	return p
}

// Correlations shows how alike each two samples are, with the samples clustered.
type Correlations struct {
	Title   string
	Values  [][]float64 // a row and a column for each sample; NaN where unknown
	Classes Classes
}

// Panel draws it. Samples are clustered by average linkage on 1 − r.
func (c Correlations) Panel() Panel {
	distances := make([][]float64, len(c.Values))
	var between []float64 // without the diagonal, whose ones would use up the colours
	for i, row := range c.Values {
		distances[i] = Mapped(row, func(r float64) float64 {
			if math.IsNaN(r) {
				return 2 // as far as any can be
			}
			return 1 - r
		})
		between = append(between, row[:i]...)
	}
	low, high := finiteRange(between)
	if !isFinite(high) {
		high = 1
	}
	const narrowest = 0.04 // Colours should not make much of less.
	low = min(low, high-narrowest)
	samples := link(distances)
	downwards := slices.Clone(samples.leaves)
	slices.Reverse(downwards)

	p := NewPanel(c.Title, "", "")
	p.Add(unitGrid(len(downwards), len(downwards), func(column, row int) color.RGBA {
		if samples.leaves[column] == downwards[row] {
			return white
		}
		return Ramp((c.Values[samples.leaves[column]][downwards[row]] - low) / (high - low))
	}))
	p.sampleHeader(c.Classes, samples, len(downwards))
	p.Names(&p.Y, table.Pick(c.Classes.Samples, downwards))
	p.Heading("correlation")
	for _, share := range []float64{1, 0.75, 0.5, 0.25, 0} {
		p.Swatch(withMinus(fmt.Sprintf("%.2f", low+share*(high-low))), Ramp(share))
	}
	return p
}

// sampleHeader names the samples below some rows of cells, and draws their colours and their tree above.
func (p Panel) sampleHeader(classes Classes, samples tree, rows int) {
	unit := float64(rows) / 30 // keeps the bar and the tree of one size, however many rows there are
	top := float64(rows) - 0.5
	colors := table.Pick(classes.Colors(), samples.leaves)
	bar := unitGrid(len(colors), 1, func(column, _ int) color.RGBA { return colors[column] })
	bar.bottom = top + 0.4*unit
	bar.top = top + 1.5*unit
	p.Add(bar)
	samples.draw(p, top+1.8*unit, 4*unit)
	p.Names(&p.X, table.Pick(classes.Samples, samples.leaves))
	p.X.Width = 0
	p.Y.Width = 0
	classes.Legend(p)
}

// heatLimit returns a round size that few of the values pass, at which colours are to be full.
func heatLimit(columns [][]float64) float64 {
	sizes := Mapped(stats.AppendPresent(nil, slices.Concat(columns...)), math.Abs)
	large := stats.Quantile(sizes, 0.9)
	for _, limit := range []float64{0.5, 1, 2, 3} {
		if large <= limit {
			return limit
		}
	}
	return 4
}

func (p Panel) ratioLegend(heading string, limit float64) {
	p.heatLegend(heading, limit, number(limit, 3)+" or more", number(-limit, 3)+" or less")
}

func (p Panel) heatLegend(heading string, limit float64, highest, lowest string) {
	p.Heading(heading)
	p.Swatch(highest, heat(1))
	for _, share := range []float64{0.5, 0, -0.5} {
		p.Swatch(number(share*limit, 3), heat(share))
	}
	p.Swatch(lowest, heat(-1))
}

func transpose(columns [][]float64) [][]float64 {
	rows := make([][]float64, len(columns[0]))
	for _, column := range columns {
		for i, v := range column {
			rows[i] = append(rows[i], v)
		}
	}
	return rows
}

// tree is an order of leaves, with the merges above them if they were clustered.
type tree struct {
	leaves []int
	merges []stats.Merge
}

// cluster joins columns by average linkage on their Euclidean distances.
func cluster(columns [][]float64) tree {
	return link(stats.Distances(columns, table.Indices(len(columns[0]))))
}

func link(distances [][]float64) tree {
	merges := stats.AverageLinkage(distances)
	if len(merges) == 0 {
		return tree{leaves: []int{0}}
	}
	root := merges[len(merges)-1]
	return tree{leaves: slices.Concat(root.Left, root.Right), merges: merges}
}

// draw adds a dendrogram of some height, whose leaves stand at 0, 1, … on a base.
func (t tree) draw(p Panel, base, height float64) {
	tops := map[int]plotter.XY{} // by each cluster's first leaf
	for x, leaf := range t.leaves {
		tops[leaf] = plotter.XY{X: float64(x), Y: base}
	}
	for _, merge := range t.merges {
		left := tops[merge.Left[0]]
		right := tops[merge.Right[0]]
		y := base + height*merge.Height/max(t.merges[len(t.merges)-1].Height, 1e-9)
		p.Hairline([]float64{left.X, left.X, right.X, right.X}, []float64{left.Y, y, y, right.Y}, Black)
		tops[merge.Left[0]] = plotter.XY{X: (left.X + right.X) / 2, Y: y}
	}
}
