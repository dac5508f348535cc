// Package migrations embeds the database schema, as goose migrations.
package migrations

import "embed"

// Files holds the migrations, which apply in the order of their names.
//
//go:embed *.sql
var Files embed.FS
