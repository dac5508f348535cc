// Package store keeps experiments, jobs and their tables in PostgreSQL.
package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// defaultConnections leaves room for four processes under PostgreSQL's default
// limit of 100. No connection is held during a computation or an upload.
const defaultConnections = 20

// ErrNotFound reports an id or a name that nothing has.
var ErrNotFound = errors.New("not found")

// Store is a pool of connections to one database.
type Store struct {
	pool *pgxpool.Pool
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
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connecting to the database: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("connecting to the database: %w", err)
	}
	return &Store{pool: pool}, nil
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

// IsUnavailable reports whether an error came of the database being away, so
// that the same request may succeed later.
func IsUnavailable(err error) bool {
	const operatorIntervention = "57P"
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	return refused || strings.HasPrefix(sqlState(err), operatorIntervention)
}

// IsBadText reports whether an error came of text that PostgreSQL cannot hold:
// a NUL character, or bytes that are not UTF-8.
func IsBadText(err error) bool {
	const notInRepertoire, untranslatable = "22021", "22P05"
	return sqlState(err) == notInRepertoire || sqlState(err) == untranslatable
}

// isOrphan reports whether a row could not be inserted because its owner is gone.
func isOrphan(err error) bool {
	const foreignKeyViolation = "23503"
	return sqlState(err) == foreignKeyViolation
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

// Page selects part of a list that runs from newest to oldest.
type Page struct {
	Before *uuid.UUID // nil for the newest
	Limit  int
}

// listRows reads a page of a list. Filters with a nil value do not apply. It
// plans each query anew, since the best index depends on which ones do.
func listRows[T any](ctx context.Context, s *Store, query string, page Page, filters pgx.StrictNamedArgs, scan func(pgx.Row) (T, error)) ([]T, error) {
	filters["before"], filters["limit"] = page.Before, page.Limit
	query += ` AND (@before::uuid IS NULL OR id < @before) ORDER BY id DESC LIMIT @limit`
	rows, _ := s.pool.Query(ctx, query, pgx.QueryExecModeCacheDescribe, filters)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (T, error) { return scan(row) })
}
