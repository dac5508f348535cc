package jobs_test

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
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
	quota := store.Quota{UnfinishedJobs: 1000, Bytes: 1 << 30}
	return newFixtureIn(t, store.Scope{Store: pgtest.Store(t), ProjectID: store.DefaultProject, Quota: quota})
}

func newFixtureIn(t *testing.T, db store.Scope) fixture {
	t.Helper()
	simulation, err := simulate.Digestion{Probes: 30, Samples: 1}.Simulate()
	require.NoError(t, err)
	draft := store.Experiment{Outline: simulation.Experiment.Outline(), Files: []experiment.File{}}
	e, err := db.CreateExperiment(t.Context(), draft, simulation.Experiment, nil)
	require.NoError(t, err)
	return fixture{t: t, db: db, experiment: e.ID}
}

// work stands in for an analysis, and is told the job's method.
type work func(ctx context.Context, method string, progress analysis.Progress) error

// run starts a queue, and returns it with a function that drains it.
func (f fixture) run(config jobs.Config, do work) (*jobs.Queue, func()) {
	f.t.Helper()
	config.Workers = max(config.Workers, 1)
	config.Memory = cmp.Or(config.Memory, memory.NewBudget(1<<30))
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

// startAttempt acts as a worker that starts a job, and then does no more.
func (f fixture) startAttempt(lane store.Lane) store.Attempt {
	f.t.Helper()
	job, err := f.db.StartAttempt(f.t.Context(), lane, "by hand")
	require.NoError(f.t, err)
	return job.Attempt()
}

// otherProject returns a new project of the same database.
func (f fixture) otherProject(name string) fixture {
	f.t.Helper()
	project, err := f.db.CreateProject(f.t.Context(), name)
	require.NoError(f.t, err)
	scope := f.db
	scope.ProjectID = project.ID
	return newFixtureIn(f.t, scope)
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
