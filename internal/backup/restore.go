package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/zip"

	"dmh/internal/store"
)

var (
	// ErrNotABackup reports a file that dmh backup did not write, or not to its end.
	ErrNotABackup = errors.New("this is not a whole backup of dmh")

	// ErrHasData reports a database that a restore would overwrite.
	ErrHasData = errors.New("a backup is never restored over data")
)

// Backup is a file that is open to be restored.
type Backup struct {
	Manifest

	archive *zip.Reader
}

// Open reads a backup's manifest.
func Open(file io.ReaderAt, size int64) (*Backup, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotABackup, err)
	}
	text, err := fs.ReadFile(archive, manifestFile)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotABackup, err)
	}
	b := &Backup{archive: archive}
	if err := json.Unmarshal(text, &b.Manifest); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotABackup, err)
	}
	if b.Format != format {
		return nil, b.tooNew()
	}
	return b, nil
}

func (b *Backup) tooNew() error {
	return fmt.Errorf("the backup is of a later dmh than this one; restore it with %s or later", b.Build)
}

// Restore fills a database that holds no data, and brings its schema up to date. The rows
// are loaded in one transaction, so after a failure it holds none and can be tried again.
// If it had no schema before, it is left without one, so that an older backup fits it too.
func (b *Backup) Restore(ctx context.Context, db *store.Store, logger *slog.Logger) error {
	// Checked first too, so that a database in use is not even migrated.
	if err := CheckUnused(ctx, db); err != nil {
		return err
	}
	before, err := takeInventory(ctx, db.Pool())
	if err != nil {
		return err
	}
	if err := b.fill(ctx, db, logger); err != nil {
		// An interrupted restore is cleared away too.
		return errors.Join(err, before.removeLaterSchema(context.WithoutCancel(ctx), db))
	}
	return db.Migrate(ctx, logger)
}

// fill makes the tables as they were at the time of the backup, and loads their rows.
func (b *Backup) fill(ctx context.Context, db *store.Store, logger *slog.Logger) error {
	if err := db.MigrateTo(ctx, logger, b.Schema); err != nil {
		return fmt.Errorf("preparing for a backup of %s: %w", b.Build, err)
	}
	return pgx.BeginFunc(ctx, db.Pool(), func(tx pgx.Tx) error { return b.load(ctx, tx, logger) })
}

// CheckUnused returns [ErrHasData] if anything has been stored in a database.
func CheckUnused(ctx context.Context, db *store.Store) error {
	return pgx.BeginFunc(ctx, db.Pool(), func(tx pgx.Tx) error {
		tables, err := listTables(ctx, tx)
		if err != nil {
			return err
		}
		return checkUnused(ctx, tx, tables)
	})
}

// checkUnused allows only what dmh writes by starting: its versions, the queue's own
// records and the project "default".
func checkUnused(ctx context.Context, tx pgx.Tx, tables []Table) error {
	for _, table := range tables {
		if table.Name == productVersions || strings.HasPrefix(table.Name, "river_") {
			continue
		}
		rows := "SELECT FROM " + quote(table.Name)
		if table.Name == "projects" && hasSchema(tables) {
			rows += " WHERE name <> 'default'"
		}
		var used bool
		if err := tx.QueryRow(ctx, "SELECT EXISTS ("+rows+")").Scan(&used); err != nil {
			return err
		}
		if used {
			return fmt.Errorf("%w, and table %s has rows; restore into an empty database or a new data folder", ErrHasData, table.Name)
		}
	}
	return nil
}

// lockUnused returns the tables, which hold no data and can get none until the transaction ends.
func lockUnused(ctx context.Context, tx pgx.Tx) ([]Table, error) {
	tables, err := listTables(ctx, tx)
	if err != nil {
		return nil, err
	}
	if _, err := tx.Exec(ctx, "LOCK TABLE "+tableList(tables)); err != nil {
		return nil, err
	}
	return tables, checkUnused(ctx, tx, tables)
}

func (b *Backup) load(ctx context.Context, tx pgx.Tx, logger *slog.Logger) error {
	if err := liftTimeLimits(ctx, tx); err != nil {
		return err
	}
	tables, err := lockUnused(ctx, tx)
	if err != nil {
		return err
	}
	if err := b.checkSchemaVersion(ctx, tx); err != nil {
		return err
	}

	constraints, err := listConstraints(ctx, tx, tables)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, strings.Join(constraints.suspend, ";")); err != nil {
		return err
	}
	for _, table := range b.Tables {
		if !hasTable(tables, table.Name) {
			logger.WarnContext(ctx, "left out a table that is not one of dmh's", "table", table.Name, "rows", table.Rows)
			continue
		}
		if err := b.loadTable(ctx, tx, table); err != nil {
			return fmt.Errorf("restoring table %s: %w", table.Name, err)
		}
	}
	for _, sequence := range b.Sequences {
		// A sequence that is not one of dmh's gives null, which setval ignores.
		if _, err := tx.Exec(ctx, `SELECT setval(to_regclass($1), $2)`, quote(sequence.Name), sequence.Value); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(ctx, strings.Join(constraints.resume, ";")); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "ANALYZE "+tableList(tables))
	return err
}

// checkSchemaVersion makes sure that the tables have the shape that the rows were saved in.
func (b *Backup) checkSchemaVersion(ctx context.Context, tx pgx.Tx) error {
	current, err := readSchemaVersion(ctx, tx)
	switch {
	case err != nil:
		return err
	case current.Product < b.Schema.Product || current.Queue < b.Schema.Queue:
		return b.tooNew()
	case current != b.Schema:
		return errors.New("a later dmh than the backup's has already made its tables in this database; " +
			"restore into an empty database or a new data folder, before dmh starts on it")
	}
	return nil
}

func (b *Backup) loadTable(ctx context.Context, tx pgx.Tx, table Table) error {
	file, err := b.archive.Open(table.file())
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := tx.Exec(ctx, "TRUNCATE "+quote(table.Name)); err != nil {
		return err
	}
	copied, err := tx.Conn().PgConn().CopyFrom(ctx, file, table.copyStatement("FROM STDIN"))
	if err != nil {
		return err
	}
	if copied.RowsAffected() != table.Rows {
		return fmt.Errorf("%w: it has %d of the table's %d rows", ErrNotABackup, copied.RowsAffected(), table.Rows)
	}
	return nil
}
