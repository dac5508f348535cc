package e2e_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/testing/pgtest"
)

func jobPath(job *api.Job) string {
	return "/v1/jobs/" + job.ID.String()
}

func TestJobCarriesItsProvenanceAndParamsThatRepeatIt(t *testing.T) {
	h := start(t)
	e := h.store(small(t))
	r := h.send(http.MethodPost, experimentPath(e)+"/jobs?wait=60", `{"method": "mlda", "params": {"baseline": "sensitive"}}`)
	require.Equal(t, http.StatusOK, r.status, r.body)
	job := new(decode[api.Job](t, r.body))

	assert.Equal(t, jobPath(job), r.header.Get("Location"))
	assert.Equal(t, api.JobStateSucceeded, job.State)
	assert.Equal(t, 1.0, job.Progress)
	assert.Equal(t, "resistant", job.Params["case"])
	assert.Equal(t, e.SHA256, job.Provenance.InputSHA256)
	assert.Contains(t, *job.Provenance.Build, "dmh ")

	again := h.mlda(e, job.Params)
	methods := decode[api.MethodList](t, h.get("/v1/methods"))
	require.Len(t, job.Tables, len(methods.Items[0].Tables))
	for _, table := range methods.Items[0].Tables {
		assert.Len(t, h.rows(job, table.Name), job.Tables[table.Name].Rows, table.Name)
		assert.Equal(t, h.tsv(job, table.Name), h.tsv(again, table.Name), table.Name)
	}
}

func TestBadRequestsQueueNothing(t *testing.T) {
	h := start(t)
	jobs := experimentPath(h.store(small(t))) + "/jobs"
	for _, test := range []struct {
		query, body string
		status      int
		want        string
	}{
		{"", `{"method": "mlda"}`, 422, "the classes are sensitive, resistant"},
		{"", `{"method": "mlda", "params": {"baseline": "sensitive", "trim": 2}}`, 422, "trim must be"},
		{"", `{"method": "mlda", "params": {"baseline": "sensitive", "pvalue": 0.1}}`, 422, "unknown parameter"},
		{"", `{"method": "other"}`, 422, "unknown method"},
		{"", `{"method": "mlda", "baseline": "sensitive"}`, 400, "baseline"},
		{"", `{"params": {}}`, 400, "method"},
		{"", `{"method": `, 400, "body"},
		{"", `{"method": "` + strings.Repeat("m", 2<<20) + `"}`, 413, "limit"},
		{"?wait=soon", `{"method": "mlda", "params": {"baseline": "sensitive"}}`, 400, "wait"},
		{"?wait=NaN", `{"method": "mlda", "params": {"baseline": "sensitive"}}`, 400, "wait"},
		{"?wiat=1", `{"method": "mlda", "params": {"baseline": "sensitive"}}`, 400, "this route takes wait"},
	} {
		r := h.send(http.MethodPost, jobs+test.query, test.body)
		assert.Equal(t, test.status, r.status, r.body)
		assert.Contains(t, decode[api.Problem](t, r.body).Detail, test.want)
	}
	assert.Zero(t, pgtest.Count(t, h.db, "jobs"))
	assert.Zero(t, pgtest.Count(t, h.db, "river_job"))
}

func TestRestartKeepsResultsAndFinishesQueuedJobs(t *testing.T) {
	h := start(t)
	e := h.store(small(t))
	finished := h.mlda(e, params{"baseline": "sensitive"})
	want := h.tsv(finished, "scores")
	h.stop()

	h = startOn(t, h.db, withWorkers(0))
	queued := h.post(e)
	cancelled := h.post(e)
	assert.Equal(t, api.JobStateQueued, decode[api.Job](t, h.get(jobPath(queued)+"?wait=0.05")).State)
	assert.Equal(t, http.StatusConflict, h.send(http.MethodGet, jobPath(queued)+"/loci", "").status)
	assert.Contains(t, h.get("/metrics"), "dmh_queue_depth 2\n")
	for range 2 {
		assert.Equal(t, http.StatusOK, h.send(http.MethodPost, jobPath(cancelled)+"/cancel", "").status)
	}
	assert.Equal(t, http.StatusConflict, h.send(http.MethodPost, jobPath(finished)+"/cancel", "").status)
	h.stop()

	h = startOn(t, h.db)
	assert.Equal(t, want, h.tsv(finished, "scores"))
	assert.Equal(t, want, h.tsv(h.await(queued), "scores"))
	assert.Empty(t, h.await(cancelled).Tables)
	for query, want := range map[string]int{"state=succeeded": 2, "state=cancelled": 1, "method=sam": 0, "experiment_id=" + e.ID.String(): 3} {
		assert.Len(t, decode[api.JobList](t, h.get("/v1/jobs?"+query)).Items, want, query)
	}
}

func TestResultTablesPageFilterSortAndExport(t *testing.T) {
	h := start(t)
	job := h.mlda(h.store(small(t)), params{"baseline": "sensitive"})
	want := slices.DeleteFunc(h.rows(job, "residuals"), func(row map[string]any) bool { return row["case_score"].(float64) <= 0.5 })
	slices.SortStableFunc(want, func(a, b map[string]any) int { return -strings.Compare(a["probe"].(string), b["probe"].(string)) })
	require.Greater(t, len(want), 100)

	query := job.Tables["residuals"].URL + "?sort=-probe&filter=" + url.QueryEscape("case_score>0.5")
	var got []map[string]any
	for path := new(query + "&limit=70"); path != nil; {
		page := decode[api.TablePage](t, h.get(*path))
		assert.Equal(t, len(want), page.Total)
		got = append(got, page.Items...)
		path = page.Next
	}
	assert.Equal(t, want, got)

	tsv := h.get(query + "&format=tsv&limit=1")
	assert.Len(t, parseTSV(t, tsv), len(want))
	assert.Equal(t, strings.ReplaceAll(tsv, "\t", ","), h.get(query+"&format=csv"))

	for path, status := range map[string]int{
		"/loci?filter=size>1": 400, "/loci?sort=size": 400, "/loci?limit=0": 400, "/loci?format=xml": 400, "/other": 404,
	} {
		assert.Equal(t, status, h.send(http.MethodGet, jobPath(job)+path, "").status, path)
	}
}
