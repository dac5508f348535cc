package figure

import (
	"cmp"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/table"
)

// genomeWidth is the least room in which the short chromosomes can be named.
const genomeWidth = 12 * vg.Centimeter

// Genome lays chromosomes end to end along an axis that runs from 0 to 1.
type Genome struct {
	// X has the place of each row that the genome was made from, or NaN if it has no coordinates.
	X []float64

	chromosomes []chromosome
}

type chromosome struct {
	name        string
	left, right float64
	rows        []int
}

// NewGenome places rows by their coordinates. Chromosomes come in natural order (1, 2, …, 10, …,
// X, Y, M, the rest), and each is as long as the stretch that its rows cover.
func NewGenome(chroms []string, starts []float64) Genome {
	rowsOf := map[string][]int{}
	for row := range min(len(chroms), len(starts)) {
		if chroms[row] != "" && isFinite(starts[row]) {
			rowsOf[chroms[row]] = append(rowsOf[chroms[row]], row)
		}
	}
	g := Genome{X: slices.Repeat([]float64{math.NaN()}, len(chroms))}
	total := 0.0
	for _, name := range slices.SortedFunc(maps.Keys(rowsOf), compareChromosomes) {
		rows := rowsOf[name]
		first, last := finiteRange(table.Pick(starts, rows))
		for _, row := range rows {
			g.X[row] = total + starts[row] - first + 0.5
		}
		end := total + last - first + 1
		g.chromosomes = append(g.chromosomes, chromosome{name: name, left: total, right: end, rows: rows})
		total = end
	}
	for i := range g.chromosomes {
		g.chromosomes[i].left /= total
		g.chromosomes[i].right /= total
	}
	for row := range g.X {
		g.X[row] /= total
	}
	return g
}

// Empty reports whether no row has coordinates.
func (g Genome) Empty() bool {
	return len(g.chromosomes) == 0
}

// BareChromosome drops the "chr" that only some builds write.
func BareChromosome(name string) string {
	const prefix = "chr"
	if len(name) > len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) {
		return name[len(prefix):]
	}
	return name
}

func compareChromosomes(a, b string) int {
	rank := func(name string) int {
		bare := strings.ToUpper(BareChromosome(name))
		if strings.Trim(bare, "0123456789") == "" {
			return 0
		}
		return cmp.Or(slices.Index([]string{"X", "Y", "M", "MT"}, bare)+1, math.MaxInt)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), compareNaturally(BareChromosome(a), BareChromosome(b)), cmp.Compare(a, b))
}

// compareNaturally orders text with its numbers by value, so that 2 comes before 10.
func compareNaturally(a, b string) int {
	if a == b {
		return 0
	}
	return cmp.Or(collate.New(language.Und, collate.Numeric).CompareString(a, b), cmp.Compare(a, b))
}

// Panel returns a panel with the chromosomes along its x axis, every other one shaded.
func (g Genome) Panel(title, y string) Panel {
	p := NewPanel(title, "chromosome", y)
	p.Add(shading(g.chromosomes))
	p.X.Min = 0
	p.X.Max = 1
	p.X.Tick.Length = 0
	p.X.Tick.Label.Font.Size = nameSize
	p.extras.leastData.X = genomeWidth

	var ticks plot.ConstantTicks
	free := math.Inf(-1) // where the last name ended
	for _, each := range g.chromosomes {
		name := Plain(BareChromosome(each.name))
		middle := (each.left + each.right) / 2
		half := float64((textWidth(p.X.Tick.Label, name) + 1) / genomeWidth / 2)
		if middle-half >= free {
			ticks = append(ticks, plot.Tick{Value: middle, Label: name})
			free = middle + half
		}
	}
	p.X.Tick.Marker = ticks
	return p
}

// Curve draws a value of each row as a line that breaks between chromosomes. Rows that are too
// close to be told apart are averaged.
func (g Genome) Curve(p Panel, name string, values []float64, c color.Color) {
	const bins = 1500
	style := draw.LineStyle{Color: c, Width: lineWidth}
	for _, each := range g.chromosomes {
		var means binnedMeans
		first := int(each.left * bins)
		for _, row := range each.rows {
			means.add(int(g.X[row]*bins)-first, values[row])
		}
		var points plotter.XYs
		for bin := range means {
			if !math.IsNaN(means.at(bin)) {
				points = append(points, plotter.XY{X: (float64(first+bin) + 0.5) / bins, Y: means.at(bin)})
			}
		}
		p.line("", points, style)
	}
	p.Label(name, &plotter.Line{LineStyle: style})
}

// binnedMeans averages the values that fall into each of some bins.
type binnedMeans []struct{ sum, count float64 }

func (b *binnedMeans) add(bin int, v float64) {
	if !isFinite(v) {
		return
	}
	if bin >= len(*b) {
		*b = append(*b, make(binnedMeans, bin+1-len(*b))...)
	}
	(*b)[bin].sum += v
	(*b)[bin].count++
}

// at is NaN for an empty bin.
func (b *binnedMeans) at(bin int) float64 {
	if bin >= len(*b) {
		return math.NaN()
	}
	return (*b)[bin].sum / (*b)[bin].count
}

// shading tints every other chromosome from the bottom of the panel to its top.
type shading []chromosome

// Plot implements [plot.Plotter].
func (s shading) Plot(data draw.Canvas, p *plot.Plot) {
	toX, _ := p.Transforms(&data)
	data.SetColor(nearWhite)
	for i := 1; i < len(s); i += 2 {
		band := data.Rectangle
		band.Min.X = toX(s[i].left)
		band.Max.X = toX(s[i].right)
		data.Fill(band.Path())
	}
}

// Strips shows a log2 ratio along the genome as a coloured strip for each sample.
type Strips struct {
	Title   string
	Label   string // what the colours stand for
	Genome  Genome
	Columns [][]float64 // for each sample, a value for each of the genome's rows
	Classes Classes
}

// Panel draws it. Where the genome has no row, the strips are blank.
func (s Strips) Panel() Panel {
	bins := min(max(len(s.Genome.X)/4, 50), 800)
	order := s.Classes.Order()
	slices.Reverse(order) // The first sample is on top.
	strips := make([][]float64, len(order))
	for i, sample := range order {
		var means binnedMeans
		for row, x := range s.Genome.X {
			if !math.IsNaN(x) {
				means.add(int(x*float64(bins)), s.Columns[sample][row])
			}
		}
		for bin := range bins {
			strips[i] = append(strips[i], means.at(bin))
		}
	}
	limit := heatLimit(strips)

	p := s.Genome.Panel(s.Title, "")
	cells := unitGrid(bins, len(order), func(bin, strip int) color.RGBA {
		if math.IsNaN(strips[strip][bin]) {
			return white
		}
		return heat(strips[strip][bin] / limit)
	})
	cells.left = 0
	cells.right = 1
	p.Add(cells)
	for _, each := range s.Genome.chromosomes {
		p.Hairline([]float64{each.right, each.right}, []float64{cells.bottom, cells.top}, Grey)
	}

	colors := table.Pick(s.Classes.Colors(), order)
	bar := unitGrid(1, len(order), func(_, strip int) color.RGBA { return colors[strip] })
	bar.left = -0.025
	bar.right = -0.005
	p.Add(bar)
	p.Names(&p.Y, table.Pick(s.Classes.Samples, order))
	s.Classes.Legend(p)
	p.ratioLegend(s.Label, limit)
	return p
}
