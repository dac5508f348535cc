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

	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/memory"
	"dmh/internal/parallel"
	"dmh/internal/store"
)

const (
	// heartbeatInterval is also how often progress is saved, and how soon a worker
	// learns that its job was cancelled or deleted.
	heartbeatInterval = 200 * time.Millisecond

	// lastWordTimeout bounds the recording of an outcome once the job's own context has ended.
	lastWordTimeout = 5 * time.Second
)

// analysisError is a method's refusal of its data. Its text is for the job's user.
type analysisError struct {
	error
}

// attempt is one run of a job on this worker.
type attempt struct {
	*worker

	job      store.Job
	logger   *slog.Logger
	progress atomic.Uint64 // the bits of a float64
}

// toEnd runs the job and records its outcome, with a heartbeat throughout. It returns the
// state that the job is left in, and the cause if it did not succeed.
func (a *attempt) toEnd(ctx context.Context) (store.State, error) {
	var heartbeat sync.WaitGroup
	defer heartbeat.Wait()
	wanted, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	heartbeat.Go(func() {
		every(wanted, heartbeatInterval, func() {
			// Other errors may pass, and the attempt's next step will meet them if not.
			if err := a.beat(ctx); errors.Is(err, store.ErrSuperseded) {
				abandon(err)
			}
		})
	})

	err := a.produce(ctx, wanted)
	switch {
	case err == nil:
		return store.Succeeded, nil
	case errors.Is(err, store.ErrSuperseded), errors.Is(err, store.ErrNotFound):
		return store.Cancelled, err
	case ctx.Err() != nil:
		return a.interrupt(ctx), err
	}
	return a.fail(ctx, reasonFor(err)), err
}

func (a *attempt) beat(ctx context.Context) error {
	// A connection that hangs must not hold up the next beat, which takes another.
	ctx, cancel := context.WithTimeout(ctx, a.config.StaleAfter/3)
	defer cancel()
	return a.store.Heartbeat(ctx, a.job.Attempt(), math.Float64frombits(a.progress.Load()))
}

// produce computes the results while they are wanted, and stores them.
func (a *attempt) produce(ctx, wanted context.Context) (err error) {
	defer func() {
		value := recover()
		if value != nil {
			a.logger.ErrorContext(ctx, "job panicked", "panic", value, "stack", string(debug.Stack()))
			err = errors.New("the job panicked")
		}
	}()

	lease := a.config.Memory.JobLease()
	defer lease.Release()
	result, err := a.analyse(wanted, lease)
	if wanted.Err() != nil {
		return context.Cause(wanted)
	}
	if err != nil {
		return err
	}
	return despiteOutages(ctx, func() error { return a.store.CompleteAttempt(ctx, a.job.Attempt(), result) })
}

// analyse loads the measurements, and runs the method on its share of the cores.
func (a *attempt) analyse(ctx context.Context, lease *memory.Lease) (analysis.Result, error) {
	var data *experiment.Experiment
	err := despiteOutages(ctx, func() (err error) {
		data, err = a.load(ctx, lease)
		return err
	})
	if err != nil {
		return analysis.Result{}, err
	}

	a.computing.Add(1)
	defer a.computing.Add(-1)
	progress := func(done float64) { a.progress.Store(math.Float64bits(done)) }
	result, err := a.config.Run(parallel.Among(ctx, &a.computing), a.job.Plan, data, progress)
	if err != nil {
		return analysis.Result{}, analysisError{err}
	}
	return result, nil
}

// load waits for the memory that the job needs, and reads its experiment.
func (a *attempt) load(ctx context.Context, lease *memory.Lease) (*experiment.Experiment, error) {
	scope := store.Scope{Store: a.store, ProjectID: a.job.ProjectID}
	stored, err := scope.Experiment(ctx, a.job.ExperimentID)
	if err != nil {
		return nil, err
	}
	if err := lease.Ensure(ctx, a.job.ProjectID, stored.WorkingBytes()); err != nil {
		return nil, err
	}
	return scope.Load(ctx, stored)
}

// reasonFor says to a job's user why it failed, and nothing of the server's insides.
func reasonFor(err error) string {
	_, isAboutData := errors.AsType[analysisError](err)
	switch {
	case isAboutData, errors.Is(err, store.ErrStorageFull):
		return err.Error()
	case errors.Is(err, memory.ErrTooLarge):
		return "the job is " + err.Error()
	case store.IsDiskFull(err):
		return "the server's disk is full, so the results could not be stored; tell its operator, and post the job again"
	}
	return "internal error; the server's log has the details under this job's id"
}

// fail ends the job. Should that not be recorded, the job is later taken for lost and runs again.
func (a *attempt) fail(ctx context.Context, reason string) store.State {
	err := despiteOutages(ctx, func() error { return a.store.FailAttempt(ctx, a.job.Attempt(), reason) })
	switch {
	case errors.Is(err, store.ErrSuperseded):
		return store.Cancelled
	case err != nil:
		a.logger.WarnContext(ctx, "could not record a job's failure", "error", err)
		return store.Running
	}
	return store.Failed
}

// interrupt settles a job whose context has ended: by its time limit, or because the process is stopping.
func (a *attempt) interrupt(ended context.Context) store.State {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ended), lastWordTimeout)
	defer cancel()
	if errors.Is(ended.Err(), context.DeadlineExceeded) {
		return a.fail(ctx, fmt.Sprintf("the job passed the time limit of %s", jobTimeout))
	}
	_ = a.store.ReleaseAttempt(ctx, a.job.Attempt()) // Should it fail, the job is later taken for lost.
	return store.Queued
}
