package figure

import (
	"fmt"
	"image/color"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestNamesOf40CharactersAreDrawnWhole(t *testing.T) {
	names := threeClasses(3).Samples
	assert.Equal(t, 40, utf8.RuneCountInString(names[0]))
	assert.Equal(t, names, PlainNames(names))
}

func TestNamesThatDifferAnywhereStayDistinct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := strings.Repeat("a", rapid.IntRange(0, 150).Draw(t, "before"))
		after := strings.Repeat("é", rapid.IntRange(0, 150).Draw(t, "after"))
		short := PlainNames([]string{before + "1" + after, before + "2" + after})
		assert.NotEqual(t, short[0], short[1])
		assert.LessOrEqual(t, utf8.RuneCountInString(short[0]), 2*longestName)
	})
}

func TestWrappingKeepsEveryLetterWithinTheWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringOf(rapid.RuneFrom([]rune("abcτ _"))).Draw(t, "words")
		wrapped := wrap(words, 10)
		assert.Equal(t, strings.Join(strings.Fields(words), ""), strings.Join(strings.Fields(wrapped), ""))
		for line := range strings.SplitSeq(wrapped, "\n") {
			assert.LessOrEqual(t, utf8.RuneCountInString(line), 10)
		}
	})
}

func TestLociAreNamedWithTheirGenes(t *testing.T) {
	assert.Equal(t, "P1", WithGene("P1", ""))
	assert.Equal(t, "MLH1, … (P1)", WithGene("P1", "MLH1;EPM2AIP1"))
	assert.Equal(t, "Probe P1, MLH1, EPM2AIP1", LocusTitle("Probe", "P1", "MLH1;EPM2AIP1"))
}

func TestEveryGroupHasAColourOfItsOwn(t *testing.T) {
	for _, groups := range []int{3, len(classColors), 30} {
		classes := Classes{Samples: make([]string, groups+1), Of: []string{""}}
		for i := range groups {
			classes.Of = append(classes.Of, fmt.Sprint("day ", i))
		}
		distinct := map[color.RGBA]bool{}
		for _, own := range classes.Colors() {
			distinct[own] = true
		}
		assert.Len(t, distinct, groups+1)
		assert.Equal(t, Grey, classes.Colors()[0])
	}
}

func TestSamplesAreOrderedByGroupOrByTrend(t *testing.T) {
	classes := Classes{Samples: make([]string, 5), Of: []string{"", "day 10", "treated", "day 2", "wild"}, Baseline: "wild", Case: "treated"}
	assert.Equal(t, []string{"wild", "treated", "day 2", "day 10"}, classes.Groups())
	assert.Equal(t, []int{4, 2, 3, 1, 0}, classes.Order())
	classes.Trend = []float64{5, 3, 4, 1, 2}
	assert.Equal(t, []int{3, 4, 1, 2, 0}, classes.Order())
}

func TestChromosomesComeInNaturalOrder(t *testing.T) {
	chroms := []string{"chrUn_1", "chrM", "chrY", "chrX", "chr10", "chr2", "chr2", "", "chr1"}
	starts := []float64{1, 1, 1, 1, 1, 900, 100, 1, math.NaN()}
	genome := NewGenome(chroms, starts)
	assert.IsDecreasing(t, genome.X[:7])
	assert.True(t, math.IsNaN(genome.X[7]))
	assert.True(t, math.IsNaN(genome.X[8]))
	assert.True(t, NewGenome(nil, nil).Empty())
}

func TestAVolcanoCountsItsFindingsAndNamesEachGeneOnce(t *testing.T) {
	genes := []string{"MLH1", "MLH1", "SFN", "ACTB", "GAPDH"}
	tests := Tests{
		PValues: []float64{0, 1e-8, 1e-5, 0.5, math.NaN()},
		Effects: []float64{2, 1, -1, 0.1, 3},
		Called:  []int{2, 1, 0},
		Where:   "here",
		Name:    func(row int) string { return genes[row] },
	}
	assert.InDelta(t, 8, tests.significance()[0], 1e-9, "a p-value of 0 is still drawn")
	svg := string(render(t, SVG, tests.Volcano("")))
	assert.Regexp(t, `(?s)more methylated here.*\(2\).*less methylated here.*\(1\)`, svg)
	assert.Equal(t, 1, strings.Count(svg, ">MLH1<"))
	assert.Contains(t, svg, ">SFN<")
	assert.NotContains(t, svg, "ACTB")
}
