package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/simulate"
)

var fullFaults = flag.Bool("faults", false, "run the fault test with 1,000 jobs, and several rounds of faults")

var (
	quickJob = api.JobRequest{Method: "compare", Params: map[string]any{"baseline": "sensitive", "bootstraps": 20, "permutations": 10}}
	mldaJob  = api.JobRequest{Method: "mlda", Params: map[string]any{"baseline": "sensitive"}}
	longJob  = api.JobRequest{Method: "compare", Params: map[string]any{"baseline": "sensitive", "bootstraps": 100_000}}
)

// persist repeats a call on each server in turn, as a LIMS would, until it succeeds.
func persist[T any](t *testing.T, clients []*api.ClientWithResponses, first int, call func(*api.ClientWithResponses) (T, error)) T {
	t.Helper()
	for try := first; ; try++ {
		result, err := call(clients[try%len(clients)])
		problem, isAnswer := errors.AsType[*api.Problem](err)
		if isAnswer && problem.Status != http.StatusConflict && problem.Status != http.StatusServiceUnavailable {
			t.Error(err)
			return result
		}
		if err == nil || t.Context().Err() != nil {
			return result
		}
		time.Sleep(100 * time.Millisecond)
	}
}

const (
	jobsPerUpload = 5

	// workerSlots is the number of jobs that the workers of a fault run have in hand at once.
	workerSlots = 3 * 2
)

// faultRun is a cluster that is given work while it is harmed.
type faultRun struct {
	*cluster

	t       *testing.T
	servers [2]*node
	workers []*node
	clients []*api.ClientWithResponses // impatient ones, one for each server
	freeze  time.Duration

	calm    *api.Experiment // stored and analysed before any fault
	uploads int             // since then
	jobs    int

	posting sync.WaitGroup
	thaws   sync.WaitGroup
}

func newFaultRun(t *testing.T, freeze time.Duration, env ...string) *faultRun {
	t.Helper()
	r := &faultRun{t: t, cluster: newCluster(t, append(env, "DMH_MAX_ATTEMPTS=100")...), freeze: freeze}
	r.servers = r.cluster.servers("--workers=0")
	require.Equal(t, 1, r.count(`SELECT count(*) FROM goose_db_version WHERE version_id = 1`))
	for range workerSlots / 2 {
		r.workers = append(r.workers, r.worker("--workers=2"))
	}
	for _, server := range r.servers {
		r.clients = append(r.clients, server.client(t, api.WithHTTPClient(&http.Client{Timeout: 3 * time.Second})))
	}

	client := r.servers[0].client(t)
	calm, err := client.Upload(t.Context(), nil, exampleParts(t)...)
	require.NoError(t, err)
	r.calm = calm
	job, err := client.RunJob(t.Context(), calm.ID, quickJob)
	require.NoError(t, err)
	require.Positive(t, job.Tables["loci"].Rows)
	return r
}

// postBatch starts an upload, at first on the given server, and then jobs on it.
func (r *faultRun) postBatch(server int) {
	key := fmt.Sprint("upload ", r.uploads)
	r.uploads++
	r.jobs += jobsPerUpload
	r.posting.Go(func() {
		e := persist(r.t, r.clients, server, func(client *api.ClientWithResponses) (*api.Experiment, error) {
			return client.Upload(r.t.Context(), &api.CreateExperimentParams{IdempotencyKey: &key, ExternalID: &key}, exampleParts(r.t)...)
		})
		if e != nil {
			r.postJobs(e, key, jobsPerUpload)
		}
	})
}

func (r *faultRun) postJobs(e *api.Experiment, keyPrefix string, count int) {
	for i := range count {
		key := fmt.Sprint(keyPrefix, " job ", i)
		persist(r.t, r.clients, i, func(client *api.ClientWithResponses) (*api.CreateJobResponse, error) {
			return client.CreateJobWithResponse(r.t.Context(), e.ID, &api.CreateJobParams{IdempotencyKey: &key}, quickJob)
		})
	}
}

func (r *faultRun) thawLater(n *node) {
	r.thaws.Go(func() {
		time.Sleep(r.freeze)
		assert.NoError(r.t, n.Process.Signal(syscall.SIGCONT)) // Only the test's own goroutine may stop it.
	})
}

func (r *faultRun) pause(n *node) {
	n.signal(r.t, syscall.SIGSTOP)
	r.thawLater(n)
}

func (r *faultRun) pauseWorkerInWrite() {
	r.freezeInWrite(r.workers[2], func() {
		r.postJobs(r.calm, fmt.Sprint("after ", r.jobs), workerSlots) // enough for every worker to get one
		r.jobs += workerSlots
	})
	r.thawLater(r.workers[2])
}

func (r *faultRun) pauseServerInWrite() {
	r.freezeInWrite(r.servers[0], func() { r.postBatch(0) })
	r.thawLater(r.servers[0])
}

func (r *faultRun) restartPostgres() {
	r.thaws.Wait()
	require.NoError(r.t, r.postgres.Stop())
	time.Sleep(time.Second)
	r.startPostgres()
}

func (r *faultRun) faults() []func() {
	return []func(){
		r.pauseWorkerInWrite,
		r.pauseServerInWrite,
		func() { r.workers[0].restart(r.t, syscall.SIGKILL) },
		func() { r.servers[1].restart(r.t, syscall.SIGKILL) },
		func() { r.pause(r.workers[1]) },
		func() { r.pause(r.servers[1]) },
		func() { r.workers[0].restart(r.t, syscall.SIGTERM) },
		r.restartPostgres,
	}
}

func TestNothingIsLostToFaults(t *testing.T) {
	t.Parallel()
	var r *faultRun
	batches, rounds := 6, 1
	if *fullFaults {
		batches, rounds = 200, 3
		r = newFaultRun(t, 22*time.Second) // long enough to be given up for dead
	} else {
		r = newFaultRun(t, time.Second, "DMH_STALE_AFTER=3s")
	}
	var events sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		events.Store(r.Header.Get("webhook-id"), true)
	}))
	defer receiver.Close()
	_, err := r.servers[0].client(t).CreateWebhookWithResponse(t.Context(), api.WebhookRequest{URL: receiver.URL})
	require.NoError(t, err)

	// Each fault lets another share of the work in, so that it strikes some in flight.
	faults := slices.Repeat(r.faults(), rounds)
	for i, fault := range faults {
		for r.uploads < batches*(i+1)/len(faults) {
			r.postBatch(r.uploads)
		}
		time.Sleep(300 * time.Millisecond)
		fault()
	}
	r.posting.Wait()

	const unfinished = `SELECT (SELECT count(*) FROM jobs WHERE finished_at IS NULL) + (SELECT count(*) FROM deliveries WHERE state = 'pending')`
	require.Eventually(t, func() bool { return r.count(unfinished) == 0 }, 15*time.Minute, 200*time.Millisecond)
	t.Log(r.jobs, "jobs;", r.count(`SELECT sum(attempt - 1) FROM jobs`), "attempts were replaced")
	heard := 0
	for range events.Range {
		heard++
	}
	assert.Equal(t, r.jobs, heard)
	assert.Equal(t, r.jobs+1, r.count(`SELECT count(*) FROM jobs WHERE state = 'succeeded'`))
	assert.Equal(t, r.uploads+1, r.count(`SELECT count(*) FROM experiments`))

	// Every experiment has the first one's bytes, once, and every job the first one's.
	const contents = `SELECT count(DISTINCT content) FROM (
		SELECT coalesce(md5(string_agg(t.name || md5(c.data), '' ORDER BY t.name, c.position)), '') AS content
		FROM %ss o LEFT JOIN tables t ON t.%[1]s_id = o.id LEFT JOIN table_columns c ON c.table_id = t.id GROUP BY o.id) AS each`
	assert.Equal(t, 1, r.count(fmt.Sprintf(contents, "experiment")))
	assert.Equal(t, 1, r.count(fmt.Sprintf(contents, "job")))
}

// The frozen processes here never thaw, and the settings are the defaults.
func TestFrozenWritersBlockNobodyForLong(t *testing.T) {
	if !*fullFaults {
		t.Skip("it waits for real timeouts; run it with -faults")
	}
	t.Parallel()
	c := newCluster(t)
	servers := c.servers("--workers=0")
	worker := c.worker()
	clients := []*api.ClientWithResponses{servers[1].client(t)}
	simulation, err := simulate.Digestion{Seed: 1, Probes: 60_000, Samples: 8, Loci: 300}.Simulate() // too large for a socket's buffer
	require.NoError(t, err)
	upload := func(client *api.ClientWithResponses) (*api.Experiment, error) {
		parts, err := simulation.Parts()
		if err != nil {
			return nil, err
		}
		return client.Upload(t.Context(), &api.CreateExperimentParams{IdempotencyKey: new("k"), ExternalID: new("E")}, parts...)
	}

	doomed := servers[0].client(t)
	c.freezeInWrite(servers[0], func() {
		go func() { _, _ = upload(doomed) }()
	})
	frozen := time.Now()
	e := persist(t, clients, 0, upload)
	t.Log("the upload's retry was stored after", time.Since(frozen))

	c.freezeInWrite(worker, func() {
		_, err := clients[0].CreateJobWithResponse(t.Context(), e.ID, nil, mldaJob)
		require.NoError(t, err)
	})
	frozen = time.Now()
	persist(t, clients, 0, func(client *api.ClientWithResponses) (*api.DeleteExperimentResponse, error) {
		return client.DeleteExperimentWithResponse(t.Context(), e.ID)
	})
	t.Log("the experiment was deleted after", time.Since(frozen))
	assert.Zero(t, c.count(`SELECT count(*) FROM tables`))
}

func TestJobThatKeepsKillingItsWorkersFails(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "DMH_MAX_ATTEMPTS=2", "DMH_STALE_AFTER=3s")
	client := c.server("--workers=0").client(t)
	worker := c.worker("--workers=1")
	e, err := client.Upload(t.Context(), nil, exampleParts(t)...)
	require.NoError(t, err)
	posted, err := client.CreateJobWithResponse(t.Context(), e.ID, nil, longJob)
	require.NoError(t, err)

	for attempt := 1; attempt <= 2; attempt++ {
		killed := time.Now()
		running := fmt.Sprintf(`SELECT count(*) FROM jobs WHERE state = 'running' AND attempt = %d`, attempt)
		require.Eventually(t, func() bool { return c.count(running) == 1 }, 2*time.Minute, 100*time.Millisecond)
		t.Logf("attempt %d started after %s", attempt, time.Since(killed))
		worker.restart(t, syscall.SIGKILL)
	}
	job, err := client.GetJobWithResponse(t.Context(), posted.JSON202.ID, &api.GetJobParams{Wait: new(120.0)})
	require.NoError(t, err)
	assert.Equal(t, new("the worker died during each of 2 attempts; the job may need more memory than the server has"), job.JSON200.Error)
}
