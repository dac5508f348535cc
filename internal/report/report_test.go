package report

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/figure"
	"dmh/internal/table"
	"dmh/internal/testing/methodtest"
	"dmh/internal/testing/storedjob"
)

func drawBlank(*analysis.Source, string) []figure.Panel {
	return []figure.Panel{figure.NewPanel("", "", "")}
}

// madeUp is a method that the report has never heard of.
var madeUp = analysis.Method{
	Title: "Made up",
	Tables: []analysis.TableInfo{
		{Name: "loci", Main: true, Columns: []analysis.ColumnInfo{
			analysis.Explain("gene", "The nearest genes."),
			analysis.Explain(analysis.SamplesGroup, "The score in this sample."),
			{Name: "objective", Description: "The loss.", Technical: true},
		}},
		{Name: "tests", Main: true, Leads: true, Significant: true},
		{Name: "newer", Main: true}, // which the job does not have
	},
	Figures: []analysis.Figure{
		{Name: "unsuited", Draw: drawBlank, Applies: func(*analysis.Finished) bool { return false }},
		{Name: "empty", Draw: func(s *analysis.Source, _ string) []figure.Panel {
			s.Need(false, "it is empty")
			return nil
		}},
		{Name: "shown", Title: "The one figure", Draw: drawBlank},
	},
}

func madeUpJob(t *testing.T, samples, probes int, params analysis.Params) (Job, *analysis.Finished) {
	t.Helper()
	loci := table.Table{Name: "loci", Columns: []table.Column{
		{Name: "gene", Values: table.Texts{"A;B;C;D;E;F;G;H;I;J"}},
		{Name: "chrom", Values: table.Texts{"chr3"}},
		{Name: "start", Values: table.Numbers{37_034_841}},
		{Name: "end", Values: table.Numbers{37_035_000}},
		{Name: "objective", Values: table.Numbers{1}},
		analysis.Ranks(1),
	}}
	columns := make([][]float64, samples)
	for i := range columns {
		loci.Columns = append(loci.Columns, table.Column{Name: fmt.Sprint("s", i+1), Group: analysis.SamplesGroup, Values: table.Numbers{1}})
		columns[i] = make([]float64, probes)
	}
	for row := probes / 2; row < probes; row++ {
		columns[0][row] = math.NaN()
	}
	tests := table.Table{Name: "tests", Columns: []table.Column{
		{Name: "island", Values: table.Texts{"sure", "borderline", "chance", "untested"}},
		{Name: "q_value", Values: table.Numbers{0.001, 0.05, 0.051, math.NaN()}},
	}}
	stored := storedjob.New(t, madeUp, methodtest.OfRatios(columns), analysis.Result{Params: params, Tables: []table.Table{loci, tests}})
	return Job{TableRows: stored.TableRows, Findings: []string{"As <stored>."}, Warnings: []string{"twice", "twice"}}, stored.Finished
}

func madeUpReport(t *testing.T, samples, probes int, params analysis.Params) (*Report, string) {
	t.Helper()
	job, results := madeUpJob(t, samples, probes, params)
	r, err := New(t.Context(), job, results)
	require.NoError(t, err)
	var html strings.Builder
	require.NoError(t, r.WriteHTML(&html))
	return r, html.String()
}

func headers(e Excerpt) []string {
	var headers []string
	for _, column := range e.Columns {
		headers = append(headers, column.Header)
	}
	return headers
}

func TestTheListThatWasAskedForComesFirstWithOnlyItsFindings(t *testing.T) {
	r, html := madeUpReport(t, 2, 10, analysis.Params{"fdr": 0.05})
	require.Len(t, r.Tables, 2)
	assert.Equal(t, []string{"sure", "borderline"}, r.Tables[0].Columns[0].Cells)
	assert.Contains(t, html, "Only the 2 with a q-value of at most 0.05 are findings; the other 2 are not listed.")

	_, html = madeUpReport(t, 2, 10, analysis.Params{"fdr": 0.00001})
	assert.Contains(t, html, "None of its 4 rows has a q-value of at most 0.00001")
	assert.NotContains(t, html, "sure")
}

func TestTablesAreCutToFitAPageAndDefineTheirColumns(t *testing.T) {
	r, html := madeUpReport(t, 2, 10, nil)
	loci := r.Tables[1]
	assert.Equal(t, []string{"rank", "gene", "place", "s1", "s2"}, headers(loci))
	assert.Equal(t, "A; B; C; D; E; F; G and 3 more", loci.Columns[1].Cells[0])
	assert.Equal(t, "chr3:37034841-37035000", loci.Columns[2].Cells[0])
	assert.Contains(t, html, "The nearest genes.")
	assert.Equal(t, 1, strings.Count(html, "The score in this sample."))

	r, html = madeUpReport(t, 40, 10, nil)
	assert.Equal(t, []string{"rank", "gene", "place"}, headers(r.Tables[1]))
	assert.Contains(t, html, "and a column for each of the samples")
}

func TestWhatWasStoredIsPrintedAsItIs(t *testing.T) {
	params := analysis.Params{"tau": 0.9995, "seed": 123456789, "threshold": math.Log2(1.5), "taus": []float64{0.6, 0.99995}, "case": nil}
	r, html := madeUpReport(t, 2, 10, params)
	want := []Fact{{"seed", "123456789"}, {"tau", "0.9995"}, {"taus", "0.6, 0.99995"}, {"threshold", fmt.Sprint(math.Log2(1.5))}}
	assert.Equal(t, want, r.Params)
	assert.Contains(t, html, "As &lt;stored&gt;.")
	assert.Equal(t, 1, strings.Count(html, "twice"))
}

func TestOnlyFiguresWithSomethingToShowAreNumbered(t *testing.T) {
	r, html := madeUpReport(t, 2, 10, nil)
	assert.Len(t, r.Figures, 1)
	assert.Contains(t, html, "Figure 1. The one figure.")
	assert.Contains(t, html, `<img src="data:image/svg+xml;base64,`+base64.StdEncoding.EncodeToString(r.Figures[0].SVG)+`"`)
}

func TestALargeArrayIsDescribedFromProbesAllOverIt(t *testing.T) {
	for _, probes := range []int{10, describedProbes, 3 * describedProbes} {
		r, html := madeUpReport(t, 2, probes, nil)
		halfMissing := r.Quality.Arrays[0]
		assert.Equal(t, min(probes, describedProbes), halfMissing.Spots())
		assert.Equal(t, halfMissing.Good, halfMissing.Missing)
		assert.Equal(t, probes > describedProbes, strings.Contains(html, "are estimated"))
	}
}

func TestNumbersAreRoundedWithoutMisleading(t *testing.T) {
	for value, want := range map[float64]string{
		0.9995: "0.9995", 0.99961234: "1.00", -1.0 / 3: "−0.333", 244_000: "244000", 2_440_001: "2440001",
		99.987654321: "100", 1.234567e-9: "1.23e−09", math.Copysign(0, -1): "0", math.NaN(): noValue,
	} {
		assert.Equal(t, want, rounded(value))
	}
	assert.Equal(t, "<0.1", percent(1, 10_000))
	assert.Equal(t, ">99.9", percent(9999, 10_000))
	assert.Equal(t, "0.00", hundredths(-0.001))
}

func TestAnArchiveHoldsTheSameFilesWithOrWithoutCompression(t *testing.T) {
	job, results := madeUpJob(t, 2, 10, nil)
	archive, err := OpenArchive(t.Context(), job, results.Storage)
	require.NoError(t, err)
	makeReport := func(ctx context.Context) (*Report, error) { return New(ctx, job, results) }

	for _, method := range []uint16{zip.Store, zip.Deflate} {
		var file bytes.Buffer
		require.NoError(t, archive.Write(t.Context(), &file, method == zip.Deflate, makeReport))
		files, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
		require.NoError(t, err)
		var names []string
		for _, each := range files.File {
			names = append(names, each.Name)
			assert.Equal(t, method, each.Method)
		}
		slices.Sort(names)
		assert.Equal(t, []string{"figures/shown.svg", "loci.tsv", "provenance.json", "report.html", "tests.tsv"}, names)
		tests, err := fs.ReadFile(files, "tests.tsv")
		require.NoError(t, err)
		assert.Contains(t, string(tests), "chance\t0.051", "The file has the rows that the report leaves out.")
	}
}

func TestAnArchiveWhoseReportFailsIsNeverFinished(t *testing.T) {
	job, results := madeUpJob(t, 2, 10, nil)
	archive, err := OpenArchive(t.Context(), job, results.Storage)
	require.NoError(t, err)
	broken := errors.New("broken")
	var file bytes.Buffer
	err = archive.Write(t.Context(), &file, true, func(context.Context) (*Report, error) { return nil, broken })
	require.ErrorIs(t, err, broken)
	_, err = zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	assert.Error(t, err)
}
