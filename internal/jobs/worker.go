package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"

	"dmh/internal/analysis"
	"dmh/internal/store"
)

const (
	// heartbeatInterval is also how often progress is saved, and how soon a worker
	// learns that its job was cancelled.
	heartbeatInterval = 200 * time.Millisecond

	// reportTimeout bounds the recording of an outcome once the job's own context
	// has ended.
	reportTimeout = 5 * time.Second
)

// failure is an error that ends a job for good. Its text is for the job's user.
type failure struct {
	error
}

type worker struct {
	river.WorkerDefaults[attemptArgs]

	config    Config
	store     *store.Store
	logger    *slog.Logger
	durations *prometheus.HistogramVec
}

// NextRetry doubles the delay from two seconds.
func (w *worker) NextRetry(delivery *river.Job[attemptArgs]) time.Time {
	return time.Now().Add(time.Second << min(delivery.Attempt, maxDeliveries))
}

// Work runs one attempt. It returns an error only to have it delivered again.
func (w *worker) Work(ctx context.Context, delivery *river.Job[attemptArgs]) error {
	attempt, started := delivery.Args.Attempt, time.Now()
	logger := w.logger.With("job_id", attempt.JobID, "attempt", attempt.Number)

	job, err := w.store.StartAttempt(ctx, attempt, w.config.Build)
	if errors.Is(err, store.ErrSuperseded) {
		return nil
	}
	if err == nil {
		err = w.complete(ctx, attempt, job, logger)
	}

	state, retry := w.settle(ctx, delivery, err)
	if job.Method != "" {
		w.durations.WithLabelValues(job.Method, string(state)).Observe(time.Since(started).Seconds())
	}
	if err != nil {
		logger = logger.With("error", err)
	}
	logger.InfoContext(ctx, "job", "method", job.Method, "state", state, "duration", time.Since(started))
	return retry
}

// settle records the outcome of an attempt that did not succeed. It returns the
// state that the job is left in, and what River is to be told.
func (w *worker) settle(ctx context.Context, delivery *river.Job[attemptArgs], err error) (store.State, error) {
	draining := errors.Is(ctx.Err(), context.Canceled)
	reason, failed := errors.AsType[failure](err)
	switch {
	case err == nil:
		return store.Succeeded, nil
	case errors.Is(err, store.ErrSuperseded), errors.Is(err, store.ErrNotFound):
		return store.Cancelled, nil
	case failed, draining:
	case ctx.Err() != nil:
		reason, failed = failure{fmt.Errorf("the job passed the time limit of %s", jobTimeout)}, true
	case delivery.Attempt >= delivery.MaxAttempts:
		reason, failed = failure{errors.New("the database kept failing; the server's log has the cause under this job's id")}, true
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reportTimeout)
	defer cancel()
	if failed {
		if err := w.store.FailAttempt(ctx, delivery.Args.Attempt, reason.Error()); errors.Is(err, store.ErrSuperseded) {
			return store.Cancelled, nil
		} else if err != nil {
			return store.Queued, river.JobSnooze(reportTimeout) // A snooze uses up no delivery.
		}
		return store.Failed, nil
	}

	// Should this fail too, the job shows as running until it is delivered again.
	_ = w.store.ReleaseAttempt(ctx, delivery.Args.Attempt)
	if draining {
		return store.Queued, river.JobSnooze(0)
	}
	return store.Queued, err
}

// complete runs a job and stores its results, with a heartbeat throughout.
func (w *worker) complete(ctx context.Context, attempt store.Attempt, job store.Job, logger *slog.Logger) (err error) {
	defer func() {
		if value := recover(); value != nil {
			logger.ErrorContext(ctx, "job panicked", "panic", value, "stack", string(debug.Stack()))
			err = failure{errors.New("internal error; the server's log has the details under this job's id")}
		}
	}()

	wanted, abandon := context.WithCancelCause(ctx)
	var (
		heartbeat sync.WaitGroup
		progress  atomic.Uint64
	)
	defer heartbeat.Wait()
	defer abandon(nil)
	heartbeat.Go(func() {
		every(wanted, heartbeatInterval, func() {
			// Other errors may pass, and the attempt's next step will meet them if not.
			if err := w.store.Heartbeat(ctx, attempt, math.Float64frombits(progress.Load())); errors.Is(err, store.ErrSuperseded) {
				abandon(err)
			}
		})
	})

	result, err := w.analyse(wanted, job, func(done float64) { progress.Store(math.Float64bits(done)) })
	if wanted.Err() != nil {
		return context.Cause(wanted)
	}
	if err != nil {
		return err
	}
	return w.store.CompleteAttempt(ctx, attempt, result)
}

func (w *worker) analyse(ctx context.Context, job store.Job, progress analysis.Progress) (analysis.Result, error) {
	e, err := w.store.LoadExperiment(ctx, job.ExperimentID)
	if err != nil {
		return analysis.Result{}, err
	}
	result, err := w.config.Run(ctx, job.Plan, e, progress)
	if err != nil {
		return analysis.Result{}, failure{err}
	}
	return result, nil
}
