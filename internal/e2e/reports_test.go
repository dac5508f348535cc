package e2e_test

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
)

// hostile is the start of a name that would do harm if it did not stay text.
const hostile = "=<script>&\"'\t\n"

// withHostileNames renames every sample, class, probe, gene and island.
func withHostileNames(e *experiment.Experiment) *experiment.Experiment {
	arrays := map[experiment.ArrayID]experiment.Array{}
	inHeader := strings.ReplaceAll(hostile, "\n", "")
	for id, array := range e.Arrays {
		arrays[experiment.ArrayID{Sample: inHeader + id.Sample, Array: id.Array}] = array
	}
	e.Arrays = arrays
	for i, sample := range e.Samples {
		e.Samples[i].Name = inHeader + sample.Name
		e.Samples[i].Class = hostile + sample.Class
	}
	for _, names := range [][]string{e.Probes.Names, e.Probes.Gene, e.Probes.Island} {
		for i := range names {
			names[i] = hostile + names[i]
		}
	}
	return e
}

// svgTexts parses an image strictly, and returns the text in it.
func svgTexts(t *testing.T, svg string) string {
	t.Helper()
	var texts strings.Builder
	decoder := xml.NewDecoder(strings.NewReader(svg))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts.String()
		}
		require.NoError(t, err)
		if element, ok := token.(xml.StartElement); ok {
			require.Contains(t, []string{"svg", "g", "path", "text", "image"}, element.Name.Local)
		} else if text, ok := token.(xml.CharData); ok {
			texts.Write(text)
		}
	}
}

func TestEveryMethodsFiguresReportAndArchiveKeepNamesAsText(t *testing.T) {
	h := start(t)
	simulation, err := simulate.Islands{Seed: 1, Islands: 250, Samples: 6, Hyper: 0.2, Intensities: true}.Simulate()
	require.NoError(t, err)
	digestion := h.store(withHostileNames(small(t)))
	islands := h.store(withHostileNames(simulation.Experiment))
	gene := func(n int) string { return fmt.Sprintf("%sGENE%05d", hostile, n) }

	for _, method := range decode[api.MethodList](t, h.get("/v1/methods")).Items {
		e := digestion
		given := params{"baseline": hostile + "sensitive"}
		switch method.Name {
		case "quantile":
			e = islands
		case "quantile-sweep":
			e = islands
			given = params{"methylated": []string{gene(1), gene(2)}, "unmethylated": []string{gene(3), gene(4), hostile + "?"}}
		case "overview":
			given = params{}
		case "compare":
			given["bootstraps"] = 10
		}
		job := h.run(e, method.Name, given)

		require.NotEmpty(t, job.Figures, method.Name)
		all := ""
		for _, figure := range job.Figures {
			svg := h.get(jobPath(job) + "/plots/" + figure + ".svg")
			assert.Equal(t, strings.Count(svg, "<image "), strings.Count(svg, `preserveAspectRatio="none"`))
			all += svgTexts(t, svg)
		}
		assert.NotContains(t, all, "NaN", method.Name)
		assert.Equal(t, method.Name != "quantile-sweep", strings.Contains(all, `=<script>&"'`), method.Name)
		_, err := png.Decode(strings.NewReader(h.get(jobPath(job) + "/plots/" + job.Figures[0] + ".png")))
		require.NoError(t, err)

		archive := h.get(jobPath(job) + "/archive")
		files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
		require.NoError(t, err)
		read := func(name string) string {
			content, err := fs.ReadFile(files, name)
			require.NoError(t, err)
			return string(content)
		}
		assert.Len(t, files.File, 2+len(job.Figures)+len(job.Tables))
		assert.Equal(t, job.ID, decode[struct{ Job api.Job }](t, read("provenance.json")).Job.ID)
		report := h.get(jobPath(job) + "/report")
		assert.Equal(t, report, read("report.html"))
		assert.Contains(t, report, "&lt;script&gt;")
		assert.NotRegexp(t, `<script|(src|href)="[^d]|\{[a-z_]+\}|NaN<`, report, method.Name)

		for table := range job.Tables {
			for _, row := range parseTSV(t, read(table+".tsv")) {
				for header, cell := range row {
					require.False(t, strings.HasPrefix(cell, "=") || strings.HasPrefix(header, "=") || strings.HasPrefix(cell, "'-"), "%s: %q", header, cell)
				}
			}
		}
	}
}

func TestFiguresOfOneSubject(t *testing.T) {
	h := start(t)
	e := h.store(small(t))
	plots := jobPath(h.mlda(e, params{"baseline": "sensitive"})) + "/plots/"
	assert.Contains(t, svgTexts(t, h.get(plots+"intensities.svg?array="+url.QueryEscape("S03.2"))), "Array S03.2")
	assert.Contains(t, svgTexts(t, h.get(plots+"locus.svg?probe=P000009")), "Probe P000009")
	for path, status := range map[string]int{"locus.svg?probe=none": 404, "locus.gif": 404, "ma.svg": 404, "scores.svg?sample=S01": 400} {
		assert.Equal(t, status, h.send(http.MethodGet, plots+path, "").status, path)
	}

	alone := h.mlda(e, params{"exclude": []string{"S01", "S02", "S03"}})
	assert.Contains(t, h.send(http.MethodGet, jobPath(alone)+"/plots/scores.svg", "").body, "no classes were compared")
	assert.Regexp(t, `(?s)Read this first.*No loci were sought`, h.get(jobPath(alone)+"/report"))
}

func TestASampleOutsideBothClassesIsLeftOutOfTheFiguresToo(t *testing.T) {
	h := start(t)
	e := small(t)
	e.Samples[0].Class = "other"
	for _, array := range e.Samples[0].Arrays {
		flags := e.Arrays[experiment.ArrayID{Sample: e.Samples[0].Name, Array: array}].Flags
		for row := range flags {
			flags[row] = experiment.FlagBad
		}
	}
	job := h.run(h.store(e), "sam", params{"baseline": "sensitive", "case": "resistant", "fdr": 1})

	heatmap := svgTexts(t, h.get(jobPath(job)+"/plots/heatmap.svg"))
	assert.Contains(t, heatmap, "S02")
	assert.NotContains(t, heatmap, "S01")
	assert.Contains(t, h.get(jobPath(job)+"/report"), "take no part in the comparison: S01")
	assert.NotEmpty(t, h.get(jobPath(job)+"/archive"))
}

func TestAQuantileJobShowsWhatWasAskedFor(t *testing.T) {
	h := start(t)
	simulation, err := simulate.Islands{Seed: 2, Islands: 400, Samples: 16, Hyper: 0.1, Differential: 0.1}.Simulate()
	require.NoError(t, err)
	e := h.store(simulation.Experiment)

	untested := h.run(e, "quantile", params{"tau": 0.9995})
	assert.NotContains(t, untested.Figures, "volcano")
	assert.NotContains(t, untested.Figures, "ma")
	assert.Contains(t, h.get(jobPath(untested)+"/report"), "<dt>tau:</dt> <dd>0.9995</dd>")

	job := h.run(e, "quantile", params{"baseline": "sensitive"})
	assert.Subset(t, job.Figures, []string{"volcano", "genome", "heatmap", "island"})
	tests := parseTSV(t, h.tsv(job, "differential"))
	best := tests[0]
	_, report, _ := strings.Cut(h.get(jobPath(job)+"/report"), "Table differential")
	listed, _, found := strings.Cut(report, "Table loci")
	require.True(t, found)
	assert.Contains(t, listed, best["island"])
	assert.EqualValues(t, job.Summary["differential_loci"], strings.Count(listed, "<tr><td"))

	island := svgTexts(t, h.get(jobPath(job)+"/plots/island.svg"))
	assert.Contains(t, island, "Island "+best["island"]+", "+best["gene"])
	assert.Contains(t, island, "position on chromosome "+strings.TrimPrefix(best["chrom"], "chr"))

	pdf := h.send(http.MethodGet, jobPath(job)+"/plots/island.pdf?island="+best["island"], "")
	assert.True(t, strings.HasPrefix(pdf.body, "%PDF"))
	assert.Contains(t, pdf.header.Get("Content-Disposition"), "_island_"+best["island"]+".pdf")
}

func TestAReportHasTheUploadsWarningsAsTheyHoldNow(t *testing.T) {
	h := start(t)
	unlabelled := small(t)
	unlabelled.Samples[5].Class = ""
	e := h.store(unlabelled)
	report := jobPath(h.mlda(e, params{"baseline": "sensitive"})) + "/report"
	const warning = "these samples have no class"
	require.Contains(t, h.get(experimentPath(e)), warning)
	assert.Contains(t, h.get(report), warning)

	relabelled := h.send(http.MethodPatch, experimentPath(e), `{"samples": [{"name": "S06", "class": "resistant"}]}`)
	require.Equal(t, http.StatusOK, relabelled.status)
	require.NotContains(t, relabelled.body, warning)
	assert.NotContains(t, h.get(report), warning)
}
