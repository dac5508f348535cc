// Package backup copies a whole database to a file and back.
//
// A backup is a zip of a manifest and of each table's rows, in the binary format of
// PostgreSQL's COPY. It holds no schema, only the schema's version: a restore builds that
// version from dmh's own migrations, loads the rows, and then migrates as at any upgrade.
// Unlike a file of pg_dump, it therefore moves between major versions in either direction,
// and needs no program but dmh. The tables are read from PostgreSQL's catalogue, so a new
// migration needs no change here.
package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"dmh/internal/store"
)

const (
	manifestFile = "dmh-backup.json"

	// format numbers the layout of a backup. Every later release must read every earlier one.
	format = 1
)

// Manifest says what a backup holds.
type Manifest struct {
	Format    int                 `json:"format"`
	Build     string              `json:"build"`
	CreatedAt time.Time           `json:"created_at"`
	Schema    store.SchemaVersion `json:"schema"`
	Tables    []Table             `json:"tables"`
	Sequences []Sequence          `json:"sequences"`
}

// Rows returns the number of rows in one of the tables.
func (m Manifest) Rows(table string) int64 {
	for _, t := range m.Tables {
		if t.Name == table {
			return t.Rows
		}
	}
	return 0
}

// Write streams a backup of the database as it was at one moment. Servers and workers may go
// on meanwhile. It changes nothing, so the schema may be that of an earlier release.
func Write(ctx context.Context, db *store.Store, w io.Writer, build string) (Manifest, error) {
	tx, err := db.Pool().BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly})
	if err != nil {
		return Manifest{}, err
	}
	defer func() { _ = tx.Rollback(ctx) }()
	if err := liftTimeLimits(ctx, tx); err != nil {
		return Manifest{}, err
	}
	manifest, err := describe(ctx, tx, build)
	if err != nil {
		return Manifest{}, err
	}

	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	for i, table := range manifest.Tables {
		manifest.Tables[i].Rows, err = writeTable(ctx, tx, archive, table)
		if err != nil {
			return Manifest{}, fmt.Errorf("copying table %s: %w", table.Name, err)
		}
	}
	file, err := archive.Create(manifestFile)
	if err != nil {
		return Manifest{}, err
	}
	if err := json.NewEncoder(file).Encode(manifest); err != nil {
		return Manifest{}, err
	}
	return manifest, archive.Close()
}

// describe returns the manifest without its counts of rows, and locks the tables against
// a migration.
func describe(ctx context.Context, tx pgx.Tx, build string) (Manifest, error) {
	manifest := Manifest{Format: format, Build: build, CreatedAt: time.Now().UTC()}
	var err error
	manifest.Tables, err = listTables(ctx, tx)
	if err != nil {
		return manifest, err
	}
	if !hasSchema(manifest.Tables) {
		return manifest, errors.New("dmh has never used this database, so there is nothing to back up; check DMH_DATABASE_URL")
	}
	if _, err := tx.Exec(ctx, "LOCK TABLE "+tableList(manifest.Tables)+" IN ACCESS SHARE MODE"); err != nil {
		return manifest, err
	}
	manifest.Schema, err = readSchemaVersion(ctx, tx)
	if err != nil {
		return manifest, err
	}
	manifest.Sequences, err = listSequences(ctx, tx)
	return manifest, err
}

func writeTable(ctx context.Context, tx pgx.Tx, archive *zip.Writer, table Table) (rows int64, err error) {
	file, err := archive.Create(table.file())
	if err != nil {
		return 0, err
	}
	copied, err := tx.Conn().PgConn().CopyTo(ctx, file, table.copyStatement("TO STDOUT"))
	return copied.RowsAffected(), err
}

// liftTimeLimits exempts one transaction from the limits that keep a request from hanging,
// since a backup takes as long as its size demands.
func liftTimeLimits(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `
		SELECT set_config(name, '0', true) FROM pg_settings
		WHERE name IN ('statement_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')`)
	return err
}
