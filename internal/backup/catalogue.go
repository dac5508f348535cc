package backup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"dmh/internal/store"
)

// The tables in which the migrations record how far they have come.
const (
	productVersions = "goose_db_version"
	queueVersions   = "river_migration"
)

// Table is one table of the database.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"` // without those that PostgreSQL computes
	Rows    int64    `json:"rows"`
}

func (t Table) file() string {
	return "tables/" + t.Name + ".copy"
}

func (t Table) copyStatement(direction string) string {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = quote(column)
	}
	return fmt.Sprintf("COPY %s (%s) %s (FORMAT binary)", quote(t.Name), strings.Join(columns, ", "), direction)
}

// Sequence is a counter that has been used.
type Sequence struct {
	Name  string `json:"name"`
	Value int64  `json:"value"`
}

func quote(name string) string {
	return pgx.Identifier{name}.Sanitize()
}

func tableList(tables []Table) string {
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = quote(table.Name)
	}
	return strings.Join(names, ", ")
}

func hasTable(tables []Table, name string) bool {
	return slices.ContainsFunc(tables, func(t Table) bool { return t.Name == name })
}

// hasSchema reports whether dmh has migrated a database with these tables.
func hasSchema(tables []Table) bool {
	return hasTable(tables, productVersions) && hasTable(tables, queueVersions)
}

// listTables leaves out those that an extension has put beside dmh's.
func listTables(ctx context.Context, tx pgx.Tx) ([]Table, error) {
	rows, err := tx.Query(ctx, `
		SELECT c.relname::text, array_agg(a.attname::text ORDER BY a.attnum)
		FROM pg_class c
		JOIN pg_namespace n ON n.oid = c.relnamespace AND n.nspname = current_schema()
		JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
		WHERE c.relkind = 'r'
		  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
		GROUP BY c.relname
		ORDER BY c.relname`)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Table, error) {
		var table Table
		err := row.Scan(&table.Name, &table.Columns)
		return table, err
	})
}

func listSequences(ctx context.Context, tx pgx.Tx) ([]Sequence, error) {
	rows, err := tx.Query(ctx, `
		SELECT sequencename::text, last_value FROM pg_sequences
		WHERE schemaname = current_schema() AND last_value IS NOT NULL
		ORDER BY sequencename`)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Sequence])
}

func readSchemaVersion(ctx context.Context, tx pgx.Tx) (store.SchemaVersion, error) {
	var version store.SchemaVersion
	query := fmt.Sprintf(`SELECT (SELECT max(version_id) FROM %s), (SELECT max(version) FROM %s)`, productVersions, queueVersions)
	err := tx.QueryRow(ctx, query).Scan(&version.Product, &version.Queue)
	return version, err
}

// constraints are the statements that turn off, and on again, what would refuse or change
// rows as they are loaded.
type constraints struct {
	suspend []string
	resume  []string
}

// listConstraints covers foreign keys and triggers. The keys are dropped and added again,
// because only a superuser may disable them, and adding one checks every row at once.
func listConstraints(ctx context.Context, tx pgx.Tx, tables []Table) (constraints, error) {
	var found constraints
	var names []string
	for _, table := range tables {
		name := quote(table.Name)
		names = append(names, name)
		found.suspend = append(found.suspend, "ALTER TABLE "+name+" DISABLE TRIGGER USER")
		found.resume = append(found.resume, "ALTER TABLE "+name+" ENABLE TRIGGER USER")
	}

	rows, err := tx.Query(ctx, `
		SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
		       format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
		FROM pg_constraint
		WHERE contype = 'f' AND conrelid = ANY ($1::text[]::regclass[])`, names)
	if err != nil {
		return found, err
	}
	var drop, add string
	_, err = pgx.ForEachRow(rows, []any{&drop, &add}, func() error {
		found.suspend = append(found.suspend, drop)
		found.resume = append(found.resume, add)
		return nil
	})
	return found, err
}
