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

const (
	// maxAttempts stops a job that kills its workers from doing so for ever.
	maxAttempts = 3

	// maxListed is the most deliveries that River lists at once.
	maxListed = 10_000
)

func (q *Queue) rescue(ctx context.Context) {
	if err := q.replaceLostAttempts(ctx); err != nil && ctx.Err() == nil {
		q.logger.WarnContext(ctx, "could not look for lost jobs", "error", err)
	}
}

// replaceLostAttempts restarts the jobs of workers that died, which River would
// do only after hours. It starts from River's deliveries rather than from the
// running jobs, to catch a worker that died before it marked its job as running.
func (q *Queue) replaceLostAttempts(ctx context.Context) error {
	delivered, err := q.river.JobList(ctx, river.NewJobListParams().
		Kinds(attemptArgs{}.Kind()).States(rivertype.JobStateRunning).First(maxListed))
	if err != nil {
		return err
	}
	for _, delivery := range delivered.Jobs {
		if time.Since(*delivery.AttemptedAt) < q.config.StaleAfter {
			continue
		}
		var args attemptArgs
		if err := json.Unmarshal(delivery.EncodedArgs, &args); err != nil {
			return err
		}
		err := q.store.ReplaceLostAttempt(ctx, args.Attempt, q.config.StaleAfter, maxAttempts, q.enqueue)
		if err == nil {
			q.logger.WarnContext(ctx, "job lost its worker", "job_id", args.JobID, "attempt", args.Number)
		} else if !errors.Is(err, store.ErrSuperseded) {
			return err
		}
	}
	return nil
}
