package localpg_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/localpg"
)

func ask(t *testing.T, server *localpg.Server, query string) (answer string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), server.URL("postgres"))
	require.NoError(t, err)
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), query).ReadAll()
	require.NoError(t, err)
	return string(results[len(results)-1].Rows[0][0])
}

func TestKeepsDataInAPrivateFolderThatOnlyOneMayUse(t *testing.T) {
	t.Parallel()
	// As root, PostgreSQL runs as a user who cannot enter this folder.
	parent := filepath.Join(t.TempDir(), "a home with a name that is far too long for the path of a socket, which ends at 107 bytes")
	require.NoError(t, os.Mkdir(parent, 0o700))
	folder := filepath.Join(parent, "postgres")

	server, err := localpg.Start(t.Context(), folder)
	require.NoError(t, err)
	assert.Empty(t, ask(t, server, "CREATE TABLE kept AS SELECT 'value' AS v; SHOW listen_addresses"))

	impatient, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err = localpg.Start(impatient, folder)
	require.Error(t, err)
	require.NoError(t, server.Stop())

	server, err = localpg.Start(t.Context(), folder)
	require.NoError(t, err)
	assert.Equal(t, "value", ask(t, server, "SELECT v FROM kept"))
	require.NoError(t, server.Stop())
}

func start(t *testing.T, folder string) *localpg.Server {
	t.Helper()
	server, err := localpg.Start(t.Context(), folder)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Stop()) })
	return server
}

func TestACopyOfTheFolderStarts(t *testing.T) {
	t.Parallel()
	original := filepath.Join(t.TempDir(), "original")
	server := start(t, original)
	ask(t, server, "CREATE TABLE kept AS SELECT 'value' AS v; SELECT 1")
	require.NoError(t, server.Stop())

	// As root, the copy loses its owner. Other ways of copying lose the mode too.
	copied := filepath.Join(t.TempDir(), "copy")
	require.NoError(t, exec.CommandContext(t.Context(), "cp", "-r", original, copied).Run())
	require.NoError(t, os.Chmod(filepath.Join(copied, "cluster"), 0o755))
	assert.Equal(t, "value", ask(t, start(t, copied), "SELECT v FROM kept"))
}

func TestAnotherProcessFindsOnlyARunningServer(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	server := start(t, folder)
	url, err := localpg.RunningURL(folder, "postgres")
	require.NoError(t, err)
	assert.Equal(t, server.URL("postgres"), url)

	pidFile := filepath.Join(folder, "cluster", "postmaster.pid")
	stale, err := os.ReadFile(pidFile)
	require.NoError(t, err)
	require.NoError(t, server.Stop())
	require.NoError(t, os.WriteFile(pidFile, stale, 0o600))
	_, err = localpg.RunningURL(folder, "postgres")
	assert.ErrorIs(t, err, localpg.ErrNotRunning)
}

func TestKeepsNothingThatSystemdRemovesAtLogout(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("systemd runs only on Linux")
	}
	server := start(t, t.TempDir())
	mapped := ask(t, server, "SELECT pg_read_file('/proc/self/maps')")
	assert.Contains(t, mapped, "postgres")
	assert.NotContains(t, mapped, "/dev/shm/")
}
