package jobs

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"

	"dmh/internal/store"
)

const (
	// jobTimeout is far beyond any real analysis. It must be finite for River ever
	// to clear away the turns of dead workers.
	jobTimeout = 6 * time.Hour

	// outagePause is how long a step waits to be repeated while the database is away.
	outagePause = time.Second
)

// worker takes turns from River, and runs a job in each.
type worker struct {
	river.WorkerDefaults[store.Turn]

	config    Config
	store     *store.Store
	logger    *slog.Logger
	durations *prometheus.HistogramVec

	computing  atomic.Int64 // the jobs that share the cores
	busySpares atomic.Int64
}

func (*worker) Timeout(*river.Job[store.Turn]) time.Duration {
	return jobTimeout
}

// Work returns an error only to have the turn queued again.
func (w *worker) Work(ctx context.Context, turn *river.Job[store.Turn]) error {
	lane := store.Lane(turn.Queue)
	if lane == store.SpareLane {
		w.busySpares.Add(1)
		defer w.busySpares.Add(-1)
	}

	var job store.Job
	err := despiteOutages(ctx, func() (err error) {
		job, err = w.store.StartAttempt(ctx, lane, w.config.Build)
		return err
	})
	if errors.Is(err, store.ErrNoJob) {
		return nil
	}
	if err != nil {
		return err
	}

	state := w.runAndRecord(ctx, job)
	if state == store.Queued {
		return river.JobSnooze(0)
	}
	if lane == store.SpareLane {
		// The project may have more, which need not wait for the next look for those shut out.
		return w.store.AddTurns(ctx, lane, 1)
	}
	return nil
}

// runAndRecord runs an attempt, logs and counts it, and returns the state that it left the job in.
func (w *worker) runAndRecord(ctx context.Context, job store.Job) store.State {
	started := time.Now()
	logger := w.logger.With("job_id", job.ID, "attempt", job.Attempt().Number)
	run := attempt{worker: w, job: job, logger: logger}
	state, cause := run.toEnd(ctx)

	elapsed := time.Since(started)
	w.durations.WithLabelValues(job.Method, string(state)).Observe(elapsed.Seconds())
	if cause != nil {
		logger = logger.With("error", cause)
	}
	logger.InfoContext(ctx, "job", "method", job.Method, "state", state, "duration", elapsed)
	return state
}

// despiteOutages repeats a step for as long as the database is away. The attempt stays
// with its worker, so an outage costs a job neither its work nor one of its attempts.
func despiteOutages(ctx context.Context, step func() error) error {
	for {
		if err := step(); !store.IsUnavailable(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(outagePause):
		}
	}
}
