package jobs_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/jobs"
	"dmh/internal/memory"
	"dmh/internal/parallel"
	"dmh/internal/store"
	"dmh/internal/table"
	"dmh/internal/testing/pgtest"
)

func TestErrorsAndPanicsFailOnlyTheirJobAndOnlyOnce(t *testing.T) {
	t.Parallel()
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
	failing := f.submit("error")
	panicking := f.submit("panic")
	sound := f.submit("sound")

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
	t.Parallel()
	f := newFixture(t)
	for _, ranWith := range []analysis.Params{nil, {"fdr": 0.05}} {
		f.submit("any")
		attempt := f.startAttempt(store.MainLane)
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
	t.Parallel()
	f := newFixture(t)
	f.exec(`ALTER TABLE river_job ADD CONSTRAINT refuses CHECK (false)`)
	_, err := f.db.CreateJob(t.Context(), f.newJob("any"), nil)
	require.ErrorContains(t, err, "refuses")
	assert.Zero(t, pgtest.Count(t, f.db.Store, "jobs"))
}

func TestRunningJobShowsProgressAndStopsWhenCancelled(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	b := newBlocker()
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
	t.Parallel()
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
	t.Parallel()
	f := newFixture(t)
	b := newBlocker()
	queue, stop := f.run(jobs.Config{DrainTimeout: time.Millisecond}, b.work)
	id := f.submit("slow")
	<-b.started
	stop()
	assert.Equal(t, store.Queued, f.await(queue, id).State)

	queue, _ = f.run(jobs.Config{}, succeed)
	assert.Equal(t, store.Succeeded, f.await(queue, id).State)
}

func TestLostTurnIsReplaced(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	id := f.submit("any")
	// This is all that a worker leaves if it dies just after taking a turn, which is no
	// fault of the job's.
	f.exec(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now()`)

	queue, _ := f.run(jobs.Config{StaleAfter: time.Second, MaxAttempts: 1}, succeed)
	assert.Equal(t, store.Succeeded, f.await(queue, id).State)
}

func TestStaleAttemptsCannotCommitAndAreLimited(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	id := f.submit("any")
	lanes := []store.Lane{store.MainLane, store.MainLane, store.LastAttemptLane}
	for i, want := range []store.State{store.Queued, store.Queued, store.Failed} {
		attempt := f.startAttempt(lanes[i])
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
	t.Parallel()
	f := newFixture(t)
	var runs atomic.Int64
	queue, _ := f.run(jobs.Config{MaxAttempts: 1}, func(ctx context.Context, _ string, _ analysis.Progress) error {
		runs.Add(1)
		_, err := f.db.Pool().Exec(ctx, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
			WHERE datname = current_database() AND pid <> pg_backend_pid()`)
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
	t.Parallel()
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

func TestLastAttemptsRunOneAtATime(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ids := []uuid.UUID{f.submit("any"), f.submit("any"), f.submit("any")}
	for range ids {
		require.NoError(t, f.db.ReplaceLostAttempt(t.Context(), f.startAttempt(store.MainLane), 0, 2))
	}
	queue, _ := f.run(jobs.Config{Workers: 4}, alone())
	for _, id := range ids {
		assert.Equal(t, store.Succeeded, f.await(queue, id).State)
	}
}

func TestResultsMustFitTheProjectsStorage(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	id := f.submit("any")
	f.exec(`UPDATE jobs SET storage_limit = (SELECT stored_bytes FROM projects)`)
	queue, _ := f.run(jobs.Config{}, succeed)
	job := f.await(queue, id)
	require.Equal(t, store.Failed, job.State)
	assert.Contains(t, *job.Error, "storage is full")
	assert.Empty(t, job.TableRows)
}

func TestDeletedJobStops(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	b := newBlocker()
	f.run(jobs.Config{}, b.work)
	id := f.submit("slow")
	<-b.started
	require.NoError(t, f.db.DeleteJob(t.Context(), id))
	<-b.stopped
}

func TestJobOfADeadWorkerRunsAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	id := f.submit("any")
	f.startAttempt(store.MainLane)
	backlog, err := f.db.Backlog(t.Context(), 0)
	require.NoError(t, err)
	assert.Equal(t, store.Backlog{Running: 1, Stalled: 1}, backlog)

	queue, _ := f.run(jobs.Config{StaleAfter: 600 * time.Millisecond, MaxAttempts: 100}, succeed)
	job := f.await(queue, id)
	assert.Equal(t, store.Succeeded, job.State)
	assert.Greater(t, job.Attempt().Number, 1)
}
