package service

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"

	"dmh/internal/localpg"
	"dmh/internal/store"
)

// privateDatabase is the name of dmh's database in a private PostgreSQL.
const privateDatabase = "postgres"

var errDatabaseEnded = errors.New("the private PostgreSQL ended unexpectedly")

// Database says where the data is kept.
type Database struct {
	URL         string // empty for a private PostgreSQL under DataDir
	DataDir     string
	Connections int // the size of the pool; 0 for the default
}

// useFunc is work on an open database. Should a private PostgreSQL end meanwhile, its
// context is cancelled.
type useFunc func(context.Context, *store.Store) error

// Use opens and migrates the database, calls use, and closes it.
func (d Database) Use(ctx context.Context, logger *slog.Logger, use useFunc) error {
	return d.useAsItIs(ctx, logger, func(ctx context.Context, db *store.Store) error {
		if err := db.Migrate(ctx, logger); err != nil {
			return err
		}
		return use(ctx, db)
	})
}

// useAsItIs is Use without the migrations.
func (d Database) useAsItIs(ctx context.Context, logger *slog.Logger, use useFunc) error {
	if d.URL != "" {
		return d.connect(ctx, d.URL, use)
	}

	private, err := localpg.Start(ctx, d.privateFolder())
	if err != nil {
		return err
	}
	url := private.URL(privateDatabase)
	logger.InfoContext(ctx, "started a private PostgreSQL", "data_dir", d.DataDir, "url", url)

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		<-private.Done()
		cancel(errDatabaseEnded)
	}()
	err = d.connect(ctx, url, use)
	if errors.Is(context.Cause(ctx), errDatabaseEnded) {
		err = errDatabaseEnded
	}
	return errors.Join(err, private.Stop())
}

func (d Database) connect(ctx context.Context, url string, use useFunc) error {
	db, err := store.OpenWith(ctx, url, d.Connections)
	if err != nil {
		return err
	}
	defer db.Close()
	return use(ctx, db)
}

func (d Database) privateFolder() string {
	return filepath.Join(d.DataDir, "postgres")
}
