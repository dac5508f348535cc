package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
)

var fullFaults = flag.Bool("faults", false, "run the fault test with 1,000 jobs, and several rounds of faults")

var (
	quickJob = api.JobRequest{Method: "compare", Params: map[string]any{"baseline": "sensitive", "bootstraps": 20, "permutations": 10}}
	longJob  = api.JobRequest{Method: "compare", Params: map[string]any{"baseline": "sensitive", "bootstraps": 100_000}}
)

// persist repeats a call on each server in turn, as a LIMS would, until it succeeds.
func persist[T any](t *testing.T, clients []*api.ClientWithResponses, first int, call func(*api.ClientWithResponses) (T, error)) T {
	t.Helper()
	for try := first; ; try++ {
		result, err := call(clients[try%len(clients)])
		if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Status != http.StatusConflict && problem.Status != http.StatusServiceUnavailable {
			t.Error(err)
			return result
		}
		if err == nil || t.Context().Err() != nil {
			return result
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func TestNothingIsLostToFaults(t *testing.T) {
	t.Parallel()
	jobs, rounds, freeze := 40, 1, 2*time.Second
	if *fullFaults {
		jobs, rounds, freeze = 1000, 3, 22*time.Second // long enough to be given up for dead
	}
	c := newCluster(t, "DMH_MAX_ATTEMPTS=100")
	servers := c.servers("--workers=0")
	require.Equal(t, 1, c.count(`SELECT count(*) FROM goose_db_version WHERE version_id = 1`))
	workers := []*node{c.worker(), c.worker(), c.worker()}
	impatient := api.WithHTTPClient(&http.Client{Timeout: 3 * time.Second})
	clients, client := []*api.ClientWithResponses{servers[0].client(t, impatient), servers[1].client(t, impatient)}, servers[0].client(t)

	calm, err := client.Upload(t.Context(), nil, exampleParts(t)...)
	require.NoError(t, err)
	undisturbed, err := client.RunJob(t.Context(), calm.ID, quickJob)
	require.NoError(t, err)
	var events sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { events.Store(r.Header.Get("webhook-id"), true) }))
	defer receiver.Close()
	_, err = client.CreateWebhookWithResponse(t.Context(), api.WebhookRequest{URL: receiver.URL})
	require.NoError(t, err)

	// Each fault lets another share of the work in, so that it strikes some in flight.
	const jobsPerUpload = 5
	var (
		posting sync.WaitGroup
		posted  int
	)
	post := func(upTo int) {
		for ; posted < upTo; posted += jobsPerUpload {
			batch := posted
			posting.Go(func() {
				e := persist(t, clients, batch, func(client *api.ClientWithResponses) (*api.Experiment, error) {
					return client.Upload(t.Context(), &api.CreateExperimentParams{IdempotencyKey: new(fmt.Sprint(batch))}, exampleParts(t)...)
				})
				for i := batch; i < batch+jobsPerUpload && e != nil; i++ {
					persist(t, clients, i, func(client *api.ClientWithResponses) (*api.CreateJobResponse, error) {
						return client.CreateJobWithResponse(t.Context(), e.ID, &api.CreateJobParams{IdempotencyKey: new(fmt.Sprint(i))}, quickJob)
					})
				}
			})
		}
	}
	var thaws sync.WaitGroup
	pause := func(n *node) {
		n.signal(t, syscall.SIGSTOP)
		thaws.Go(func() {
			time.Sleep(freeze)
			n.signal(t, syscall.SIGCONT)
		})
	}
	faults := []func(){
		func() { workers[0].restart(t, syscall.SIGKILL) },
		func() { servers[0].restart(t, syscall.SIGKILL) },
		func() { pause(workers[1]) },
		func() { pause(servers[1]) },
		func() { workers[2].restart(t, syscall.SIGTERM) },
		func() {
			thaws.Wait()
			require.NoError(t, c.postgres.Stop())
			time.Sleep(time.Second)
			c.startPostgres()
		},
	}
	for i := range rounds * len(faults) {
		post(jobs * (i + 1) / (rounds * len(faults)))
		time.Sleep(300 * time.Millisecond)
		faults[i%len(faults)]()
	}
	posting.Wait()

	require.Eventually(t, func() bool {
		return c.count(`SELECT count(*) FROM jobs WHERE finished_at IS NULL`)+c.count(`SELECT count(*) FROM deliveries WHERE state = 'pending'`) == 0
	}, 5*time.Minute, 200*time.Millisecond)
	t.Log(c.count(`SELECT sum(attempt - 1) FROM jobs`), "attempts were replaced")
	heard := 0
	for range events.Range {
		heard++
	}
	assert.Equal(t, jobs, heard)
	assert.Equal(t, jobs+1, c.count(`SELECT count(*) FROM jobs WHERE state = 'succeeded'`))
	assert.Equal(t, jobs/jobsPerUpload+1, c.count(`SELECT count(*) FROM experiments`))

	// Every experiment has the first one's bytes, once, and every job the first one's.
	const contents = `SELECT count(DISTINCT content) FROM (
		SELECT coalesce(md5(string_agg(t.name || md5(c.data), '' ORDER BY t.name, c.position)), '') AS content
		FROM %ss o LEFT JOIN tables t ON t.%[1]s_id = o.id LEFT JOIN table_columns c ON c.table_id = t.id GROUP BY o.id) AS each`
	assert.Equal(t, 1, c.count(fmt.Sprintf(contents, "experiment")))
	assert.Equal(t, 1, c.count(fmt.Sprintf(contents, "job")))
	assert.Positive(t, undisturbed.Tables["loci"].Rows)
}

func TestJobThatKeepsKillingItsWorkersFails(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "DMH_MAX_ATTEMPTS=2")
	client, worker := c.server("--workers=0").client(t), c.worker("--workers=1")
	e, err := client.Upload(t.Context(), nil, exampleParts(t)...)
	require.NoError(t, err)
	posted, err := client.CreateJobWithResponse(t.Context(), e.ID, nil, longJob)
	require.NoError(t, err)

	for attempt := 1; attempt <= 2; attempt++ {
		killed, running := time.Now(), fmt.Sprintf(`SELECT count(*) FROM jobs WHERE state = 'running' AND attempt = %d`, attempt)
		require.Eventually(t, func() bool { return c.count(running) == 1 }, 2*time.Minute, 100*time.Millisecond)
		t.Logf("attempt %d started after %s", attempt, time.Since(killed))
		worker.restart(t, syscall.SIGKILL)
	}
	job, err := client.GetJobWithResponse(t.Context(), posted.JSON202.ID, &api.GetJobParams{Wait: new(120.0)})
	require.NoError(t, err)
	assert.Equal(t, new("the worker died during each of 2 attempts; the job may need more memory than the server has"), job.JSON200.Error)
}
