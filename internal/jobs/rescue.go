package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"dmh/internal/store"
)

// maxListed is the most deliveries that River lists at once.
const maxListed = 10_000

// maintain does the chores that any worker may, until ctx is done.
func (q *Queue) maintain(ctx context.Context) {
	// After an outage, or a pause of this process, other workers get time to be heard.
	inTouchSince, latest := time.Now(), time.Now()
	every(ctx, q.config.StaleAfter/3, func() {
		err := q.store.ForgetExpiredKeys(ctx)
		if err != nil || time.Since(latest) > q.config.StaleAfter {
			inTouchSince = time.Now()
		}
		if err == nil && time.Since(inTouchSince) >= q.config.StaleAfter {
			err = q.replaceLostAttempts(ctx)
		}
		if latest = time.Now(); err != nil && ctx.Err() == nil {
			q.logger.WarnContext(ctx, "could not look for lost jobs", "error", err)
		}
	})
}

// replaceLostAttempts restarts the jobs of workers that died, which River would
// do only after hours. It starts from River's deliveries rather than from the
// running jobs, to catch a worker that died before it marked its job as running.
func (q *Queue) replaceLostAttempts(ctx context.Context) error {
	delivered, err := q.river.JobList(ctx, river.NewJobListParams().
		Kinds(store.Attempt{}.Kind()).States(rivertype.JobStateRunning).First(maxListed))
	if err != nil {
		return err
	}
	for _, delivery := range delivered.Jobs {
		if time.Since(*delivery.AttemptedAt) < q.config.StaleAfter {
			continue
		}
		var attempt store.Attempt
		if err := json.Unmarshal(delivery.EncodedArgs, &attempt); err != nil {
			return err
		}
		err := q.store.ReplaceLostAttempt(ctx, attempt, q.config.StaleAfter, q.config.MaxAttempts)
		if err == nil {
			q.logger.WarnContext(ctx, "job lost its worker", "job_id", attempt.JobID, "attempt", attempt.Number)
		} else if !errors.Is(err, store.ErrSuperseded) {
			return err
		}
	}
	return nil
}
