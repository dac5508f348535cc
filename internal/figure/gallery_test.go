package figure

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
)

var galleryDir = flag.String("gallery", "", "a folder to save the test's drawings in, to be looked at")

// threeClasses returns samples whose 40-character names differ only at the end.
func threeClasses(samples int) Classes {
	c := Classes{Baseline: "sensitive", Case: "résistant to β-lapachone"}
	for i := range samples {
		c.Samples = append(c.Samples, fmt.Sprintf("ovarian_tumour_cohort_2026_Łódź_biopsy%02d", i))
		c.Of = append(c.Of, []string{"relapsed", c.Case, c.Baseline}[i%3])
	}
	return c
}

func noise(random *rand.Rand, columns, rows int) [][]float64 {
	values := make([][]float64, columns)
	for k := range values {
		for range rows {
			values[k] = append(values[k], random.NormFloat64())
		}
	}
	return values
}

func simulatedTests(random *rand.Rand, rows int) (Tests, Genome) {
	tests := Tests{Effect: "difference in log2 ratio", Where: "in resistant"}
	tests.Name = func(row int) string { return fmt.Sprint("GENE", row) }
	var chroms []string
	var starts []float64
	for row := range rows {
		t := random.NormFloat64()
		if row%100 == 0 {
			t *= 3
		}
		p := math.Erfc(math.Abs(t) / math.Sqrt2)
		tests.PValues = append(tests.PValues, p)
		tests.Effects = append(tests.Effects, t*(0.1+0.1*random.Float64()))
		if p < 1e-5 {
			tests.Called = append(tests.Called, row)
		}
		chrom := 1 + random.IntN(22)
		chroms = append(chroms, fmt.Sprint("chr", chrom))
		starts = append(starts, random.Float64()*float64(27-chrom)*1e7)
	}
	return tests, NewGenome(chroms, starts)
}

// gallery has one of each ready-made drawing.
func gallery() map[string][]Panel {
	const samples, rows = 24, 20_000
	random := rand.New(rand.NewPCG(1, 2))
	classes := threeClasses(samples)
	tests, genome := simulatedTests(random, rows)
	columns := noise(random, samples, rows)

	correlations := noise(random, samples, samples)
	for i := range samples {
		for k := range samples {
			correlations[i][k] = stat.Correlation(columns[i], columns[k], nil)
		}
	}
	byAge := classes
	byAge.Title = "age"
	byAge.Trend = columns[0][:samples]
	heatmap := Heatmap{Title: "τ ≥ 0.5 😀", Columns: noise(random, samples, HeatmapRows), Classes: classes}
	for row := range HeatmapRows {
		heatmap.Rows = append(heatmap.Rows, WithGene(fmt.Sprint("P", row), tests.Name(row)))
	}
	trend := heatmap
	trend.Classes = byAge

	curve := genome.Panel("One sample", "log2 ratio")
	curve.Cloud(genome.X, columns[0])
	genome.Curve(curve, "mean", columns[0], Orange)
	scatter := NewPanel("Components", "first", "second")
	classes.Scatter(scatter, columns[0], columns[1])
	bySample := NewPanel("Probe", "", "log2 ratio")
	classes.BySample(bySample, func(sample int) []float64 { return columns[sample][:1] })

	return map[string][]Panel{
		"volcano":      {tests.Volcano("Volcano")},
		"genome":       {tests.AlongGenome("Along the genome", genome)},
		"curve":        {curve},
		"strips":       {Strips{Title: "Strips", Label: "log2 ratio", Genome: genome, Columns: columns, Classes: classes}.Panel()},
		"heatmap":      {heatmap.Panel()},
		"trend":        {trend.Panel()},
		"correlations": {Correlations{Title: "Correlations", Values: correlations, Classes: classes}.Panel()},
		"samples":      {scatter, bySample},
	}
}

func TestEveryDrawingRenders(t *testing.T) {
	formats := []Format{SVG}
	if *galleryDir != "" {
		formats = Formats
	}
	for name, panels := range gallery() {
		for _, format := range formats {
			file, err := Render(panels, format)
			require.NoError(t, err, name)
			require.NotContains(t, string(file), ">NaN<", name)
			if *galleryDir != "" {
				require.NoError(t, os.WriteFile(filepath.Join(*galleryDir, name+"."+string(format)), file, 0o600))
			}
		}
	}
}
