// Package pgtest gives each test a database of its own, on a real PostgreSQL
// that the tests of one package share.
package pgtest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"dmh/internal/localpg"
	"dmh/internal/store"
)

// migratedTemplate is a database that is migrated once, since copying it is quicker.
const migratedTemplate = "migrated"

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
	server, err = localpg.Start(context.Background(), folder)
	if err != nil {
		return err
	}
	if err := skipDiskWaits(); err != nil {
		return errors.Join(err, server.Stop())
	}
	if m.Run() != 0 {
		return errors.Join(errors.New("tests failed"), server.Stop())
	}
	if err := server.Stop(); err != nil {
		return err
	}
	return goleak.Find()
}

// skipDiskWaits spares tests what only a power cut would reveal. Benchmarks wait as users do.
func skipDiskWaits() error {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() != "" {
		return nil
	}
	return execute(context.Background(), "ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()")
}

// execute runs statements as the server's superuser.
func execute(ctx context.Context, statements ...string) error {
	conn, err := pgx.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

var createMigratedTemplate = sync.OnceValue(func() error {
	ctx := context.Background()
	if err := execute(ctx, "CREATE DATABASE "+migratedTemplate); err != nil {
		return err
	}
	db, err := store.Open(ctx, server.URL(migratedTemplate))
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Migrate(ctx, slog.New(slog.DiscardHandler))
})

func createDatabase(tb testing.TB, template string) (url string) {
	tb.Helper()
	name := fmt.Sprintf("test_%d", databases.Add(1))
	require.NoError(tb, execute(tb.Context(), "CREATE DATABASE "+name+" TEMPLATE "+template))
	return server.URL(name)
}

// URL creates an empty database and returns its address.
func URL(tb testing.TB) string {
	tb.Helper()
	return createDatabase(tb, "template0")
}

// Store creates a migrated database, and opens it until the test ends.
func Store(tb testing.TB) *store.Store {
	tb.Helper()
	require.NoError(tb, createMigratedTemplate())
	db, err := store.Open(tb.Context(), createDatabase(tb, migratedTemplate))
	require.NoError(tb, err)
	tb.Cleanup(db.Close)
	return db
}

// Count returns the number of rows in a table of the database.
func Count(tb testing.TB, db *store.Store, table string) int {
	tb.Helper()
	var n int
	query := "SELECT count(*) FROM " + pgx.Identifier{table}.Sanitize()
	require.NoError(tb, db.Pool().QueryRow(tb.Context(), query).Scan(&n))
	return n
}

// Program runs one of PostgreSQL's client programs, such as pg_dump, and returns its output.
func Program(tb testing.TB, input, name string, args ...string) string {
	tb.Helper()
	installations, err := localpg.Installations(tb.Context())
	require.NoError(tb, err)
	program, err := installations[0].Program(name)
	require.NoError(tb, err)
	cmd := exec.CommandContext(tb.Context(), program, args...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	require.NoError(tb, err)
	return string(output)
}

// Dump returns a database as SQL.
func Dump(tb testing.TB, db *store.Store) string {
	tb.Helper()
	return Program(tb, "", "pg_dump", db.Pool().Config().ConnString())
}
