package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Listener is a process's one connection outside the pool. On it the process hears of the ends
// of jobs, and shows other processes that it is not frozen, however busy its pool is.
type Listener struct {
	conn *pgx.Conn
}

func newProcessName() string {
	return "dmh-" + rand.Text()[:8]
}

// Listen connects a listener, which must be closed. It does not hear of jobs that ended before.
func (s *Store) Listen(ctx context.Context) (*Listener, error) {
	config := s.pool.Config().ConnConfig // a copy
	config.RuntimeParams["application_name"] = s.process + " listener"
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, `LISTEN dmh_job_ended`); err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	return &Listener{conn: conn}, nil
}

// Close ends the connection.
func (l *Listener) Close(ctx context.Context) {
	_ = l.conn.Close(ctx) // The socket is closed whatever the server says.
}

// ReportEnds calls ended for each job that ends, on any server, for a period.
func (l *Listener) ReportEnds(ctx context.Context, period time.Duration, ended func(uuid.UUID)) error {
	listening, cancel := context.WithTimeout(ctx, period)
	defer cancel()
	for {
		notification, err := l.conn.WaitForNotification(listening)
		if errors.Is(err, context.DeadlineExceeded) {
			return ctx.Err()
		}
		if err != nil {
			return err
		}
		id, err := uuid.Parse(notification.Payload)
		if err == nil {
			ended(id)
		}
	}
}

// EndFrozenWrites rolls back the transactions of every process that has not itself called
// EndFrozenWrites for frozenAfter, and returns their number.
//
// PostgreSQL has no timeout for a client that stops in the middle of sending a statement or its
// data, and such a client keeps its locks. Nor would a limit on a statement's time do, since
// storing a large table over a slow link rightly takes long.
func (l *Listener) EndFrozenWrites(ctx context.Context, frozenAfter time.Duration) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, frozenAfter)
	defer cancel()
	var ended int
	err := l.conn.QueryRow(ctx, `
		WITH connections AS MATERIALIZED (
			SELECT pid, application_name, split_part(application_name, ' ', 1) AS process, query_start,
			       backend_xid IS NOT NULL AND wait_event_type = 'Client' AS is_mid_write
			FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
		), frozen AS (
			SELECT process FROM connections WHERE application_name LIKE 'dmh-________ listener'
			GROUP BY process HAVING max(query_start) < now() - $1::interval
		)
		SELECT count(pg_terminate_backend(pid)) FROM connections JOIN frozen USING (process) WHERE is_mid_write`,
		frozenAfter).Scan(&ended)
	return ended, err
}
