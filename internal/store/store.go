// Package store keeps experiments, jobs and their tables in PostgreSQL.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

// defaultConnections leaves room for four processes under PostgreSQL's default
// limit of 100. No connection is held during a computation or an upload.
const defaultConnections = 20

const connectTimeout = 10 * time.Second

// ErrNotFound reports an id or a name that nothing has.
var ErrNotFound = errors.New("not found")

// Store is a pool of connections to one database.
type Store struct {
	pool  *pgxpool.Pool
	queue *river.Client[pgx.Tx] // only inserts
}

// Open connects to the database at a URL, which may set pool_max_conns.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("reading the database URL: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	// A process that freezes within a transaction must not hold its project's turn for ever.
	// PgBouncer would refuse the setting as a parameter of the connection.
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '10s'`)
		return err
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connecting to the database: %w", err)
	}
	queue, err := river.NewClient(riverpgxv5.New(pool), &river.Config{FetchCooldown: FetchCooldown})
	if err == nil {
		err = pool.Ping(ctx)
	}
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("connecting to the database: %w", err)
	}
	return &Store{pool: pool, queue: queue}, nil
}

// Close waits for the connections in use, and closes them all.
func (s *Store) Close() {
	s.pool.Close()
}

// Ping checks that the database answers.
func (s *Store) Ping(ctx context.Context) error {
	return s.pool.Ping(ctx)
}

// Pool returns the connections, for the queue to share.
func (s *Store) Pool() *pgxpool.Pool {
	return s.pool
}

// IsUnavailable reports whether an error came of the database being away, or of its
// giving up on a transaction, so that the same work may succeed later.
func IsUnavailable(err error) bool {
	const connection, rolledBack, shutDown, idleTooLong, locked = "08", "40", "57P", "25P03", "55P03"
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	return refused || broken || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) ||
		slices.ContainsFunc([]string{connection, rolledBack, shutDown, idleTooLong, locked}, func(class string) bool { return strings.HasPrefix(sqlState(err), class) })
}

// IsBadValue reports whether an error came of a value that PostgreSQL cannot hold: a NUL
// character, bytes that are not UTF-8, or JSON with half a surrogate or a vast number.
func IsBadValue(err error) bool {
	return slices.Contains([]string{"22021", "22P05", "22P02", "22003"}, sqlState(err))
}

// isOrphan reports whether a row could not be inserted because its owner is gone.
func isOrphan(err error) bool {
	const foreignKeyViolation = "23503"
	return sqlState(err) == foreignKeyViolation
}

func isDuplicate(err error) bool {
	const uniqueViolation = "23505"
	return sqlState(err) == uniqueViolation
}

func sqlState(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgErr.Code
	}
	return ""
}

// about names what an error concerns, and turns a missing row into ErrNotFound.
func about(what string, id any, err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNotFound
	}
	if err != nil {
		return fmt.Errorf("%s %v: %w", what, id, err)
	}
	return nil
}

func newID() uuid.UUID {
	// It fails only if crypto/rand does, which never returns an error.
	return uuid.Must(uuid.NewV7())
}
