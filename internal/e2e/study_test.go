package e2e_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
)

// studyWithSheet has two classes, three batches that cross them, and ages.
func studyWithSheet(t *testing.T) *experiment.Experiment {
	t.Helper()
	simulation, err := simulate.Islands{Seed: 14, Islands: 400, Samples: 12, Differential: 0.1, Missing: 0.01, Intensities: true}.Simulate()
	require.NoError(t, err)
	for i := range simulation.Experiment.Samples {
		simulation.Experiment.Samples[i].Metadata = map[string]string{"batch": fmt.Sprint(i % 3), "age": fmt.Sprint(30 + 4*i)}
	}
	return simulation.Experiment
}

func underJob(job *api.Job, rest string) string {
	return fmt.Sprintf("/v1/jobs/%s/%s", job.ID, rest)
}

func TestOverviewThroughHTTP(t *testing.T) {
	t.Parallel()
	h := start(t)
	job := h.run(h.store(studyWithSheet(t)), "overview", nil)

	assert.Contains(t, parseTSV(t, h.tsv(job, "ratios"))[0], "S12")
	assert.Len(t, h.rows(job, "correlations"), 12)
	assert.Equal(t, "class", h.rows(job, "associations")[0]["column"])
	assert.Contains(t, h.get(underJob(job, "ratios?format=bedgraph&class=resistant")), "chr1\t")

	for figure, want := range map[string]string{
		"components.svg":              "Samples by class",
		"components.svg?column=age":   "Samples by age",
		"components.svg?column=batch": "Samples by batch",
		"correlations.svg":            "S07",
		"densities.svg":               "After normalisation (loess)",
	} {
		assert.Contains(t, svgTexts(t, h.get(underJob(job, "plots/"+figure))), want)
	}
	assert.Equal(t, http.StatusNotFound, h.send(http.MethodGet, underJob(job, "plots/components.svg?column=nope"), "").status)
	assert.Contains(t, h.get(underJob(job, "report")), "The column class goes with component 1")
}

func TestOverviewOfOneSampleHasAReport(t *testing.T) {
	t.Parallel()
	h := start(t)
	job := h.run(h.upload(data("probe\tA\np1\t-1\np2\t0.5\n")), "overview", nil)
	assert.Empty(t, h.rows(job, "associations"))
	assert.Contains(t, h.get(underJob(job, "report")), "nothing to compare")
}

func TestLinearThroughHTTP(t *testing.T) {
	t.Parallel()
	h := start(t)
	e := h.store(studyWithSheet(t))
	for statistic, given := range map[string]params{
		"case_mean":  {"baseline": simulate.Baseline},
		"means":      {"factor": "class"},
		"difference": {"trend": "age"},
	} {
		job := h.run(e, "linear", given)
		assert.Equal(t, []any{"batch"}, job.Params["blocks"])
		loci := h.rows(job, "loci")
		require.NotEmpty(t, loci)
		assert.Contains(t, loci[0], statistic)
		assert.Contains(t, h.get(underJob(job, "report")), "batch as a block")
	}

	refused := h.send(http.MethodPost, fmt.Sprintf("/v1/experiments/%s/jobs", e.ID), `{"method": "linear", "params": {"trend": "class"}}`)
	assert.Equal(t, http.StatusUnprocessableEntity, refused.status)
	assert.Contains(t, refused.body, `\"class\" must hold plain numbers`)
}

func TestQualityCheckAsTSV(t *testing.T) {
	t.Parallel()
	h := start(t)
	study := studyWithSheet(t)
	ids := study.ArrayIDs()
	for field, values := range study.Arrays[ids[2]].Values {
		for row, value := range values {
			study.Arrays[ids[7]].Values[field][row] = value + float64(row%3)
		}
	}
	e := h.store(study)

	rows := parseTSV(t, h.get(fmt.Sprintf("/v1/experiments/%s/qc?format=tsv", e.ID)))
	require.Len(t, rows, len(ids))
	assert.Contains(t, rows[7]["warning"], "array S08.1 is a near copy of S03.1")
	assert.Contains(t, rows[7], "log_ratio_p05")
	assert.Contains(t, h.run(e, "overview", nil).Warnings, rows[7]["warning"])
}
