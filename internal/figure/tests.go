package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"dmh/internal/table"
)

// Tests is the outcome of one test on each of many probes or islands. Its slices have an
// entry for each, in any order.
type Tests struct {
	PValues []float64
	Effects []float64

	// Called has the rows that are findings.
	Called []int

	// Name returns what to write beside a row. It is asked only of the best few.
	Name func(row int) string

	// Effect labels the axis of the effects.
	Effect string

	// Where ends "more methylated …" for a positive effect, as "in resistant" or "with age" do.
	// It is empty if effects have no direction, as between several groups.
	Where string
}

const significanceLabel = "−log10 p"

// Volcano draws significance against effect.
func (t Tests) Volcano(title string) Panel {
	p := NewPanel(title, t.Effect, significanceLabel)
	t.draw(p, t.Effects)
	if t.Where != "" {
		p.X.Max = max(p.X.Max, -p.X.Min)
		p.X.Min = -p.X.Max
	}
	return p
}

// AlongGenome draws significance against place. The genome is one that was made from the same rows.
func (t Tests) AlongGenome(title string, genome Genome) Panel {
	p := genome.Panel(title, significanceLabel)
	t.draw(p, genome.X)
	return p
}

func (t Tests) draw(p Panel, x []float64) {
	const mostNamed = 10
	y := t.significance()
	others := slices.Clone(y)
	for _, row := range t.Called {
		others[row] = math.NaN()
	}
	p.Cloud(x, others)

	calledX := table.Pick(x, t.Called)
	calledY := table.Pick(y, t.Called)
	if t.Where == "" {
		p.Marks(fmt.Sprintf("significant (%d)", len(t.Called)), calledX, calledY, Green, Circle)
	} else {
		p.signed(t.Where, table.Pick(t.Effects, t.Called), calledX, calledY)
	}
	p.Swatch("not significant", Grey)
	p.Y.Min = 0
	p.Y.Max *= 1.04

	best, names := t.bestOfEachName(mostNamed)
	p.Callouts(table.Pick(x, best), table.Pick(y, best), names)
}

// significance returns −log10 p. A p-value that has rounded to 0 is drawn level with the least of the others.
func (t Tests) significance() []float64 {
	y := Mapped(t.PValues, func(p float64) float64 { return -math.Log10(p) })
	_, highest := finiteRange(y)
	return Mapped(y, func(v float64) float64 { return min(v, max(highest, 1)) })
}

// bestOfEachName returns the called rows with the least p-values, one for each name.
func (t Tests) bestOfEachName(most int) (rows []int, names []string) {
	ranked := slices.Clone(t.Called)
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(t.PValues[a], t.PValues[b]) })
	for _, row := range ranked {
		if len(rows) == most {
			break
		}
		name := t.Name(row)
		if !slices.Contains(names, name) {
			rows = append(rows, row)
			names = append(names, name)
		}
	}
	return rows, names
}
