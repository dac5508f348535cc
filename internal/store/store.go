// Package store keeps experiments, jobs and their tables in PostgreSQL.
package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"dmh/internal/recent"
)

// DefaultConnections is the size of the pool. A process has three more: its own listener,
// River's, and that of [Store.Ping]. Together they fit in PgBouncer's default pool of 20.
// No connection is held during a computation, or while an upload arrives.
const DefaultConnections = 16

const (
	connectTimeout = 10 * time.Second

	// pingTimeout is shorter than the patience of the usual probes.
	pingTimeout = 2 * time.Second
)

// Store is a pool of connections to one database.
type Store struct {
	pool  *pgxpool.Pool
	queue *river.Client[pgx.Tx] // works on nothing

	// process starts the application_name of each connection. See [Listener.EndFrozenWrites].
	process string

	pings      singleflight.Group
	writeSlots recent.Map[uuid.UUID, *semaphore.Weighted] // by project
}

// Open connects to the database at a URL, which may set pool_max_conns.
func Open(ctx context.Context, url string) (*Store, error) {
	return OpenWith(ctx, url, 0)
}

// OpenWith is Open with a size for the pool. For 0 it takes the URL's, or else DefaultConnections.
func OpenWith(ctx context.Context, url string, connections int) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("reading the database URL: %w", err)
	}
	if connections > 0 || !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = int32(cmp.Or(connections, DefaultConnections))
	}
	config.AfterConnect = limitIdleTransactions
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)

	process := newProcessName()
	settings := config.ConnConfig.RuntimeParams
	settings["application_name"] = strings.TrimSpace(process + " " + settings["application_name"])

	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connecting to the database: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("connecting to the database: %w", err)
	}
	queue, err := river.NewClient(riverpgxv5.New(pool), &river.Config{FetchCooldown: FetchCooldown})
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("setting up the queue: %w", err)
	}
	return &Store{pool: pool, queue: queue, process: process}, nil
}

// limitIdleTransactions keeps a process that freezes between two statements from holding its
// locks for ever. PgBouncer would refuse the setting as a parameter of the connection.
func limitIdleTransactions(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '10s'`)
	return err
}

// Close waits for the connections in use, and closes them all.
func (s *Store) Close() {
	s.pool.Close()
}

// Ping checks that the database takes a new connection and answers on it. The pool would mislead
// both ways: its connections may outlast the database's ability to make more, or all be busy.
// Calls that overlap share one connection.
func (s *Store) Ping(ctx context.Context) error {
	_, err, _ := s.pings.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pingTimeout)
		defer cancel()
		conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
		if err != nil {
			return nil, err
		}
		defer conn.Close(ctx)
		return nil, conn.Ping(ctx)
	})
	return err
}

// Pool returns the connections, for the queue to share.
func (s *Store) Pool() *pgxpool.Pool {
	return s.pool
}

func newID() uuid.UUID {
	// It fails only if crypto/rand does, which never returns an error.
	return uuid.Must(uuid.NewV7())
}
