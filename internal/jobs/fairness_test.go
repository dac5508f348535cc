package jobs_test

import (
	"context"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/analysis"
	"dmh/internal/jobs"
	"dmh/internal/store"
)

func TestBusyProjectsTakeEqualTurns(t *testing.T) {
	t.Parallel()
	first := newFixture(t)
	for range 120 {
		first.submit("first")
	}
	second := first.otherProject("second")
	third := first.otherProject("third")
	for range 15 {
		second.submit("second")
	}
	for range 15 {
		third.submit("third")
	}

	for range 15 {
		for _, want := range []string{"first", "second", "third"} {
			job, err := first.db.StartAttempt(t.Context(), store.MainLane, "by hand")
			require.NoError(t, err)
			require.Equal(t, want, job.Method)
			require.NoError(t, first.db.FailAttempt(t.Context(), job.Attempt(), "ended"))
		}
	}
}

func TestProjectWithFewestRunningGoesFirst(t *testing.T) {
	t.Parallel()
	slow := newFixture(t)
	quick := slow.otherProject("quick")
	slow.submit("slow")
	slow.submit("slow")
	slow.startAttempt(store.MainLane)
	for range 3 {
		id := quick.submit("quick")
		attempt := quick.startAttempt(store.MainLane)
		require.Equal(t, id, attempt.JobID)
		require.NoError(t, quick.db.FailAttempt(t.Context(), attempt, "ended"))
	}
}

func TestShortJobsRunWhileAnotherProjectHoldsEveryWorker(t *testing.T) {
	t.Parallel()
	busy := newFixture(t)
	quiet := busy.otherProject("quiet")
	started := make(chan struct{}, 3)
	config := jobs.Config{Workers: 2, DrainTimeout: time.Millisecond}
	queue, _ := busy.run(config, func(ctx context.Context, method string, _ analysis.Progress) error {
		if method == "endless" {
			started <- struct{}{}
			<-ctx.Done()
		}
		return ctx.Err()
	})
	for range 3 {
		busy.submit("endless")
	}
	<-started
	<-started

	for _, id := range []uuid.UUID{quiet.submit("short"), quiet.submit("short")} {
		assert.Equal(t, store.Succeeded, quiet.await(queue, id).State)
	}
	assert.Empty(t, started, "the spare workers are not for a project that has one")
}

func TestLockedProjectHoldsUpNoOthersJob(t *testing.T) {
	t.Parallel()
	locked := newFixture(t)
	other := locked.otherProject("other")
	other.submit("any")
	require.NoError(t, other.db.FailAttempt(t.Context(), other.startAttempt(store.MainLane), "so that the locked project is next"))
	waiting := locked.submit("any")
	id := other.submit("any")

	tx, err := locked.db.Pool().Begin(t.Context())
	require.NoError(t, err)
	_, err = tx.Exec(t.Context(), `UPDATE projects SET name = name WHERE id = $1`, locked.db.ProjectID)
	require.NoError(t, err)
	assert.Equal(t, id, other.startAttempt(store.MainLane).JobID)
	require.NoError(t, tx.Rollback(t.Context()))
	assert.Equal(t, waiting, locked.startAttempt(store.MainLane).JobID)
}
