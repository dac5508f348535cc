package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/service"
)

func servePrivately(t *testing.T, dataDir string, args ...string) (process, *api.ClientWithResponses) {
	t.Helper()
	env := []string{"DMH_DATA_DIR=" + dataDir, "DMH_LISTEN=127.0.0.1:0"}
	server := launch(t, "listening", env, append([]string{"serve"}, args...)...)
	key, err := os.ReadFile(service.KeyFile(dataDir))
	require.NoError(t, err)
	client, err := api.Connect(server.url, strings.TrimSpace(string(key)))
	require.NoError(t, err)
	return server, client
}

func postmaster(t *testing.T, dataDir string) int {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dataDir, "postgres", "cluster", "postmaster.pid"))
	require.NoError(t, err)
	line, _, _ := strings.Cut(string(text), "\n")
	pid, err := strconv.Atoi(line)
	require.NoError(t, err)
	return pid
}

func exampleParts(tb testing.TB) []api.Part {
	tb.Helper()
	var parts []api.Part
	for _, field := range []string{"data", "samples"} {
		text, err := os.ReadFile(filepath.Join("..", "..", "testdata", field+".tsv"))
		require.NoError(tb, err)
		parts = append(parts, api.Part{Field: field, FileName: field + ".tsv", Content: strings.NewReader(string(text))})
	}
	return parts
}

func TestServeKeepsItsDataAndLeavesNoDatabaseRunning(t *testing.T) {
	t.Parallel()
	dataDir := filepath.Join(t.TempDir(), "data")
	server, client := servePrivately(t, dataDir, "--workers=0")
	info, err := os.Stat(service.KeyFile(dataDir))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	e, err := client.Upload(t.Context(), nil, exampleParts(t)...)
	require.NoError(t, err)
	request := api.JobRequest{Method: "mlda", Params: map[string]any{"baseline": "sensitive"}}
	queued, err := client.CreateJobWithResponse(t.Context(), e.ID, nil, request)
	require.NoError(t, err)

	// PostgreSQL removes this file as its last act.
	require.NoError(t, server.Process.Kill())
	require.Eventually(t, func() bool {
		_, err := os.Stat(filepath.Join(dataDir, "postgres", "cluster", "postmaster.pid"))
		return errors.Is(err, os.ErrNotExist)
	}, time.Minute, 10*time.Millisecond)

	server, client = servePrivately(t, dataDir)
	job, err := client.GetJobWithResponse(t.Context(), queued.JSON202.ID, &api.GetJobParams{Wait: new(60.0)})
	require.NoError(t, err)
	assert.Equal(t, api.JobStateSucceeded, job.JSON200.State)
	assert.Positive(t, job.JSON200.Tables["loci"].Rows)

	database := postmaster(t, dataDir)
	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	require.NoError(t, server.Wait())
	assert.ErrorIs(t, syscall.Kill(database, 0), syscall.ESRCH)
}

func TestMigrateCanBeRepeated(t *testing.T) {
	t.Parallel()
	env := []string{"DMH_DATA_DIR=" + t.TempDir()}
	assert.Contains(t, output(t, env, "migrate"), "applied a migration")
	assert.NotContains(t, output(t, env, "migrate"), "applied a migration")
}

func TestDemoFindsLociAndCleansUp(t *testing.T) {
	t.Parallel()
	temporary := t.TempDir()
	assert.Regexp(t, `(?s)MLDA.*Found [1-9]\d* of the 40 planted.*Quantile.*Found [1-9]\d* of`, output(t, []string{"TMPDIR=" + temporary}, "demo"))
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestSimulateWritesTheExampleAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	args := []string{"simulate", "--probes=1000", "--samples=8", "--loci=10", "--out", out}
	output(t, nil, args...)
	for _, name := range []string{"samples.tsv", "truth.tsv", "data.tsv"} {
		want, err := os.ReadFile(filepath.Join("..", "..", "testdata", name))
		require.NoError(t, err)
		got, err := os.ReadFile(filepath.Join(out, name))
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got), "testdata/%s is not current", name)
	}

	text, err := command(t, nil, args...).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(text), "will not overwrite")
}
