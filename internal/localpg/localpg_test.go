package localpg_test

import (
	"context"
	"os"
	"path/filepath"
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
