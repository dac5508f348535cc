package e2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
	"dmh/internal/testing/labfiles"
	"dmh/internal/testing/reference"
)

func TestQuantileMatchesQuantreg(t *testing.T) {
	h := start(t)
	for _, samples := range []string{"13", "40"} {
		e := h.upload(data(reference.Text(t, "islands/log_ratios_"+samples+".tsv.gz")))
		fits := parseTSV(t, reference.Text(t, "islands/expected/fits_"+samples+".tsv"))
		got := map[string]map[string]any{}
		for _, fit := range fits[:4] {
			job := h.run(e, "quantile", params{"tau": float(t, fit["tau"])})
			for _, row := range h.rows(job, "scores") {
				got[fmt.Sprint(fit["tau"], row["island"])] = row
			}
			for _, row := range h.rows(job, "effects") {
				got[fmt.Sprint(fit["tau"], row["island"], row["sample"])] = row
			}
		}

		for _, want := range fits {
			assert.InEpsilon(t, float(t, want["objective"]), got[want["tau"]+want["island"]]["objective"], 1e-10, want)
		}
		for _, want := range parseTSV(t, reference.Text(t, "islands/expected/effects_"+samples+".tsv.gz")) {
			row := got[want["tau"]+want["island"]+want["sample"]]
			require.InDelta(t, float(t, want["effect"]), row["effect"], 1e-8, want)
			require.InEpsilon(t, float(t, want["std_error"]), row["std_error"], 1e-6, want)
			require.InEpsilon(t, float(t, want["p_value"]), row["p_value"], 1e-6, want)
		}
	}
}

func float(tb testing.TB, text string) float64 {
	tb.Helper()
	v, err := strconv.ParseFloat(text, 64)
	require.NoError(tb, err)
	return v
}

func TestProbesFileAndBED(t *testing.T) {
	h := start(t)
	simulation, err := simulate.Islands{Seed: 1, Islands: 300, Samples: 8, Hyper: 0.1, Intensities: true}.Simulate()
	require.NoError(t, err)
	e := simulation.Experiment
	whole := h.store(e)

	probes := labfiles.TSV(t, e.Probes.Columns())
	e.Probes = experiment.Probes{Names: e.Probes.Names}
	_, err = h.RunJob(t.Context(), h.store(e).ID, api.JobRequest{Method: "quantile"})
	assert.Contains(t, problemOf(t, err).Detail, "needs CpG islands")
	joined := h.upload(append(h.parts(e), file("probes", "probes.tsv", probes))...)
	assert.Equal(t, whole.SHA256, joined.SHA256)
	assert.Equal(t, 300, joined.IslandCount)

	job := h.run(joined, "quantile", nil)
	assert.Equal(t, "loess", job.Params["normalization"])
	var want strings.Builder
	for _, locus := range h.rows(job, "loci") {
		fmt.Fprintf(&want, "%s\t%.0f\t%.0f\t%s\n", locus["chrom"], locus["start"].(float64)-1, locus["end"], locus["island"])
	}
	require.NotEmpty(t, want.String())
	scoreAndDirection := regexp.MustCompile(`\t\d+\t\+\n`)
	assert.Equal(t, want.String(), scoreAndDirection.ReplaceAllString(h.get(job.Tables["loci"].URL+"?format=bed"), "\n"))
	assert.Equal(t, http.StatusUnprocessableEntity, h.send(http.MethodGet, job.Tables["effects"].URL+"?format=bed", "").status)
	assert.Len(t, parseTSV(t, h.get(job.Tables["effects"].URL+"?format=tsv&filter=island=cgi00007&sort=-sample")), 8)
}

func TestQuantileWithADesign(t *testing.T) {
	h := start(t)
	design := simulate.Islands{Seed: 1, Islands: 400, Samples: 12, Hyper: 0.1, CaseOnly: 0.05, Artefacts: simulate.Artefacts{Patient: 0.4}}
	simulation, err := design.Simulate()
	require.NoError(t, err)
	e := h.store(simulation.Experiment)

	job := h.run(e, "quantile", params{"baseline": simulate.Baseline})
	assert.Equal(t, []any{"patient"}, job.Params["blocks"])
	assert.Equal(t, true, job.Params["copy_number"])
	assert.Regexp(t, `^[1-9]\d* of the 400 tested CpG islands differ between sensitive and resistant`, job.Findings[0])
	assert.Contains(t, job.Findings[1], "false")
	calls := h.rows(job, "calls")
	require.NotEmpty(t, calls)
	assert.Len(t, calls[0]["samples"], 12)

	ofGene := parseTSV(t, h.get(job.Tables["effects"].URL+"?format=tsv&filter=gene=gene00007"))
	assert.Equal(t, slices.Repeat([]string{"CGI00007"}, 12), column(ofGene, "island"))

	again := h.run(e, "quantile", job.Params)
	assert.Equal(t, h.get(job.Tables["differential"].URL+"?format=tsv"), h.get(again.Tables["differential"].URL+"?format=tsv"))

	_, err = h.RunJob(t.Context(), e.ID, api.JobRequest{Method: "quantile", Params: params{"covariates": []any{"patient"}}})
	assert.Contains(t, problemOf(t, err).Detail, "patient")
}
