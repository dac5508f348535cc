package jobs_test

import (
	"context"
	"errors"
	"io"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/jobs"
	"dmh/internal/store"
)

// stallInCopy acts as a process that stops while it sends a table: it has a listener, holds an
// experiment's lock, and is in the middle of a statement. resume finishes its transaction.
func stallInCopy(t *testing.T, f fixture) (listener *store.Listener, resume func() error) {
	t.Helper()
	process, err := store.Open(t.Context(), f.db.Pool().Config().ConnString())
	require.NoError(t, err)
	t.Cleanup(process.Close)
	listener, err = process.Listen(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close(context.WithoutCancel(t.Context())) })

	tx, err := process.Pool().Begin(t.Context())
	require.NoError(t, err)
	_, err = tx.Exec(t.Context(), `SELECT FROM experiments FOR KEY SHARE`)
	require.NoError(t, err)
	data, sender := io.Pipe()
	ended := make(chan error)
	go func() {
		_, err := tx.Conn().PgConn().CopyFrom(context.WithoutCancel(t.Context()), data, `COPY table_columns FROM STDIN`)
		ended <- errors.Join(err, tx.Commit(context.WithoutCancel(t.Context())))
	}()
	resume = sync.OnceValue(func() error { return errors.Join(sender.Close(), <-ended) })
	t.Cleanup(func() { _ = resume() })
	return listener, resume
}

func TestFrozenWriterLosesItsLocks(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	_, resume := stallInCopy(t, f)
	f.run(jobs.Config{StaleAfter: 600 * time.Millisecond}, succeed)
	require.NoError(t, f.db.DeleteExperiment(t.Context(), f.experiment))
	assert.Error(t, resume())
}

func TestSlowWriterThatIsAliveKeepsItsLocks(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	listener, resume := stallInCopy(t, f)
	const frozenAfter = time.Second
	time.Sleep(frozenAfter + 200*time.Millisecond) // The write is now older than the limit.

	// This call is itself the sign of life of the writer's process.
	ended, err := listener.EndFrozenWrites(t.Context(), frozenAfter)
	require.NoError(t, err)
	assert.Zero(t, ended)
	assert.NoError(t, resume())
}
