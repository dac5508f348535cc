package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Backlog describes the work that has not ended, on every server.
type Backlog struct {
	Queued  int
	Running int
	Stalled int // of those running, the ones whose worker has gone silent

	// These are zero if nothing waits.
	OldestQueued          time.Duration
	OldestPendingDelivery time.Duration
}

// Backlog counts as stalled the jobs that have had no heartbeat for staleAfter.
func (s *Store) Backlog(ctx context.Context, staleAfter time.Duration) (Backlog, error) {
	return queryOne(ctx, s.pool, pgx.RowToStructByPos[Backlog], `
		SELECT count(*) FILTER (WHERE state = 'queued'),
		       count(*) FILTER (WHERE state = 'running'),
		       count(*) FILTER (WHERE state = 'running' AND heartbeat_at < now() - $1::interval),
		       coalesce(now() - min(created_at) FILTER (WHERE state = 'queued'), '0'),
		       (SELECT coalesce(now() - min(created_at), '0') FROM deliveries WHERE state = 'pending')
		FROM jobs WHERE state IN ('queued', 'running')`, staleAfter)
}
