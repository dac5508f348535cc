package e2e_test

import (
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/service"
	"dmh/internal/testing/pgtest"
)

func TestEveryRouteRefusesEveryWrongKey(t *testing.T) {
	admin := start(t, withLocalWebhooks)
	keys, owner := admin.newProject("owner")
	_, stranger := admin.newProject("stranger")
	issue := func(role string) api.Key { return create[api.Key](admin, keys, `{"role": "`+role+`"}`) }
	reader := issue("reader")
	revoked := issue("writer")
	expired := issue("writer")
	require.Equal(t, http.StatusNoContent, admin.send(http.MethodDelete, keys+"/"+revoked.ID.String(), "").status)
	admin.exec(`UPDATE keys SET expires_at = now() WHERE id = $1`, expired.ID)

	hook := create[api.Webhook](owner, "/v1/webhooks", `{"url": "`+newReceiver(t).URL+`"}`)
	e := owner.store(small(t))
	job := owner.mlda(e, params{"baseline": "sensitive"})
	fill := strings.NewReplacer(
		"experiments/{id}", "experiments/"+e.ID.String(), "jobs/{id}", "jobs/"+job.ID.String(), "{table}", "loci", "{figure}", "scores.svg",
		"webhooks/{id}", "webhooks/"+hook.ID.String(), "deliveries/{id}", "deliveries/"+owner.deliveries(hook)[0].ID.String(),
		"/v1/projects/{id}/keys", keys, "{key_id}", reader.ID.String())
	bodies := map[string]string{http.MethodPost: `{"method": "mlda"}`, http.MethodPatch: `{}`}
	changes := pgtest.Count(t, admin.db, "audit_log")

	for template, item := range loadSpec(t).Paths.Map() {
		for method := range item.Operations() {
			path := fill.Replace(template)
			expect := func(h *harness, status int) {
				assert.Equal(t, status, h.send(method, path, bodies[method]).status, "%s %s", method, template)
			}
			if !strings.HasPrefix(path, "/v1") {
				expect(admin.as(""), http.StatusOK)
				continue
			}
			for _, key := range []string{"", "dmh_UNKNOWN", revoked.Key, expired.Key} {
				expect(admin.as(key), http.StatusUnauthorized)
			}

			isAdmins := strings.HasPrefix(path, "/v1/projects") || path == "/v1/audit"
			if isAdmins || method != http.MethodGet || strings.HasPrefix(path, "/v1/webhooks") {
				expect(admin.as(reader.Key), http.StatusForbidden)
			} else {
				expect(admin.as(reader.Key), http.StatusOK)
			}
			switch {
			case isAdmins:
				expect(owner, http.StatusForbidden)
				expect(stranger, http.StatusForbidden)
			case path != template:
				expect(stranger, http.StatusNotFound)
				if !strings.HasSuffix(path, "/cancel") {
					expect(admin, http.StatusNotFound)
				}
			case method == http.MethodGet:
				assert.NotRegexp(t, e.ID.String()+"|"+hook.ID.String(), stranger.get(path), path)
			}
		}
	}
	_, err := stranger.Upload(t.Context(), &api.CreateExperimentParams{Extends: &e.ID}, data(tinyTable))
	assert.Equal(t, http.StatusNotFound, problemOf(t, err).Status)
	assert.Equal(t, changes, pgtest.Count(t, admin.db, "audit_log"))

	everything := admin.log.String() + admin.get("/metrics") + admin.get(keys) + admin.get("/v1/audit") + pgtest.Dump(t, admin.db) +
		admin.as(revoked.Key).send(http.MethodGet, "/v1/jobs", "").body + admin.as(reader.Key).send(http.MethodGet, "/v1/audit", "").body
	require.Contains(t, everything, "COPY public.keys")
	for _, key := range []string{testKey, owner.key, stranger.key, reader.Key, revoked.Key, expired.Key} {
		assert.False(t, strings.Contains(everything, key) || strings.Contains(everything, hex.EncodeToString([]byte(key))))
	}
}

func TestOnlyTheAdminListsAndCancelsAnotherProjectsJobs(t *testing.T) {
	admin := start(t, withWorkers(0))
	_, owner := admin.newProject("owner")
	_, stranger := admin.newProject("stranger")
	job := owner.post(owner.store(small(t)))
	project := decode[api.Caller](t, owner.get("/v1/me")).Project.ID.String()

	assert.Empty(t, listAll[api.Job](admin, "/v1/jobs"))
	assert.Equal(t, []api.Job{*job}, listAll[api.Job](admin, "/v1/jobs?project_id="+project))
	assert.Equal(t, http.StatusForbidden, stranger.send(http.MethodGet, "/v1/jobs?project_id="+project, "").status)
	assert.Equal(t, http.StatusNotFound, admin.send(http.MethodGet, "/v1/jobs?project_id="+job.ID.String(), "").status)

	assert.Equal(t, http.StatusOK, admin.send(http.MethodPost, jobPath(job)+"/cancel", "").status)
	assert.Equal(t, api.JobStateCancelled, owner.await(job).State)
	latest := listAll[api.AuditEntry](admin, "/v1/audit?project_id="+project)[0]
	assert.Equal(t, "job.cancel", latest.Action)
	assert.Nil(t, latest.KeyID)
}

func TestKeyAsABasicPassword(t *testing.T) {
	h := start(t)
	_, writer := h.newProject("lab")
	r := h.send(http.MethodGet, "/v1/me", "", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("lims:"+writer.key)))
	assert.Equal(t, "lab", decode[api.Caller](t, r.body).Project.Name)

	assert.Len(t, h.as("").send(http.MethodGet, "/v1/me", "").header.Values("WWW-Authenticate"), 2)
	fromBrowser := h.as("").send(http.MethodGet, "/v1/me", "", "Sec-Fetch-Mode", "cors")
	assert.Equal(t, []string{`Bearer realm="dmh"`}, fromBrowser.header.Values("WWW-Authenticate"))
	assert.Equal(t, http.StatusConflict, h.send(http.MethodPost, "/v1/projects", `{"name": "lab"}`).status)
}

func TestOnlyListedOriginsMayCall(t *testing.T) {
	const portal = "https://portal.example.org"
	preflight := func(h *harness, origin string) string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodOptions, h.url+"/v1/jobs", nil)
		require.NoError(t, err)
		request.Close = true
		request.Header = http.Header{"Origin": {origin}, "Access-Control-Request-Method": {"GET"}, "Access-Control-Request-Headers": {"authorization"}}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.Header.Get("Access-Control-Allow-Origin")
	}
	listed := start(t, func(c *service.Config) { c.Origins = []string{portal} })
	assert.Equal(t, portal, preflight(listed, portal))
	assert.Empty(t, preflight(listed, "https://other.example.org"))
	assert.Empty(t, preflight(start(t), portal))
}

func TestAuditLogAndUsageFollowEachChange(t *testing.T) {
	admin := start(t)
	_, h := admin.newProject("lab")
	e := h.store(small(t))
	me := func() api.Project { return decode[api.Caller](t, h.get("/v1/me")).Project }
	uploaded := me().Usage.StoredBytes
	job := h.mlda(e, params{"baseline": "sensitive"})
	assert.Equal(t, http.StatusConflict, h.send(http.MethodPost, jobPath(job)+"/cancel", "").status)
	assert.Equal(t, http.StatusUnprocessableEntity, h.send(http.MethodPatch, experimentPath(e), `{"samples": [{"name": "none"}]}`).status)
	h.send(http.MethodPatch, experimentPath(e), `{"name": "new"}`, "X-Request-Id", "renaming")

	var stored int64
	row := admin.db.Pool().QueryRow(t.Context(), `
		SELECT (SELECT sum(length(data)) FROM table_columns) + octet_length(samples::text) + octet_length(params::text) FROM jobs`)
	require.NoError(t, row.Scan(&stored))
	usage := me().Usage
	assert.Equal(t, api.Usage{Experiments: 1, Jobs: 1, JobSeconds: usage.JobSeconds, StoredBytes: stored}, usage)
	assert.Greater(t, stored, uploaded)

	assert.Equal(t, http.StatusNoContent, h.send(http.MethodDelete, jobPath(job), "").status)
	assert.Equal(t, http.StatusNotFound, h.send(http.MethodGet, jobPath(job)+"/loci", "").status)
	assert.Equal(t, api.Usage{Experiments: 1, StoredBytes: uploaded}, me().Usage)
	h.send(http.MethodDelete, experimentPath(e), "")
	assert.Zero(t, me().Usage)

	entries := listAll[api.AuditEntry](admin, "/v1/audit?limit=2&project_id="+me().ID.String())
	slices.Reverse(entries)
	var actions []string
	for _, entry := range entries {
		actions = append(actions, entry.Action)
	}
	want := []string{"project.create", "key.create", "experiment.create", "job.create", "experiment.update", "job.delete", "experiment.delete"}
	require.Equal(t, want, actions)
	assert.Equal(t, []any{"renaming", e.ID, &entries[1].ResourceID}, []any{entries[4].RequestID, entries[4].ResourceID, entries[4].KeyID})
}
