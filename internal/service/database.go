package service

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"

	"dmh/internal/localpg"
	"dmh/internal/store"
)

var errDatabaseEnded = errors.New("the private PostgreSQL ended unexpectedly")

// Database says where the data is kept.
type Database struct {
	URL     string // empty for a private PostgreSQL under DataDir
	DataDir string
}

// Use opens and migrates the database, calls use, and closes it. Should a private
// PostgreSQL end meanwhile, the context given to use is cancelled.
func (d Database) Use(ctx context.Context, logger *slog.Logger, use func(context.Context, *store.Store) error) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	if d.URL == "" {
		private, startErr := localpg.Start(ctx, filepath.Join(d.DataDir, "postgres"))
		if startErr != nil {
			return startErr
		}
		go func() {
			<-private.Done()
			cancel(errDatabaseEnded)
		}()
		defer func() {
			if errors.Is(context.Cause(ctx), errDatabaseEnded) {
				err = errDatabaseEnded
			}
			err = errors.Join(err, private.Stop())
		}()
		d.URL = private.URL("postgres")
		logger.InfoContext(ctx, "started a private PostgreSQL", "data_dir", d.DataDir, "url", d.URL)
	}

	db, err := store.Open(ctx, d.URL)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.Migrate(ctx, logger); err != nil {
		return err
	}
	return use(ctx, db)
}
