package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"

	"dmh/internal/backup"
	"dmh/internal/localpg"
	"dmh/internal/store"
)

// Backup writes a backup of the database, whether or not a server is running on it.
func (d Database) Backup(ctx context.Context, logger *slog.Logger, w io.Writer) (backup.Manifest, error) {
	var manifest backup.Manifest
	if d.URL == "" {
		if !localpg.Exists(d.privateFolder()) {
			return manifest, fmt.Errorf("%s holds no database; set DMH_DATA_DIR or DMH_DATABASE_URL as the server has it", d.DataDir)
		}
		running, err := localpg.RunningURL(d.privateFolder(), privateDatabase)
		if err != nil && !errors.Is(err, localpg.ErrNotRunning) {
			return manifest, err
		}
		d.URL = running
	}
	err := d.useAsItIs(ctx, logger, func(ctx context.Context, db *store.Store) error {
		var err error
		manifest, err = backup.Write(ctx, db, w, Build())
		return err
	})
	return manifest, err
}

// Restore fills the database, which must hold no data, from a backup or from an archive of pg_dump.
func (d Database) Restore(ctx context.Context, logger *slog.Logger, file *os.File) error {
	if isPgDump(file) {
		return d.restorePgDump(ctx, logger, file)
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	saved, err := backup.Open(file, info.Size())
	if err != nil {
		return err
	}
	return d.useAsItIs(ctx, logger, func(ctx context.Context, db *store.Store) error {
		return saved.Restore(ctx, db, logger)
	})
}

// isPgDump reports whether pg_dump --format=custom wrote a file.
func isPgDump(file *os.File) bool {
	const signature = "PGDMP"
	start := make([]byte, len(signature))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == signature
}

// restorePgDump runs pg_restore on a private PostgreSQL, which the operator cannot reach
// until dmh has started it, and by then has made its tables.
func (d Database) restorePgDump(ctx context.Context, logger *slog.Logger, file *os.File) error {
	if d.URL != "" {
		return errors.New("this file is pg_dump's; load it into your own database with pg_restore --no-owner")
	}
	installations, err := localpg.Installations(ctx)
	if err != nil {
		return err
	}
	program, err := installations[0].Program("pg_restore")
	if err != nil {
		return err
	}
	return d.useAsItIs(ctx, logger, func(ctx context.Context, db *store.Store) error {
		if err := backup.CheckUnused(ctx, db); err != nil {
			return err
		}
		url := db.Pool().Config().ConnString()
		restore := exec.CommandContext(ctx, program, "--no-owner", "--no-privileges", "--single-transaction", "--dbname", url)
		restore.Stdin = file
		output, err := restore.CombinedOutput()
		if err != nil {
			return fmt.Errorf("pg_restore, which needs a new data folder, ended with %w:\n%s", err, output)
		}
		return db.Migrate(ctx, logger)
	})
}
