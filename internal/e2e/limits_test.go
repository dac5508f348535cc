package e2e_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/service"
	"dmh/internal/simulate"
	"dmh/internal/store"
	"dmh/internal/testing/heavy"
	"dmh/internal/testing/pgtest"
)

func (h *harness) assertLimit(r reply, status int, retryAfter, want string) {
	h.tb.Helper()
	assert.Equal(h.tb, []any{status, retryAfter}, []any{r.status, r.header.Get("Retry-After")})
	assert.Contains(h.tb, r.body, want)
}

// open starts an upload, and leaves its body to the test.
func (h *harness) open(length int, start string) net.Conn {
	h.tb.Helper()
	conn, err := new(net.Dialer).DialContext(h.tb.Context(), "tcp", strings.TrimPrefix(h.url, "http://"))
	require.NoError(h.tb, err)
	h.tb.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /v1/experiments HTTP/1.1\r\nHost: dmh\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		h.key, length, start)
	require.NoError(h.tb, err)
	return conn
}

func TestDefaultsAdmitABurstOfAThousandJobs(t *testing.T) {
	h := start(t, withWorkers(0))
	e := h.store(small(t))
	var posting sync.WaitGroup
	for range 50 {
		posting.Go(func() {
			for range 20 {
				h.post(e)
			}
		})
	}
	posting.Wait()
	assert.Equal(t, 1000, pgtest.Count(t, h.db, "jobs"))
}

func TestRateLimitIsPerProject(t *testing.T) {
	admin := start(t, func(c *service.Config) { c.Limits.Rate = 0.4 })
	_, h := admin.newProject("lab")
	admin.assertLimit(admin.send(http.MethodGet, "/v1/jobs", ""), http.StatusTooManyRequests, "3", "0.4 requests a second")
	h.get("/v1/jobs")
}

func TestQueueAndStorageLimits(t *testing.T) {
	roomy := start(t, withWorkers(0))
	e := roomy.store(small(t))
	limit := decode[api.Caller](t, roomy.get("/v1/me")).Project.Usage.StoredBytes * 3 / 2
	h := startOn(t, roomy.db, withWorkers(0), func(c *service.Config) { c.Limits.Quota = store.Quota{UnfinishedJobs: 1, Bytes: limit} })
	job := h.post(e)
	h.assertLimit(h.send(http.MethodPost, experimentPath(e)+"/jobs", mldaJob), http.StatusTooManyRequests, "5", "queue is full")
	h.send(http.MethodPost, jobPath(job)+"/cancel", "")
	h.post(e)

	table := h.get(experimentPath(e) + "/data")
	h.assertLimit(h.send(http.MethodPost, "/v1/experiments", table), http.StatusRequestEntityTooLarge, "", fmt.Sprint("limit of ", limit))
	h.send(http.MethodDelete, experimentPath(e), "")
	h.assertEmpty()
	h.upload(data(table))
}

func TestMetadataIsMeasuredAsItIsStored(t *testing.T) {
	h := start(t, withWorkers(0))
	for _, number := range []string{"1e100000", "1E-16380", "1e99999999999999999999"} {
		r := h.send(http.MethodPost, `/v1/experiments?metadata={"a":`+number+`}`, tinyTable)
		h.assertLimit(r, http.StatusRequestEntityTooLarge, "", "numbers written out")
	}
	create[api.Experiment](h, `/v1/experiments?metadata={"a":1e-30,"b":"1e100000"}`, tinyTable)
}

func TestSlowSenderIsCutOffButALongWaitIsNot(t *testing.T) {
	h := start(t, withWorkers(0), func(c *service.Config) { c.Limits.Patience = 500 * time.Millisecond })
	answer, err := io.ReadAll(h.open(1000, tinyTable))
	require.NoError(t, err)
	assert.Contains(t, string(answer), "HTTP/1.1 408")
	h.assertEmpty()

	r := h.send(http.MethodPost, experimentPath(h.store(small(t)))+"/jobs?wait=1", mldaJob)
	assert.Equal(t, api.JobStateQueued, decode[api.Job](t, r.body).State)
}

func TestUploadsWaitForMemoryOrAreTurnedAway(t *testing.T) {
	h := start(t, func(c *service.Config) {
		c.MemoryBytes = 12 << 20
		c.Limits.MemoryWait = 50 * time.Millisecond
	})
	rows := func(n int) string { return tinyHeader + strings.Repeat("p\t1\t700\t900\n", n) }
	var (
		stalled []net.Conn
		r       reply
	)
	eventually(t, func() bool {
		// Either upload may get the memory first, so each round has a new one that stalls.
		stalled = append(stalled, h.open(1<<20, tinyHeader))
		r = h.send(http.MethodPost, "/v1/experiments?dry_run=true", tinyTable)
		return r.status != http.StatusOK
	}, "an upload that stalls holds the memory of its buffers")
	h.assertLimit(r, http.StatusServiceUnavailable, "5", "memory is taken")

	for _, conn := range stalled {
		require.NoError(t, conn.Close())
	}
	eventually(t, func() bool {
		return h.send(http.MethodPost, "/v1/experiments?dry_run=true", tinyTable).status == http.StatusOK
	}, "it is given back")
	h.assertLimit(h.send(http.MethodPost, "/v1/experiments", rows(100_000)), http.StatusRequestEntityTooLarge, "", "too large for this server")
}

func TestLargeQueriesNeedMemoryAndPlainPagesDoNot(t *testing.T) {
	simulation, err := simulate.Digestion{Seed: 7, Probes: 60_000, Samples: 6, Loci: 300}.Simulate()
	require.NoError(t, err)
	h := start(t)
	scores := jobPath(h.run(h.store(simulation.Experiment), "ratio", params{"baseline": "sensitive"})) + "/scores?format="
	cramped := startOn(t, h.db, func(c *service.Config) { c.MemoryBytes = 1 << 20 })
	cramped.get(scores + "json&limit=100")
	for _, query := range []string{"json&limit=100000", "tsv&sort=difference", "json" + strings.Repeat("&filter=difference!=0", 20)} {
		cramped.assertLimit(cramped.send(http.MethodGet, scores+query, ""), http.StatusRequestEntityTooLarge, "", "too large for this server")
	}
}

func TestRestoredDumpServesIdenticalResults(t *testing.T) {
	admin := start(t)
	_, h := admin.newProject("lab")
	e := h.store(small(t))
	job := h.mlda(e, params{"baseline": "sensitive"})
	paths := []string{experimentPath(e), experimentPath(e) + "/data", jobPath(job), "/v1/me"}
	for _, link := range job.Tables {
		paths = append(paths, link.URL+"?format=tsv")
	}

	url := pgtest.URL(t)
	pgtest.Program(t, pgtest.Dump(t, h.db), "psql", "--set", "ON_ERROR_STOP=1", url)
	db, err := store.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	restored := startOn(t, db).as(h.key)
	for _, path := range paths {
		assert.Equal(t, h.get(path), restored.get(path), path)
	}
	assert.Equal(t, h.tsv(job, "scores"), restored.tsv(restored.mlda(e, job.Params), "scores"))
}

const ratioJob = `{"method": "ratio", "params": {"baseline": "sensitive"}}`

func TestJobsWithLargeSheetsMakeShortPagesAndCountAsStorage(t *testing.T) {
	const jobs = 8
	h := start(t, withWorkers(0))
	table, samples := heavy.LargeSheet(1000)
	e := h.upload(data(table), sheet(samples))
	plain := h.unchecked() // The check of such answers takes seconds.
	for range jobs {
		create[struct{}](plain, experimentPath(e)+"/jobs", ratioJob)
	}
	assert.Greater(t, decode[api.Caller](t, h.get("/v1/me")).Project.Usage.StoredBytes, int64(jobs*500_000))

	type item struct{ ID string }
	type page struct{ Items []item }
	assert.Less(t, len(decode[page](t, plain.get("/v1/jobs?limit=1000")).Items), jobs)
	newestFirst := listAll[item](plain, "/v1/jobs?limit=1000")
	oldestFirst := listAll[item](plain, "/v1/jobs?limit=1000&updated_since=2000-01-01T00:00:00Z")
	slices.Reverse(oldestFirst)
	assert.Len(t, newestFirst, jobs)
	assert.Equal(t, newestFirst, oldestFirst)

	cramped := startOn(t, h.db, withWorkers(0), func(c *service.Config) { c.MemoryBytes = 8 << 20 })
	assert.Len(t, decode[page](t, cramped.get("/v1/jobs")).Items, 1)
	tiny := startOn(t, h.db, withWorkers(0), func(c *service.Config) { c.MemoryBytes = 1 << 20 })
	tiny.assertLimit(tiny.send(http.MethodGet, experimentPath(e), ""), http.StatusRequestEntityTooLarge, "", "too large for this server")
}
