package jobs

import (
	"context"
	"errors"
	"time"

	"dmh/internal/store"
)

// maintain does the chores that any worker may, until ctx is done.
func (q *Queue) maintain(ctx context.Context) {
	// After an outage, or a pause of this process, other workers get time to be heard.
	inTouchSince := time.Now()
	lastRun := time.Now()
	every(ctx, q.config.StaleAfter/3, func() {
		err := q.tidy(ctx)
		if err != nil || time.Since(lastRun) > q.config.StaleAfter {
			inTouchSince = time.Now()
		}
		if time.Since(inTouchSince) >= q.config.StaleAfter {
			err = q.replaceLostAttempts(ctx)
		}
		lastRun = time.Now()
		if err != nil && ctx.Err() == nil {
			q.logger.WarnContext(ctx, "could not look for lost jobs", "error", err)
		}
	})
}

func (q *Queue) tidy(ctx context.Context) error {
	return errors.Join(
		q.store.ForgetExpiredKeys(ctx),
		q.store.ReplaceLostTurns(ctx, store.MainLane),
		q.store.ReplaceLostTurns(ctx, store.LastAttemptLane),
	)
}

// replaceLostAttempts restarts the jobs of workers that died, which River would do only after hours.
func (q *Queue) replaceLostAttempts(ctx context.Context) error {
	lost, err := q.store.LostAttempts(ctx, q.config.StaleAfter)
	if err != nil {
		return err
	}
	for _, attempt := range lost {
		err := q.store.ReplaceLostAttempt(ctx, attempt, q.config.StaleAfter, q.config.MaxAttempts)
		if errors.Is(err, store.ErrSuperseded) {
			continue // Another worker saw it first, or its own was heard again.
		}
		if err != nil {
			return err
		}
		q.logger.WarnContext(ctx, "job lost its worker", "job_id", attempt.JobID, "attempt", attempt.Number)
	}
	return nil
}

// offerSpareTurns queues a spare turn for each project that others have shut out of the
// workers, as far as this process has spare workers free.
func (q *Queue) offerSpareTurns(ctx context.Context) error {
	projects, err := q.store.ShutOutProjects(ctx)
	if err != nil {
		return err
	}
	free := spareWorkers - int(q.worker.busySpares.Load())
	return q.store.AddTurns(ctx, store.SpareLane, min(projects, free))
}

// every calls step at each interval until ctx is done.
func every(ctx context.Context, interval time.Duration, step func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			step()
		}
	}
}
