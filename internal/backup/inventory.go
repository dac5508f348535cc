package backup

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"dmh/internal/store"
)

// removalTimeout keeps a restore that has failed from waiting long for its database.
const removalTimeout = 30 * time.Second

// inventory is the tables, functions and enums of a database, each as DROP names it, such as
// "TABLE jobs". Whatever else the migrations make belongs to one of these, and goes with it.
type inventory []string

func takeInventory(ctx context.Context, pool *pgxpool.Pool) (inventory, error) {
	rows, _ := pool.Query(ctx, `
		WITH here AS (SELECT oid AS namespace FROM pg_namespace WHERE nspname = current_schema())
		SELECT 'TABLE ' || oid::regclass FROM pg_class, here WHERE relnamespace = namespace AND relkind = 'r'
		UNION ALL
		SELECT 'FUNCTION ' || oid::regprocedure FROM pg_proc, here WHERE pronamespace = namespace AND prokind = 'f'
		UNION ALL
		SELECT 'TYPE ' || oid::regtype FROM pg_type, here WHERE typnamespace = namespace AND typtype = 'e'`)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// removeLaterSchema drops the schema that migrations have made since the inventory was taken,
// unless it has come to hold data. A schema that was begun before then stays as it is.
func (before inventory) removeLaterSchema(ctx context.Context, db *store.Store) error {
	if slices.Contains(before, "TABLE "+productVersions) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, removalTimeout)
	defer cancel()

	now, err := takeInventory(ctx, db.Pool())
	if err != nil {
		return fmt.Errorf("looking for the tables that the restore made: %w", err)
	}
	added := slices.DeleteFunc(now, func(object string) bool { return slices.Contains(before, object) })
	if len(added) == 0 {
		return nil
	}
	if err := pgx.BeginFunc(ctx, db.Pool(), func(tx pgx.Tx) error { return dropUnused(ctx, tx, added) }); err != nil {
		return fmt.Errorf("removing the tables that the restore made: %w", err)
	}
	return nil
}

func dropUnused(ctx context.Context, tx pgx.Tx, objects inventory) error {
	if _, err := lockUnused(ctx, tx); err != nil {
		return err
	}
	for _, object := range objects {
		if _, err := tx.Exec(ctx, "DROP "+object+" CASCADE"); err != nil {
			return err
		}
	}
	return nil
}
