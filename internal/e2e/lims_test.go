package e2e_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/store"
	"dmh/internal/testing/pgtest"
)

const mldaJob = `{"method": "mlda", "params": {"baseline": "sensitive"}}`

func TestExternalIDsAndMetadata(t *testing.T) {
	h := start(t, withWorkers(0))
	tagged := api.CreateExperimentParams{ExternalID: new("E-1"), Metadata: new(`{"order": 12345678901234567890, "lab": "a=b"}`)}
	e := h.uploadWith(tagged, data(tinyTable), sheet("sample\texternal_id\ttissue\nA\tS-9\tovary\n"))
	other := h.store(small(t))
	assert.Contains(t, string(e.Metadata), "12345678901234567890")
	assert.Equal(t, "sample\tclass\texternal_id\ttissue\nA\tNA\tS-9\tovary\n", h.get(experimentPath(e)+"/samples"))

	_, err := h.Upload(t.Context(), &tagged, data(tinyTable))
	assert.Equal(t, http.StatusConflict, problemOf(t, err).Status)
	assert.Contains(t, problemOf(t, err).Detail, experimentPath(e))
	assert.Equal(t, http.StatusConflict, h.send(http.MethodPatch, experimentPath(other), `{"external_id": "E-1"}`).status)
	_, elsewhere := h.newProject("other")
	elsewhere.uploadWith(tagged, data(tinyTable))

	job := `{"method": "mlda", "params": {"baseline": "sensitive"}, "external_id": "J-1", "metadata": {"rush": true}}`
	create[api.Job](h, experimentPath(other)+"/jobs", job)
	h.post(other)
	assert.Equal(t, http.StatusConflict, h.send(http.MethodPost, experimentPath(other)+"/jobs", job).status)
	for query, want := range map[string]int{
		"experiments?external_id=E-1": 1, "experiments?metadata=order%3D12345678901234567890&metadata=lab%3Da%3Db": 1, "experiments?metadata=order%3D1": 0,
		"experiments?sample_external_id=S-9": 1, "experiments?sample_metadata=tissue%3Dovary": 1, "experiments?sample_metadata=tissue%3Dskin": 0,
		"jobs?external_id=J-1": 1, "jobs?metadata=rush%3Dtrue": 1, "jobs?state=queued": 2,
	} {
		assert.Len(t, listAll[json.RawMessage](h, "/v1/"+query), want, query)
	}

	emptied := []api.SampleUpdate{{Name: "A", Metadata: &map[string]string{}}}
	update, err := h.UpdateExperimentWithResponse(t.Context(), e.ID, api.ExperimentUpdate{Samples: &emptied})
	require.NoError(t, err)
	assert.Equal(t, e.ExternalID, update.JSON200.ExternalID)
	assert.Equal(t, e.Metadata, update.JSON200.Metadata)
	assert.Equal(t, new("S-9"), update.JSON200.Samples[0].ExternalID)
	assert.Contains(t, h.send(http.MethodPatch, experimentPath(e), `{"external_id": null, "metadata": {}}`).body, `"external_id":null,"files"`)
	assert.Equal(t, http.StatusBadRequest, h.send(http.MethodPost, "/v1/experiments?metadata=%5B1%5D", tinyTable).status)
}

func TestPollingByTimeMissesNoChange(t *testing.T) {
	const posters, each = 6, 10
	h := start(t)
	e := h.store(small(t))
	var posting sync.WaitGroup
	defer posting.Wait()
	for range posters {
		posting.Go(func() {
			for range each {
				h.post(e)
			}
		})
	}

	ended := map[uuid.UUID]bool{}
	var since time.Time
	eventually(t, func() bool {
		for _, job := range listAll[api.Job](h, "/v1/jobs?limit=3&updated_since="+url.QueryEscape(since.Format(time.RFC3339Nano))) {
			assert.False(t, job.UpdatedAt.Before(since))
			since = job.UpdatedAt.Add(time.Microsecond)
			if job.FinishedAt != nil {
				ended[job.ID] = true
			}
		}
		return len(ended) == posters*each
	}, "every job is seen to end")
}

func TestPollingLearnsOfDeletions(t *testing.T) {
	admin := start(t, withWorkers(0))
	_, h := admin.newProject("lab")
	e := h.uploadWith(api.CreateExperimentParams{ExternalID: new("E-1")}, h.parts(small(t))...)
	jobs := []*api.Job{h.post(e), h.post(e), h.post(e)}
	since := "?limit=1&updated_since=" + url.QueryEscape(jobs[2].UpdatedAt.Add(time.Microsecond).Format(time.RFC3339Nano))
	h.send(http.MethodDelete, jobPath(jobs[2]), "")
	h.send(http.MethodDelete, experimentPath(e), "")

	deletions := listAll[api.Deletion](h, "/v1/deletions"+since)
	require.Len(t, deletions, 4)
	for i, id := range []uuid.UUID{jobs[2].ID, jobs[0].ID, jobs[1].ID, e.ID} {
		assert.Equal(t, id, deletions[i].ID)
	}
	assert.Equal(t, api.DeletionResourceJob, deletions[0].Resource)
	assert.Equal(t, api.DeletionResourceExperiment, deletions[3].Resource)
	assert.Equal(t, e.ExternalID, deletions[3].ExternalID)

	slices.Reverse(deletions)
	assert.Equal(t, deletions, listAll[api.Deletion](h, "/v1/deletions?limit=1"), "without a time, the latest comes first")

	assert.Empty(t, listAll[api.Job](h, "/v1/jobs"+since), "the other lists show nothing new to their pollers")
	assert.Empty(t, listAll[api.Deletion](admin, "/v1/deletions"))
}

func TestFiftyRetriesMakeOneResource(t *testing.T) {
	h := start(t, withWorkers(0))
	_, other := h.newProject("other")
	for table, request := range map[string]func(*harness) (path, body string){
		"experiments": func(*harness) (string, string) { return "/v1/experiments", tinyTable },
		"jobs":        func(h *harness) (string, string) { return experimentPath(h.store(small(t))) + "/jobs", mldaJob },
	} {
		locations := map[string]bool{}
		for _, h := range []*harness{h, other} {
			path, body := request(h)
			before := pgtest.Count(t, h.db, table)
			replies := make([]reply, 50)
			var retries sync.WaitGroup
			for i := range replies {
				retries.Go(func() { replies[i] = h.send(http.MethodPost, path, body, "Idempotency-Key", "once") })
			}
			retries.Wait()
			for _, r := range append(replies, h.send(http.MethodPost, path, body, "Idempotency-Key", "once")) {
				if r.status == http.StatusConflict {
					assert.Equal(t, "1", r.header.Get("Retry-After"))
				} else if assert.Less(t, r.status, 300, r.body) {
					locations[r.header.Get("Location")] = true
				}
			}
			assert.Equal(t, before+1, pgtest.Count(t, h.db, table))
		}
		assert.Len(t, locations, 2, "one for each project")
	}
}

func TestIdempotencyKeysGoByContent(t *testing.T) {
	h := start(t, withWorkers(0))
	keyed := api.CreateExperimentParams{IdempotencyKey: new("k")}
	samples := "sample\tclass\nA\tx\n"
	status := func(parts ...api.Part) int {
		_, err := h.Upload(t.Context(), &keyed, parts...)
		return problemOf(t, err).Status
	}
	require.Equal(t, http.StatusUnprocessableEntity, status(data("no table")), "a refusal frees the key")
	first := h.uploadWith(keyed, data(tinyTable), sheet(samples))
	assert.Equal(t, first, h.uploadWith(keyed, sheet(samples), data(tinyTable)), "each form has another boundary")
	assert.Equal(t, http.StatusUnprocessableEntity, status(data(tinyTable)))
	assert.Equal(t, http.StatusUnprocessableEntity, status(data(tinyTable), sheet(samples), file("name", "", "other")))

	h.exec(`UPDATE idempotency_keys SET expires_at = expires_at - interval '24 hours'`)
	inFlight, err := store.Scope{Store: h.db, ProjectID: store.DefaultProject}.Claim(t.Context(), "experiments", keyed.IdempotencyKey)
	require.NoError(t, err)
	assert.Equal(t, http.StatusConflict, status(data(tinyTable)))
	inFlight.Release()
	assert.NotEqual(t, first.ID, h.uploadWith(keyed, data(tinyTable)).ID)

	jobs := experimentPath(h.store(small(t))) + "/jobs"
	post := func(body string) reply { return h.send(http.MethodPost, jobs, body, "Idempotency-Key", "k") }
	assert.Equal(t, post(mldaJob).body, post(`{"params":{"baseline":"sensitive"},"method":"mlda"}`).body)
	assert.Equal(t, http.StatusUnprocessableEntity, post(`{"method": "mlda", "params": {"baseline": "resistant"}}`).status)
}
