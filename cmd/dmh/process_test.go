package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"dmh/internal/testing/pgtest"
)

// asProgram makes the test binary act as dmh, so that tests get real processes.
const asProgram = "RUN_AS_DMH"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	pgtest.Main(m)
}

// newQuickCluster is newCluster on the PostgreSQL that the tests share. It suits every test
// that does not stop its database.
func newQuickCluster(tb testing.TB, env ...string) *cluster {
	tb.Helper()
	c := &cluster{tb: tb, url: pgtest.URL(tb)}
	c.env = append([]string{"DMH_DATABASE_URL=" + c.url, "DMH_ADMIN_KEY=" + clusterKey}, env...)
	return c
}

func command(tb testing.TB, env []string, args ...string) *exec.Cmd {
	tb.Helper()
	self, err := os.Executable()
	require.NoError(tb, err)
	cmd := exec.CommandContext(tb.Context(), self, args...)
	cmd.Dir = tb.TempDir()
	cmd.Env = append([]string{asProgram + "=1", "PATH=" + os.Getenv("PATH")}, env...)
	cmd.Cancel = func() error {
		return errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Process.Signal(syscall.SIGCONT))
	}
	tb.Cleanup(func() { _ = cmd.Wait() })
	return cmd
}

func output(tb testing.TB, env []string, args ...string) string {
	tb.Helper()
	text, err := command(tb, env, args...).CombinedOutput()
	require.NoError(tb, err, "%s", text)
	return string(text)
}

// process is a dmh that runs until the test ends.
type process struct {
	*exec.Cmd

	url string
}

// launch returns once the process has logged a message.
func launch(tb testing.TB, message string, env []string, args ...string) process {
	tb.Helper()
	return awaitLog(tb, command(tb, env, args...), message)
}

// awaitLog starts a command, and returns once it has logged a message.
func awaitLog(tb testing.TB, cmd *exec.Cmd, message string) process {
	tb.Helper()
	log, err := cmd.StderrPipe()
	require.NoError(tb, err)
	require.NoError(tb, cmd.Start())

	var lines []string
	scanner := bufio.NewScanner(log)
	for scanner.Scan() {
		lines = append(lines, scanner.Text())
		var entry struct{ Msg, URL string }
		if json.Unmarshal(scanner.Bytes(), &entry) == nil && entry.Msg == message {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return process{Cmd: cmd, url: entry.URL}
		}
	}
	require.FailNow(tb, "dmh ended", strings.Join(lines, "\n"))
	return process{}
}
