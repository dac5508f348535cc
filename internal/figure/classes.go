package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"dmh/internal/stats"
	"dmh/internal/table"
)

// Classes colours samples by the group that each is in, or by a number.
type Classes struct {
	Samples []string // their names

	// Of has each sample's group, or "" for none.
	Of []string

	// Baseline and Case name the groups that come first, if any do.
	Baseline, Case string

	// Trend has a number for each sample, such as its age. If set, it is used in place of Of.
	Trend []float64

	// Title heads the legend, where the groups are not the samples' classes.
	Title string
}

// classColors starts with Okabe and Ito's, and goes on with darker ones from Paul Tol's muted scheme.
var classColors = []color.RGBA{
	Sky, Orange, Green, Purple,
	{R: 51, G: 34, B: 136, A: 255},
	{R: 153, G: 153, B: 51, A: 255},
	{R: 136, G: 34, B: 85, A: 255},
	{R: 221, G: 204, B: 119, A: 255},
	{R: 17, G: 119, B: 51, A: 255},
	Black,
}

// Pick returns the classes of only some samples.
func (c Classes) Pick(samples []int) Classes {
	c.Samples = table.Pick(c.Samples, samples)
	c.Of = table.Pick(c.Of, samples)
	c.Trend = table.Pick(c.Trend, samples)
	return c
}

// Groups lists the groups that have samples: the baseline, the case, and then the rest in natural order.
func (c Classes) Groups() []string {
	groups := slices.Compact(slices.SortedFunc(slices.Values(c.Of), compareNaturally))
	groups = slices.DeleteFunc(groups, func(group string) bool { return group == "" })
	rank := func(group string) int { return slices.Index([]string{c.Case, c.Baseline}, group) }
	slices.SortStableFunc(groups, func(a, b string) int { return cmp.Compare(rank(b), rank(a)) })
	return groups
}

// Color returns a group's colour, and grey for none.
func (c Classes) Color(group string) color.RGBA {
	return groupColor(c.Groups(), group)
}

func groupColor(groups []string, group string) color.RGBA {
	i := slices.Index(groups, group)
	switch {
	case i < 0:
		return Grey
	case len(groups) > len(classColors):
		return Ramp(float64(i) / float64(len(groups)-1))
	}
	return classColors[i]
}

// Colors returns each sample's colour.
func (c Classes) Colors() []color.RGBA {
	colors := make([]color.RGBA, len(c.Samples))
	groups := c.Groups()
	low, high := finiteRange(c.Trend)
	for i := range colors {
		if c.Trend != nil {
			colors[i] = Ramp((c.Trend[i] - low) / cmp.Or(high-low, 1))
		} else {
			colors[i] = groupColor(groups, c.Of[i])
		}
	}
	return colors
}

// Order returns the samples with each group's side by side, or by rising trend.
func (c Classes) Order() []int {
	order := table.Indices(len(c.Samples))
	groups := append(c.Groups(), "")
	slices.SortStableFunc(order, func(a, b int) int {
		if c.Trend != nil {
			return cmp.Compare(c.Trend[a], c.Trend[b])
		}
		return cmp.Compare(slices.Index(groups, c.Of[a]), slices.Index(groups, c.Of[b]))
	})
	return order
}

// Legend names the colours.
func (c Classes) Legend(p Panel) {
	const mostGroups = 20
	p.Heading(Plain(c.Title))
	if c.Trend != nil {
		c.trendLegend(p)
		return
	}
	groups := c.Groups()
	for i, name := range PlainNames(groups[:min(len(groups), mostGroups)]) {
		p.Swatch(name, groupColor(groups, groups[i]))
	}
	if len(groups) > mostGroups {
		p.Heading(fmt.Sprintf("and %d more", len(groups)-mostGroups))
	}
	if len(groups) > 0 && slices.Contains(c.Of, "") {
		p.Swatch("not given", Grey)
	}
}

func (c Classes) trendLegend(p Panel) {
	low, high := finiteRange(c.Trend)
	for _, share := range []float64{1, 0.75, 0.5, 0.25, 0} {
		p.Swatch(number(low+share*(high-low), 4), Ramp(share))
	}
	if slices.ContainsFunc(c.Trend, math.IsNaN) {
		p.Swatch("not given", Grey)
	}
}

// Scatter draws a point for each sample in its colour, with the legend.
func (c Classes) Scatter(p Panel, x, y []float64) {
	for i, own := range c.Colors() {
		p.marks("", FinitePoints(x[i:i+1], y[i:i+1]), draw.GlyphStyle{Color: own, Radius: 3, Shape: Circle})
	}
	c.Legend(p)
}

// BySample draws each sample's values above its name, in [Classes.Order], and returns the names in that order.
func (c Classes) BySample(p Panel, values func(sample int) []float64) []string {
	colors := c.Colors()
	order := c.Order()
	for place, sample := range order {
		y := values(sample)
		style := draw.GlyphStyle{Color: colors[sample], Radius: 3, Shape: Circle}
		if len(y) > 1 {
			style.Radius = smallRadius
		}
		p.marks("", FinitePoints(slices.Repeat([]float64{float64(place)}, len(y)), y), style)
	}
	names := table.Pick(c.Samples, order)
	p.Names(&p.X, names)
	p.Horizontal("", 0, Grey)
	c.Legend(p)
	return names
}

// Profiles joins each sample's values along x, which may be in any order. Samples in groups are
// drawn pale, behind a bold line of each group's mean.
func (c Classes) Profiles(p Panel, x []float64, columns [][]float64) {
	order := table.Indices(len(x))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(x[a], x[b]) })
	x = table.Pick(x, order)
	members := map[string][][]float64{}
	for sample, own := range c.Colors() {
		y := table.Pick(columns[sample], order)
		if c.Trend == nil {
			own = blend(own, white, 0.45)
			members[c.Of[sample]] = append(members[c.Of[sample]], y)
		}
		p.Hairline(x, y, own)
	}
	for _, group := range append(c.Groups(), "") {
		if members[group] == nil {
			continue
		}
		means := FinitePoints(x, stats.RowMeans(members[group]))
		p.line("", means, draw.LineStyle{Color: c.Color(group), Width: 2})
		p.marks("", means, draw.GlyphStyle{Color: c.Color(group), Radius: markRadius, Shape: Circle})
	}
	c.Legend(p)
}

// Directed marks loci by whether their direction is "hyper" or "hypo". x and y have an entry for each.
func (c Classes) Directed(p Panel, directions []string, x, y []float64) {
	signs := make([]float64, len(directions))
	for i, direction := range directions {
		switch direction {
		case "hyper":
			signs[i] = 1
		case "hypo":
			signs[i] = -1
		}
	}
	p.signed("in "+Plain(c.Case), signs, x, y)
}

// signed marks the points with a positive effect as more methylated somewhere, and those with a negative one as less.
func (p Panel) signed(where string, effects, x, y []float64) {
	var more, less []int
	for i, effect := range effects {
		if effect > 0 {
			more = append(more, i)
		} else if effect < 0 {
			less = append(less, i)
		}
	}
	mark := func(words string, rows []int, c color.Color, shape draw.GlyphDrawer) {
		points := FinitePoints(table.Pick(x, rows), table.Pick(y, rows))
		name := fmt.Sprintf("%s %s (%d)", words, where, len(rows))
		p.marks(name, points, draw.GlyphStyle{Color: c, Radius: radiusFor(len(effects)), Shape: shape})
	}
	mark("more methylated", more, Vermilion, Triangle)
	mark("less methylated", less, Blue, Circle)
}
