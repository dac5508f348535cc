// Package pgtest gives each test a database of its own, on a real PostgreSQL
// that the tests of one package share.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"dmh/internal/localpg"
	"dmh/internal/store"
)

var (
	server    *localpg.Server
	databases atomic.Int64
)

// Main runs a package's tests around a server, and fails if they leak goroutines.
// Call it from TestMain.
func Main(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	folder, err := os.MkdirTemp("", "dmh-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if server, err = localpg.Start(context.Background(), folder); err != nil {
		return err
	}
	if m.Run() != 0 {
		return errors.Join(errors.New("tests failed"), server.Stop())
	}
	return errors.Join(server.Stop(), goleak.Find())
}

// URL creates an empty database and returns its address.
func URL(tb testing.TB) string {
	tb.Helper()
	conn, err := pgx.Connect(tb.Context(), server.URL("postgres"))
	require.NoError(tb, err)
	defer conn.Close(tb.Context())

	name := fmt.Sprintf("test_%d", databases.Add(1))
	_, err = conn.Exec(tb.Context(), "CREATE DATABASE "+name)
	require.NoError(tb, err)
	return server.URL(name)
}

// Store creates a migrated database, and opens it until the test ends.
func Store(tb testing.TB) *store.Store {
	tb.Helper()
	db, err := store.Open(tb.Context(), URL(tb))
	require.NoError(tb, err)
	tb.Cleanup(db.Close)
	require.NoError(tb, db.Migrate(tb.Context(), slog.New(slog.DiscardHandler)))
	return db
}

// Count returns the number of rows in a table of the database.
func Count(tb testing.TB, db *store.Store, table string) int {
	tb.Helper()
	var n int
	require.NoError(tb, db.Pool().QueryRow(tb.Context(), "SELECT count(*) FROM "+pgx.Identifier{table}.Sanitize()).Scan(&n))
	return n
}

// Program runs one of PostgreSQL's client programs, such as pg_dump, and returns its output.
func Program(tb testing.TB, input, name string, args ...string) string {
	tb.Helper()
	installations, err := localpg.Installations(tb.Context())
	require.NoError(tb, err)
	// Only the server may have been linked into a folder on PATH.
	postgres, err := filepath.EvalSymlinks(filepath.Join(installations[0].Folder, "postgres"))
	require.NoError(tb, err)
	cmd := exec.CommandContext(tb.Context(), filepath.Join(filepath.Dir(postgres), name), args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), os.Stderr
	output, err := cmd.Output()
	require.NoError(tb, err)
	return string(output)
}

// Dump returns a database as SQL.
func Dump(tb testing.TB, db *store.Store) string {
	tb.Helper()
	return Program(tb, "", "pg_dump", db.Pool().Config().ConnString())
}
