package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/testing/pgtest"
)

func TestSpecAndItsExamplesAreValid(t *testing.T) {
	spec := loadSpec(t)
	require.NoError(t, spec.Validate(t.Context()))
	examples := 0
	for name, schema := range spec.Components.Schemas {
		for _, example := range schema.Value.Examples {
			assert.NoError(t, schema.Value.VisitJSON(example), name)
			examples++
		}
	}
	assert.Positive(t, examples)
}

func TestProblemsSuitTheClientAndCarryTheRequestID(t *testing.T) {
	h := start(t)
	path := "/v1/jobs/" + uuid.NewString()
	r := h.send(http.MethodGet, path, "", "X-Request-Id", "lims-42")
	assert.Equal(t, "application/problem+json", r.header.Get("Content-Type"))
	assert.Contains(t, r.body, `"request_id":"lims-42"`)

	r = h.send(http.MethodGet, path, "", "Accept", "application/json, text/xml, application/xml, */*")
	assert.Equal(t, "application/json", r.header.Get("Content-Type"))

	r = h.send(http.MethodPut, "/v1/experiments", "")
	assert.Equal(t, http.StatusMethodNotAllowed, r.status)
	assert.Equal(t, []string{"GET", "POST"}, r.header.Values("Allow"))

	assert.Contains(t, h.send(http.MethodGet, "/v1/jobs/42", "").body, "id must be a UUID")
	assert.Contains(t, h.send(http.MethodGet, "/v1/jobs?updated_since=2027-01-04T09:30:00+01:00", "").body, "write + as %2B")

	h.stop()
	assert.Contains(t, h.log.String(), `"request_id":"lims-42","method":"GET","path":"`+path+`","status":404`)
	assert.NotContains(t, h.log.String(), testKey)
}

func TestMetricsCountRequestsUploadsAndJobs(t *testing.T) {
	h := start(t)
	h.mlda(h.store(small(t)), params{"baseline": "sensitive"})
	h.send(http.MethodPost, "/v1/experiments", "no table")
	for _, want := range []string{
		`dmh_http_requests_total{method="POST",route="/v1/experiments/{id}/jobs",status="200"} 1`,
		`dmh_uploads_total{outcome="stored"} 1`,
		`dmh_uploads_total{outcome="refused"} 1`,
		`dmh_job_duration_seconds_count{method="mlda",state="succeeded"} 1`,
		`dmh_queue_oldest_age_seconds 0`,
	} {
		// A client may hold its answer a moment before the server counts it.
		eventually(t, func() bool { return strings.Contains(h.get("/metrics"), want+"\n") }, want)
	}
}

func TestReadinessFollowsTheDatabase(t *testing.T) {
	h := start(t, withWorkers(0))
	h.get("/readyz")
	// The pool keeps the connections that it has, and only new ones fail.
	outside, err := pgx.Connect(t.Context(), pgtest.URL(t))
	require.NoError(t, err)
	defer outside.Close(t.Context())
	_, err = outside.Exec(t.Context(), `ALTER DATABASE `+h.db.Pool().Config().ConnConfig.Database+` ALLOW_CONNECTIONS false`)
	require.NoError(t, err)
	assert.Equal(t, http.StatusServiceUnavailable, h.send(http.MethodGet, "/readyz", "").status)

	h.db.Close()
	assert.Equal(t, http.StatusServiceUnavailable, h.send(http.MethodGet, "/readyz", "").status)
	h.get("/healthz")
	assert.Contains(t, h.get("/metrics"), "dmh_http_requests_total")
}

func TestDocsLoadNothingFromOutside(t *testing.T) {
	h := start(t)
	page := h.get("/docs")
	assert.NotRegexp(t, `(src|href)="(https?:)?//`, page)
	assert.Contains(t, page, "/docs/swagger-ui-bundle.js")
	assert.NotEmpty(t, h.get("/docs/swagger-ui-bundle.js"))
	assert.Contains(t, h.get("/openapi.yaml"), "operationId: createJob")
}
