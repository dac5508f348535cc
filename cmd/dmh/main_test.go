package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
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

// asProgram makes the test binary act as dmh, so that tests get real processes.
const asProgram = "RUN_AS_DMH"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

func command(t *testing.T, env []string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append([]string{asProgram + "=1", "PATH=" + os.Getenv("PATH")}, env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	t.Cleanup(func() { _ = cmd.Wait() })
	return cmd
}

func output(t *testing.T, env []string, args ...string) string {
	t.Helper()
	text, err := command(t, env, args...).CombinedOutput()
	require.NoError(t, err, "%s", text)
	return string(text)
}

// process is a dmh that runs until the test ends.
type process struct {
	*exec.Cmd

	url string
}

// launch returns once the process has logged a message.
func launch(t *testing.T, message string, env []string, args ...string) process {
	t.Helper()
	cmd := command(t, env, args...)
	log, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())

	var lines []string
	for scanner := bufio.NewScanner(log); scanner.Scan(); lines = append(lines, scanner.Text()) {
		var entry struct{ Msg, URL string }
		if json.Unmarshal(scanner.Bytes(), &entry) == nil && entry.Msg == message {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return process{Cmd: cmd, url: entry.URL}
		}
	}
	require.FailNow(t, "dmh ended", strings.Join(lines, "\n"))
	return process{}
}

func servePrivately(t *testing.T, dataDir string, args ...string) (process, *api.ClientWithResponses) {
	t.Helper()
	server := launch(t, "listening", []string{"DMH_DATA_DIR=" + dataDir, "DMH_LISTEN=127.0.0.1:0"}, append([]string{"serve"}, args...)...)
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

func exampleParts(t *testing.T) []api.Part {
	t.Helper()
	var parts []api.Part
	for _, field := range []string{"data", "samples"} {
		text, err := os.ReadFile(filepath.Join("..", "..", "testdata", field+".tsv"))
		require.NoError(t, err)
		parts = append(parts, api.Part{Field: field, FileName: field + ".tsv", Content: strings.NewReader(string(text))})
	}
	return parts
}

func TestServeKeepsItsDataAndLeavesNoDatabaseRunning(t *testing.T) {
	dataDir := filepath.Join(t.TempDir(), "data")
	server, client := servePrivately(t, dataDir, "--workers=0")
	info, err := os.Stat(service.KeyFile(dataDir))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	e, err := client.Upload(t.Context(), nil, exampleParts(t)...)
	require.NoError(t, err)
	queued, err := client.CreateJobWithResponse(t.Context(), e.ID, nil, api.JobRequest{Method: "mlda", Params: map[string]any{"baseline": "sensitive"}})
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
	env := []string{"DMH_DATA_DIR=" + t.TempDir()}
	assert.Contains(t, output(t, env, "migrate"), "applied a migration")
	assert.NotContains(t, output(t, env, "migrate"), "applied a migration")
}

func TestDemoFindsLociAndCleansUp(t *testing.T) {
	temporary := t.TempDir()
	assert.Regexp(t, `(?s)MLDA.*Found [1-9]\d* of the 40 planted.*Quantile.*Found [1-9]\d* of`, output(t, []string{"TMPDIR=" + temporary}, "demo"))
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestSimulateWritesTheExampleAndOverwritesNothing(t *testing.T) {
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
