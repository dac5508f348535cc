package e2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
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
	e.Probes.Island, e.Probes.Gene, e.Probes.Chrom, e.Probes.Start, e.Probes.End = nil, nil, nil, nil, nil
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
