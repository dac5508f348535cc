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
	"dmh/internal/experiment"
	"dmh/internal/memory"
	"dmh/internal/parallel"
	"dmh/internal/store"
)

const (
	// heartbeatInterval is also how often progress is saved, and how soon a worker
	// learns that its job was cancelled.
	heartbeatInterval = 200 * time.Millisecond

	// jobTimeout is far beyond any real analysis. It must be finite for River ever
	// to clear away the deliveries of dead workers.
	jobTimeout = 6 * time.Hour

	// outagePause is the time between tries while the database is away.
	outagePause = time.Second

	// reportTimeout bounds the recording of an outcome once the job's own context
	// has ended.
	reportTimeout = 5 * time.Second
)

// failure is an error that ends a job for good. Its text is for the job's user.
type failure struct {
	error
}

type worker struct {
	river.WorkerDefaults[store.Attempt]

	config    Config
	store     *store.Store
	logger    *slog.Logger
	durations *prometheus.HistogramVec
	running   atomic.Int64
}

// NextRetry doubles the delay from two seconds.
func (w *worker) NextRetry(delivery *river.Job[store.Attempt]) time.Time {
	return time.Now().Add(time.Second << delivery.Attempt)
}

func (*worker) Timeout(*river.Job[store.Attempt]) time.Duration {
	return jobTimeout
}

// Work runs one attempt. It returns an error only to have it delivered again.
func (w *worker) Work(ctx context.Context, delivery *river.Job[store.Attempt]) error {
	attempt, started := delivery.Args, time.Now()
	logger := w.logger.With("job_id", attempt.JobID, "attempt", attempt.Number)

	var job store.Job
	err := despiteOutages(ctx, func() (err error) {
		job, err = w.store.StartAttempt(ctx, attempt, w.config.Build)
		return err
	})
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

// settle records the outcome of an attempt that did not succeed. It returns the
// state that the job is left in, and what River is to be told.
func (w *worker) settle(ctx context.Context, delivery *river.Job[store.Attempt], err error) (store.State, error) {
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
		if err := w.store.FailAttempt(ctx, delivery.Args, reason.Error()); errors.Is(err, store.ErrSuperseded) {
			return store.Cancelled, nil
		} else if err != nil {
			return store.Queued, river.JobSnooze(reportTimeout) // A snooze uses up no delivery.
		}
		return store.Failed, nil
	}

	// Should this fail too, the job shows as running until it is delivered again.
	_ = w.store.ReleaseAttempt(ctx, delivery.Args)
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
			// A connection that hangs must not hold up the next beat, which takes another.
			ctx, cancel := context.WithTimeout(ctx, w.config.StaleAfter/3)
			defer cancel()
			// Other errors may pass, and the attempt's next step will meet them if not.
			if err := w.store.Heartbeat(ctx, attempt, math.Float64frombits(progress.Load())); errors.Is(err, store.ErrSuperseded) {
				abandon(err)
			}
		})
	})

	lease := w.config.Memory.JobLease()
	defer lease.Release()
	result, err := w.analyse(wanted, job, lease, func(done float64) { progress.Store(math.Float64bits(done)) })
	if wanted.Err() != nil {
		return context.Cause(wanted)
	}
	if err != nil {
		return err
	}
	err = despiteOutages(ctx, func() error { return w.store.CompleteAttempt(ctx, attempt, result) })
	if errors.Is(err, store.ErrStorageFull) {
		return failure{err}
	}
	return err
}

// analyse waits for the memory that the job needs, and takes its share of the cores.
func (w *worker) analyse(ctx context.Context, job store.Job, lease *memory.Lease, progress analysis.Progress) (analysis.Result, error) {
	var data *experiment.Experiment
	err := despiteOutages(ctx, func() error {
		scope := store.Scope{Store: w.store, ProjectID: job.ProjectID}
		e, err := scope.Experiment(ctx, job.ExperimentID)
		if err == nil {
			err = lease.Ensure(ctx, job.ProjectID, e.WorkingBytes())
		}
		if err == nil {
			data, err = scope.Load(ctx, e)
		}
		return err
	})
	if errors.Is(err, memory.ErrTooLarge) {
		err = failure{fmt.Errorf("the job is %w", err)}
	}
	if err != nil {
		return analysis.Result{}, err
	}

	w.running.Add(1)
	defer w.running.Add(-1)
	result, err := w.config.Run(parallel.Among(ctx, &w.running), job.Plan, data, progress)
	if err != nil {
		return analysis.Result{}, failure{err}
	}
	return result, nil
}
