package jobs_test

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/jobs"
	"dmh/internal/memory"
	"dmh/internal/parallel"
	"dmh/internal/simulate"
	"dmh/internal/store"
	"dmh/internal/table"
	"dmh/internal/testing/pgtest"
)

func TestMain(m *testing.M) {
	pgtest.Main(m)
}

// fixture is a database with one experiment.
type fixture struct {
	t          *testing.T
	db         store.Scope
	experiment uuid.UUID
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	return newFixtureIn(t, store.Scope{Store: pgtest.Store(t), ProjectID: store.DefaultProject, Quota: store.Quota{UnfinishedJobs: 1000, Bytes: 1 << 30}})
}

func newFixtureIn(t *testing.T, db store.Scope) fixture {
	t.Helper()
	simulation, err := simulate.Digestion{Probes: 30, Samples: 1}.Simulate()
	require.NoError(t, err)
	e, err := db.CreateExperiment(t.Context(), store.Experiment{Outline: simulation.Experiment.Outline(), Files: []experiment.File{}}, simulation.Experiment, nil)
	require.NoError(t, err)
	return fixture{t: t, db: db, experiment: e.ID}
}

// work stands in for an analysis, and is told the job's method.
type work func(ctx context.Context, method string, progress analysis.Progress) error

// run starts a queue, and returns it with a function that drains it.
func (f fixture) run(config jobs.Config, do work) (*jobs.Queue, func()) {
	f.t.Helper()
	config.Workers, config.Memory = max(config.Workers, 1), cmp.Or(config.Memory, memory.NewBudget(1<<30))
	config.Run = func(ctx context.Context, plan analysis.Plan, _ *experiment.Experiment, progress analysis.Progress) (analysis.Result, error) {
		result := table.Table{Name: "result", Columns: []table.Column{{Name: "build", Values: table.Texts{config.Build}}}}
		return analysis.Result{Summary: map[string]any{}, Tables: []table.Table{result}}, do(ctx, plan.Method, progress)
	}
	queue, err := jobs.New(config, f.db.Store, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
	require.NoError(f.t, err)

	ctx, cancel := context.WithCancel(context.WithoutCancel(f.t.Context()))
	ended := make(chan error)
	go func() { ended <- queue.Run(ctx) }()
	stop := sync.OnceFunc(func() {
		cancel()
		assert.NoError(f.t, <-ended)
	})
	f.t.Cleanup(stop)
	return queue, stop
}

func (f fixture) newJob(method string) store.NewJob {
	return store.NewJob{ExperimentID: f.experiment, Plan: analysis.Plan{Method: method, Params: analysis.Params{}, Samples: []experiment.Sample{}}}
}

func (f fixture) exec(statement string) {
	f.t.Helper()
	_, err := f.db.Pool().Exec(f.t.Context(), statement)
	require.NoError(f.t, err)
}

func (f fixture) submit(method string) uuid.UUID {
	f.t.Helper()
	job, err := f.db.CreateJob(f.t.Context(), f.newJob(method), nil)
	require.NoError(f.t, err)
	return job.ID
}

func (f fixture) await(queue *jobs.Queue, id uuid.UUID) store.Job {
	f.t.Helper()
	job, err := queue.Wait(f.t.Context(), f.db, id, time.Minute)
	require.NoError(f.t, err)
	return job
}

func succeed(context.Context, string, analysis.Progress) error { return nil }

// alone returns work that fails if it runs beside itself.
func alone() work {
	var inside sync.Mutex
	return func(context.Context, string, analysis.Progress) error {
		if !inside.TryLock() {
			return errors.New("two ran at once")
		}
		defer inside.Unlock()
		time.Sleep(30 * time.Millisecond) // a job's length, in which others could barge in
		return nil
	}
}

// blocker is work that lasts until its context ends.
type blocker struct {
	started, stopped chan struct{}
}

func newBlocker() blocker {
	return blocker{started: make(chan struct{}), stopped: make(chan struct{})}
}

func (b blocker) work(ctx context.Context, _ string, progress analysis.Progress) error {
	defer close(b.stopped)
	progress(0.25)
	close(b.started)
	<-ctx.Done()
	return ctx.Err()
}

func TestErrorsAndPanicsFailOnlyTheirJobAndOnlyOnce(t *testing.T) {
	f := newFixture(t)
	var runs atomic.Int64
	queue, stop := f.run(jobs.Config{}, func(ctx context.Context, method string, _ analysis.Progress) error {
		runs.Add(1)
		switch method {
		case "error":
			return errors.New("too few controls")
		case "panic":
			return parallel.Each(ctx, 4, func(int) { panic("a secret of the server") })
		}
		return nil
	})
	failing, panicking, sound := f.submit("error"), f.submit("panic"), f.submit("sound")

	assert.Equal(t, new("too few controls"), f.await(queue, failing).Error)
	job := f.await(queue, panicking)
	assert.Equal(t, store.Failed, job.State)
	assert.NotContains(t, *job.Error, "secret")
	assert.Empty(t, job.TableRows)
	assert.Equal(t, map[string]int{"result": 1}, f.await(queue, sound).TableRows)

	stop()
	assert.EqualValues(t, 3, runs.Load())
	var pending int
	require.NoError(t, f.db.Pool().QueryRow(t.Context(), `SELECT count(*) FROM river_job WHERE state <> 'completed'`).Scan(&pending))
	assert.Zero(t, pending)
}

func TestJobKeepsItsProseAndTheParamsThatItRanWith(t *testing.T) {
	f := newFixture(t)
	for _, ranWith := range []analysis.Params{nil, {"fdr": 0.05}} {
		attempt := store.Attempt{JobID: f.submit("any"), Number: 1}
		result := analysis.Result{Summary: map[string]any{}, Findings: []string{"Much.", "More."}, Methods: "So.", Params: ranWith}
		require.NoError(t, f.db.CompleteAttempt(t.Context(), attempt, result))
		job, err := f.db.Job(t.Context(), attempt.JobID)
		require.NoError(t, err)
		assert.Equal(t, result.Findings, job.Findings)
		assert.Equal(t, result.Methods, job.Methods)
		assert.NotNil(t, job.Params)
		assert.Len(t, job.Params, len(ranWith))
	}
}

func TestJobThatCannotBeQueuedIsNotStored(t *testing.T) {
	f := newFixture(t)
	f.exec(`ALTER TABLE river_job ADD CONSTRAINT refuses CHECK (false)`)
	_, err := f.db.CreateJob(t.Context(), f.newJob("any"), nil)
	require.ErrorContains(t, err, "refuses")
	assert.Zero(t, pgtest.Count(t, f.db.Store, "jobs"))
}

func TestRunningJobShowsProgressAndStopsWhenCancelled(t *testing.T) {
	f, b := newFixture(t), newBlocker()
	queue, _ := f.run(jobs.Config{}, b.work)
	id := f.submit("slow")
	require.Eventually(t, func() bool {
		job, err := f.db.Job(t.Context(), id)
		return err == nil && job.State == store.Running && job.Progress == 0.25
	}, time.Minute, 10*time.Millisecond)

	_, err := f.db.CancelJob(t.Context(), id)
	require.NoError(t, err)
	<-b.stopped
	assert.Equal(t, store.Cancelled, f.await(queue, id).State)
}

func TestDeletingAnExperimentUnderItsJobLeavesNothing(t *testing.T) {
	f := newFixture(t)
	deleted := make(chan error)
	_, stop := f.run(jobs.Config{}, func(ctx context.Context, _ string, _ analysis.Progress) error {
		deleted <- f.db.DeleteExperiment(ctx, f.experiment)
		return nil
	})
	f.submit("any")
	require.NoError(t, <-deleted)
	stop()
	for _, name := range []string{"jobs", "tables", "table_columns"} {
		assert.Zero(t, pgtest.Count(t, f.db.Store, name), name)
	}
}

func TestJobThatOutlastsTheDrainRunsAfterTheRestart(t *testing.T) {
	f, b := newFixture(t), newBlocker()
	queue, stop := f.run(jobs.Config{DrainTimeout: time.Millisecond}, b.work)
	id := f.submit("slow")
	<-b.started
	stop()
	assert.Equal(t, store.Queued, f.await(queue, id).State)

	queue, _ = f.run(jobs.Config{}, succeed)
	assert.Equal(t, store.Succeeded, f.await(queue, id).State)
}

func TestJobOfADeadWorkerRunsAgain(t *testing.T) {
	f := newFixture(t)
	id := f.submit("any")
	// This is all that a worker leaves if it dies just after taking the job, which is no
	// fault of the job's.
	f.exec(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now()`)

	queue, _ := f.run(jobs.Config{StaleAfter: time.Second, MaxAttempts: 1}, succeed)
	assert.Equal(t, store.Succeeded, f.await(queue, id).State)
}

func TestStaleAttemptsCannotCommitAndAreLimited(t *testing.T) {
	f := newFixture(t)
	id := f.submit("any")
	for number, want := range []store.State{store.Queued, store.Queued, store.Failed} {
		attempt := store.Attempt{JobID: id, Number: number + 1}
		_, err := f.db.StartAttempt(t.Context(), attempt, "frozen")
		require.NoError(t, err)
		require.ErrorIs(t, f.db.ReplaceLostAttempt(t.Context(), attempt, time.Hour, 3), store.ErrSuperseded, "its heartbeat is fresh")
		require.NoError(t, f.db.ReplaceLostAttempt(t.Context(), attempt, 0, 3))

		late := analysis.Result{Summary: map[string]any{}, Tables: []table.Table{{Name: "late"}}}
		require.ErrorIs(t, f.db.CompleteAttempt(t.Context(), attempt, late), store.ErrSuperseded)
		job, err := f.db.Job(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, want, job.State)
		assert.Empty(t, job.TableRows)
	}
}

func TestLostConnectionsCostAJobNothing(t *testing.T) {
	f := newFixture(t)
	var runs atomic.Int64
	queue, _ := f.run(jobs.Config{MaxAttempts: 1}, func(ctx context.Context, _ string, _ analysis.Progress) error {
		runs.Add(1)
		_, err := f.db.Pool().Exec(ctx, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
		return err
	})
	id := f.submit("any")
	require.Eventually(t, func() bool {
		job, err := queue.Wait(t.Context(), f.db, id, time.Second)
		return err == nil && job.State == store.Succeeded
	}, time.Minute, 10*time.Millisecond)
	assert.EqualValues(t, 1, runs.Load())
}

func TestJobsWaitForMemoryOrFailIfItCouldNeverSuffice(t *testing.T) {
	f := newFixture(t)
	e, err := f.db.Experiment(t.Context(), f.experiment)
	require.NoError(t, err)
	queue, stop := f.run(jobs.Config{Workers: 4, Memory: memory.NewBudget(e.WorkingBytes() * 3 / 2)}, alone())
	for _, id := range []uuid.UUID{f.submit("any"), f.submit("any"), f.submit("any"), f.submit("any")} {
		assert.Nil(t, f.await(queue, id).Error)
	}
	stop()

	queue, _ = f.run(jobs.Config{Memory: memory.NewBudget(e.WorkingBytes() - 1)}, succeed)
	assert.Contains(t, *f.await(queue, f.submit("any")).Error, "too large for this server")
}

func TestOneProjectsBacklogDoesNotStarveAnother(t *testing.T) {
	busy := newFixture(t)
	var last uuid.UUID
	for range 150 {
		last = busy.submit("busy")
	}
	project, err := busy.db.CreateProject(t.Context(), "quiet")
	require.NoError(t, err)
	scope := busy.db
	scope.ProjectID = project.ID
	newFixtureIn(t, scope).submit("quiet")

	var order []string
	queue, stop := busy.run(jobs.Config{}, func(_ context.Context, method string, _ analysis.Progress) error {
		order = append(order, method)
		return nil
	})
	busy.await(queue, last)
	stop()
	assert.Equal(t, []string{"busy", "busy", "quiet"}, order[:3])
}

func TestLastAttemptsRunOneAtATime(t *testing.T) {
	f := newFixture(t)
	ids := []uuid.UUID{f.submit("any"), f.submit("any"), f.submit("any")}
	for _, id := range ids {
		attempt := store.Attempt{JobID: id, Number: 1}
		_, err := f.db.StartAttempt(t.Context(), attempt, "killed")
		require.NoError(t, err)
		require.NoError(t, f.db.ReplaceLostAttempt(t.Context(), attempt, 0, 2))
	}
	queue, _ := f.run(jobs.Config{Workers: 4}, alone())
	for _, id := range ids {
		assert.Equal(t, store.Succeeded, f.await(queue, id).State)
	}
}

func TestResultsMustFitTheProjectsStorage(t *testing.T) {
	f := newFixture(t)
	project, err := f.db.Project(t.Context())
	require.NoError(t, err)
	f.db.Quota.Bytes = project.StoredBytes
	id := f.submit("any")
	queue, _ := f.run(jobs.Config{}, succeed)
	job := f.await(queue, id)
	require.Equal(t, store.Failed, job.State)
	assert.Contains(t, *job.Error, "storage is full")
	assert.Empty(t, job.TableRows)
}
