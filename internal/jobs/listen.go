package jobs

import (
	"context"
)

// keepListening listens until ctx is done, connecting again when it has to.
func (q *Queue) keepListening(ctx context.Context) {
	connect := func() {
		err := q.listen(ctx)
		if ctx.Err() == nil {
			q.logger.WarnContext(ctx, "stopped hearing of job ends", "error", err)
		}
	}
	connect()
	every(ctx, recheckInterval, connect)
}

// listen wakes those who wait for jobs, and now and then frees the locks of processes that have
// frozen, until its connection fails.
func (q *Queue) listen(ctx context.Context) error {
	listener, err := q.store.Listen(ctx)
	if err != nil {
		return err
	}
	defer listener.Close(ctx)
	for {
		if err := listener.ReportEnds(ctx, q.config.StaleAfter/3, q.waiters.wake); err != nil {
			return err
		}
		ended, err := listener.EndFrozenWrites(ctx, q.config.StaleAfter)
		if err != nil {
			return err
		}
		if ended > 0 {
			q.logger.WarnContext(ctx, "ended the writes of a frozen process", "transactions", ended)
		}
	}
}
