package store

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"dmh/migrations"
)

// migrationLock is an advisory lock's key: "dmh" in ASCII.
const migrationLock = 0x646d68

// Migrate brings the product's and the queue's schemas up to date. Processes
// that start together take turns.
func (s *Store) Migrate(ctx context.Context, logger *slog.Logger) error {
	lock, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("migrating: %w", err)
	}
	defer lock.Close(ctx) // Ending the session frees the lock.
	if _, err := lock.Exec(ctx, `SELECT pg_advisory_lock($1)`, migrationLock); err != nil {
		return fmt.Errorf("waiting to migrate: %w", err)
	}

	if err := s.migrateProduct(ctx, logger); err != nil {
		return fmt.Errorf("migrating: %w", err)
	}
	queue, err := rivermigrate.New(riverpgxv5.New(s.pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("migrating the queue: %w", err)
	}
	return nil
}

func (s *Store) migrateProduct(ctx context.Context, logger *slog.Logger) error {
	db := stdlib.OpenDBFromPool(s.pool)
	defer db.Close()
	provider, err := migrations.NewProvider(db)
	if err != nil {
		return err
	}
	applied, err := provider.Up(ctx)
	if err != nil {
		return err
	}
	for _, migration := range applied {
		logger.InfoContext(ctx, "applied a migration", "version", migration.Source.Version)
	}

	current, known, err := provider.GetVersions(ctx)
	if err == nil && current > known {
		return fmt.Errorf("the database has schema version %d and this build knows only %d; upgrade dmh", current, known)
	}
	return err
}
