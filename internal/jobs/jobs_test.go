package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/jobs"
	"dmh/internal/parallel"
	"dmh/internal/pgtest"
	"dmh/internal/simulate"
	"dmh/internal/store"
	"dmh/internal/table"
)

func TestMain(m *testing.M) {
	pgtest.Main(m)
}

// fixture is a database with one experiment.
type fixture struct {
	t          *testing.T
	db         *store.Store
	experiment uuid.UUID
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	simulation, err := simulate.Digestion{Probes: 30, Samples: 1}.Simulate()
	require.NoError(t, err)
	db := pgtest.Store(t)
	e, err := db.CreateExperiment(t.Context(), store.Experiment{Outline: simulation.Experiment.Outline(), Files: []experiment.File{}}, simulation.Experiment)
	require.NoError(t, err)
	return fixture{t: t, db: db, experiment: e.ID}
}

// work stands in for an analysis, and is told the job's method.
type work func(ctx context.Context, method string, progress analysis.Progress) error

// run starts a queue, and returns it with a function that drains it.
func (f fixture) run(config jobs.Config, do work) (*jobs.Queue, func()) {
	f.t.Helper()
	config.Workers = max(config.Workers, 1)
	config.Run = func(ctx context.Context, plan analysis.Plan, _ *experiment.Experiment, progress analysis.Progress) (analysis.Result, error) {
		result := table.Table{Name: "result", Columns: []table.Column{{Name: "build", Values: table.Texts{config.Build}}}}
		return analysis.Result{Summary: map[string]any{}, Tables: []table.Table{result}}, do(ctx, plan.Method, progress)
	}
	queue, err := jobs.New(config, f.db, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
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

func plan(method string) analysis.Plan {
	return analysis.Plan{Method: method, Params: analysis.Params{}, Samples: []experiment.Sample{}}
}

func (f fixture) submit(queue *jobs.Queue, method string) uuid.UUID {
	f.t.Helper()
	job, err := queue.Submit(f.t.Context(), f.experiment, plan(method))
	require.NoError(f.t, err)
	return job.ID
}

func (f fixture) await(queue *jobs.Queue, id uuid.UUID) store.Job {
	f.t.Helper()
	job, err := queue.Wait(f.t.Context(), id, time.Minute)
	require.NoError(f.t, err)
	return job
}

func succeed(context.Context, string, analysis.Progress) error { return nil }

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
	failing, panicking, sound := f.submit(queue, "error"), f.submit(queue, "panic"), f.submit(queue, "sound")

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

func TestJobThatCannotBeQueuedIsNotStored(t *testing.T) {
	f := newFixture(t)
	refused := errors.New("the queue refuses")
	_, err := f.db.CreateJob(t.Context(), f.experiment, plan("any"), func(context.Context, pgx.Tx, store.Attempt) error { return refused })
	require.ErrorIs(t, err, refused)
	assert.Zero(t, pgtest.Count(t, f.db, "jobs"))
}

func TestRunningJobShowsProgressAndStopsWhenCancelled(t *testing.T) {
	f, b := newFixture(t), newBlocker()
	queue, _ := f.run(jobs.Config{}, b.work)
	id := f.submit(queue, "slow")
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
	queue, stop := f.run(jobs.Config{}, func(ctx context.Context, _ string, _ analysis.Progress) error {
		deleted <- f.db.DeleteExperiment(ctx, f.experiment)
		return nil
	})
	f.submit(queue, "any")
	require.NoError(t, <-deleted)
	stop()
	for _, name := range []string{"jobs", "tables", "table_columns"} {
		assert.Zero(t, pgtest.Count(t, f.db, name), name)
	}
}

func TestJobThatOutlastsTheDrainRunsAfterTheRestart(t *testing.T) {
	f, b := newFixture(t), newBlocker()
	queue, stop := f.run(jobs.Config{DrainTimeout: time.Millisecond}, b.work)
	id := f.submit(queue, "slow")
	<-b.started
	stop()
	assert.Equal(t, store.Queued, f.await(queue, id).State)

	queue, _ = f.run(jobs.Config{}, succeed)
	assert.Equal(t, store.Succeeded, f.await(queue, id).State)
}

func TestJobOfADeadWorkerRunsAgain(t *testing.T) {
	f := newFixture(t)
	idle, err := jobs.New(jobs.Config{}, f.db, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
	require.NoError(t, err)
	id := f.submit(idle, "any")
	// This is all that a worker leaves if it dies just after taking the job.
	_, err = f.db.Pool().Exec(t.Context(), `UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now()`)
	require.NoError(t, err)

	queue, _ := f.run(jobs.Config{StaleAfter: time.Second}, succeed)
	assert.Equal(t, store.Succeeded, f.await(queue, id).State)
}

func TestStaleAttemptCannotCommit(t *testing.T) {
	f := newFixture(t)
	none := func(context.Context, pgx.Tx, store.Attempt) error { return nil }
	job, err := f.db.CreateJob(t.Context(), f.experiment, plan("any"), none)
	require.NoError(t, err)
	first := store.Attempt{JobID: job.ID, Number: 1}
	_, err = f.db.StartAttempt(t.Context(), first, "frozen")
	require.NoError(t, err)

	require.ErrorIs(t, f.db.ReplaceLostAttempt(t.Context(), first, time.Hour, 3, none), store.ErrSuperseded, "its heartbeat is fresh")
	require.NoError(t, f.db.ReplaceLostAttempt(t.Context(), first, 0, 3, none))

	late := analysis.Result{Summary: map[string]any{}, Tables: []table.Table{{Name: "late"}}}
	require.ErrorIs(t, f.db.CompleteAttempt(t.Context(), first, late), store.ErrSuperseded)
	job, err = f.db.Job(t.Context(), job.ID)
	require.NoError(t, err)
	assert.Equal(t, store.Queued, job.State)
	assert.Empty(t, job.TableRows)
}
