package store

import (
	"context"
	"fmt"
	"log/slog"
	"math"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"dmh/migrations"
)

// oldestPostgres is the oldest major version that the schema and the queue support.
const oldestPostgres = 14

// migrationLock is an advisory lock's key: "dmh" in ASCII.
const migrationLock = 0x646d68

// SchemaVersion is how far the product's and the queue's migrations have been applied.
type SchemaVersion struct {
	Product int64 `json:"product"`
	Queue   int   `json:"queue"`
}

// Migrate brings the product's and the queue's schemas up to date. Processes
// that start together take turns.
func (s *Store) Migrate(ctx context.Context, logger *slog.Logger) error {
	const riversLatest = 0
	return s.MigrateTo(ctx, logger, SchemaVersion{Product: math.MaxInt64, Queue: riversLatest})
}

// MigrateTo is Migrate, but goes no further than a version. It never goes back.
func (s *Store) MigrateTo(ctx context.Context, logger *slog.Logger, target SchemaVersion) error {
	lock, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("migrating: %w", err)
	}
	defer lock.Close(ctx) // Ending the session frees the lock.
	if err := checkPostgresVersion(lock.PgConn().ParameterStatus("server_version")); err != nil {
		return err
	}
	if _, err := lock.Exec(ctx, `SELECT pg_advisory_lock($1)`, migrationLock); err != nil {
		return fmt.Errorf("waiting to migrate: %w", err)
	}

	if err := s.migrateProduct(ctx, logger, target.Product); err != nil {
		return fmt.Errorf("migrating: %w", err)
	}
	if err := s.migrateQueue(ctx, target.Queue); err != nil {
		return fmt.Errorf("migrating the queue: %w", err)
	}
	return nil
}

// checkPostgresVersion takes a version as a server reports it, such as "13.4 (Debian 13.4-1)".
// Without the check, an old server would answer the first migration with a syntax error.
func checkPostgresVersion(version string) error {
	var major int
	if _, err := fmt.Sscanf(version, "%d", &major); err != nil {
		return fmt.Errorf("reading PostgreSQL's version %q: %w", version, err)
	}
	if major < oldestPostgres {
		return fmt.Errorf("the database is PostgreSQL %s, and dmh needs version %d or later", version, oldestPostgres)
	}
	return nil
}

func (s *Store) migrateProduct(ctx context.Context, logger *slog.Logger, target int64) error {
	db := stdlib.OpenDBFromPool(s.pool)
	defer db.Close()
	provider, err := migrations.NewProvider(db)
	if err != nil {
		return err
	}
	applied, err := provider.UpTo(ctx, target)
	if err != nil {
		return err
	}
	for _, migration := range applied {
		logger.InfoContext(ctx, "applied a migration", "version", migration.Source.Version)
	}

	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("the database has schema version %d and this build knows only %d; upgrade dmh", current, known)
	}
	return nil
}

func (s *Store) migrateQueue(ctx context.Context, target int) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(s.pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: target})
	return err
}
