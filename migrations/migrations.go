// Package migrations holds the database's schema, as the goose migrations that build it.
// A migration that has been released never changes.
package migrations

import (
	"database/sql"
	"embed"

	"github.com/pressly/goose/v3"
)

//go:embed *.sql
var files embed.FS

// NewProvider returns every migration, in SQL or in Go, ready to be applied to db.
func NewProvider(db *sql.DB) (*goose.Provider, error) {
	// It comes between the files numbered 2 and 4.
	describe := goose.NewGoMigration(3, &goose.GoFunc{RunTx: describeJobs}, nil)
	return goose.NewProvider(goose.DialectPostgres, db, files, goose.WithGoMigrations(describe))
}
