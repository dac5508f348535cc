package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/localpg"
)

// plantedLocus is one that testdata/ holds, and that every way of running MLDA must find.
const plantedLocus = "P000493"

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

func inRepository(tb testing.TB, path string) string {
	tb.Helper()
	absolute, err := filepath.Abs(filepath.Join("..", "..", path))
	require.NoError(tb, err)
	return absolute
}

// needs skips a test on a machine that lacks a program, except in CI.
func needs(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		_, err := exec.LookPath(program)
		if err != nil && os.Getenv("CI") == "" {
			t.Skip(err)
		}
		require.NoError(t, err)
	}
}

// follow runs a page's shell blocks as one script, which stops at the first failure. It
// changes only the default address, to a server's. The script starts in a folder that
// has testdata/, with dmh on PATH.
func follow(t *testing.T, page, server string, env ...string) (folder, output string) {
	t.Helper()
	needs(t, "bash", "curl", "jq")
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	blocks := shellBlock.FindAllStringSubmatch(string(text), -1)
	require.NotEmpty(t, blocks)
	var script strings.Builder
	script.WriteString("trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT\n")
	for _, block := range blocks {
		script.WriteString(strings.ReplaceAll(block[1], defaultServer, server))
	}

	folder = t.TempDir()
	programs := t.TempDir()
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(self, filepath.Join(programs, "dmh")))
	require.NoError(t, os.Symlink(inRepository(t, "testdata"), filepath.Join(folder, "testdata")))

	shell := exec.CommandContext(t.Context(), "bash", "-euxo", "pipefail", "-c", script.String())
	shell.Dir = folder
	shell.Env = []string{asProgram + "=1", "PATH=" + programs + ":" + os.Getenv("PATH"), "HOME=" + folder, "DMH_SERVER=" + server}
	shell.Env = append(shell.Env, env...)
	var stdout, stderr strings.Builder
	shell.Stdout = &stdout
	shell.Stderr = &stderr
	require.NoError(t, shell.Run(), "%s", &stderr)
	return folder, stdout.String()
}

func TestTheReleasesCommandsAndTheExamplesRun(t *testing.T) {
	t.Parallel()
	server := newQuickCluster(t).server().url
	keys := []string{"DMH_KEY=" + clusterKey, "DMH_ADMIN_KEY=" + clusterKey}

	t.Run("release", func(t *testing.T) {
		folder, output := follow(t, "testdata/release-61e0f11.md", server, keys...)
		assert.Contains(t, output, plantedLocus)
		for _, name := range []string{"report.html", "loci.tsv", "likelihood_ratios.tsv", "provenance.json", "figures/scores.svg"} {
			assert.FileExists(t, filepath.Join(folder, "results", name))
		}
	})

	t.Run("client.md", func(t *testing.T) {
		folder, _ := follow(t, inRepository(t, "docs/client.md"), server, keys...)
		assert.FileExists(t, filepath.Join(folder, "results", "report.html"))
	})

	for name, example := range map[string]struct{ check, run []string }{
		"curl":   {[]string{"jq", "--version"}, []string{"sh", "examples/mlda.sh"}},
		"Python": {[]string{"python3", "-c", "import requests"}, []string{"python3", "examples/mlda.py"}},
		"R":      {[]string{"Rscript", "-e", "library(httr)"}, []string{"Rscript", "examples/mlda.R"}},
		"Go":     {[]string{"go", "version"}, []string{"go", "run", "./examples/go"}},
	} {
		t.Run(name, func(t *testing.T) {
			if err := exec.CommandContext(t.Context(), example.check[0], example.check[1:]...).Run(); err != nil {
				t.Skipf("%v: %v", example.check, err)
			}
			cmd := exec.CommandContext(t.Context(), example.run[0], example.run[1:]...)
			cmd.Args = append(cmd.Args, "testdata/data.tsv", "testdata/samples.tsv")
			cmd.Dir = inRepository(t, ".")
			cmd.Env = append(os.Environ(), "DMH_SERVER="+server, "DMH_KEY="+clusterKey)
			output, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", output)
			assert.Contains(t, string(output), plantedLocus)
		})
	}
}

func TestTheOperatorsManualWorksAsWritten(t *testing.T) {
	t.Parallel()
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	address := free.Addr().String()
	external := newQuickCluster(t)

	folder, _ := follow(t, inRepository(t, "docs/operating.md"), "http://"+address,
		"DMH_LISTEN="+address, "NEW_DATABASE_URL="+external.url)
	assert.Equal(t, 1, external.count(`SELECT count(*) FROM projects WHERE name = 'smith-lab'`))
	assert.True(t, localpg.Exists(filepath.Join(folder, "dmh-restored", "postgres")))
}

func TestBackupKeepsItsFilePrivateAndPassesThroughPipes(t *testing.T) {
	t.Parallel()
	source := newQuickCluster(t)
	_, stderr, code := call(t, source.server().url, clusterKey, "project", "create", "lab")
	require.Zero(t, code, stderr)

	path := filepath.Join(t.TempDir(), "backup.zip")
	assert.Contains(t, output(t, source.env, "backup", path), "projects: 2")
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	refusal, err := command(t, source.env, "backup", path).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(refusal), "never replaces a file")

	piped, err := command(t, source.env, "backup", "-").Output()
	require.NoError(t, err)
	target := newQuickCluster(t)
	restore := command(t, target.env, "restore", "-")
	restore.Stdin = strings.NewReader(string(piped))
	require.NoError(t, restore.Run())
	assert.Equal(t, 2, target.count(`SELECT count(*) FROM projects`))
}

func TestAHangUpEndsServeExceptUnderNohup(t *testing.T) {
	t.Parallel()
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("the tests themselves run under nohup")
	}
	c := newQuickCluster(t, "DMH_LISTEN=127.0.0.1:0")
	nohup, err := exec.LookPath("nohup")
	require.NoError(t, err)
	cmd := command(t, c.env, "serve")
	cmd.Args = append([]string{nohup}, cmd.Args...)
	cmd.Path = nohup
	detached := awaitLog(t, cmd, "listening")
	require.NoError(t, detached.Process.Signal(syscall.SIGHUP))

	// By the time that another has started and ended, the first has had its signal.
	attached := launch(t, "listening", c.env, "serve")
	require.NoError(t, attached.Process.Signal(syscall.SIGHUP))
	require.NoError(t, attached.Wait())
	_, stderr, code := call(t, detached.url, clusterKey, "list", "jobs", "--patience=0s")
	assert.Zero(t, code, stderr)
}

func TestAlertsFireOnTheirFaults(t *testing.T) {
	t.Parallel()
	needs(t, "promtool")
	for _, args := range [][]string{{"check", "config", "prometheus.yml"}, {"test", "rules", "alerts_test.yml"}} {
		cmd := exec.CommandContext(t.Context(), "promtool", args...)
		cmd.Dir = inRepository(t, "deploy/prometheus")
		output, err := cmd.CombinedOutput()
		assert.NoError(t, err, "%s", output)
	}
}

// An alert on a metric that has been renamed would stay silent for good.
func TestAlertsNameOnlyMetricsThatExist(t *testing.T) {
	t.Parallel()
	server := newQuickCluster(t).server()
	_, err := server.client(t).Upload(t.Context(), nil, exampleParts(t)...)
	require.NoError(t, err)
	needs(t, "curl")
	rules, err := os.ReadFile(inRepository(t, "deploy/prometheus/alerts.yml"))
	require.NoError(t, err)
	require.EventuallyWithT(t, func(collect *assert.CollectT) {
		metrics, err := exec.CommandContext(t.Context(), "curl", "-fsS", server.url+"/metrics").Output()
		require.NoError(collect, err)
		for _, name := range regexp.MustCompile(`dmh_\w+`).FindAllString(string(rules), -1) {
			assert.Contains(collect, string(metrics), fmt.Sprintf("# TYPE %s ", name))
		}
	}, 10*time.Second, 50*time.Millisecond)
}

func TestThePoolIsSizedWithoutChangingTheURL(t *testing.T) {
	t.Parallel()
	c := newQuickCluster(t, "DMH_DATABASE_CONNECTIONS=2")
	client := c.server().client(t)
	var visits sync.WaitGroup
	for range 6 {
		visits.Go(func() { assert.NoError(t, visit(t.Context(), t, client)) })
	}
	visits.Wait()
	const pool, others = 2, 3
	connections := c.count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'dmh-%'`)
	assert.Positive(t, connections)
	assert.LessOrEqual(t, connections, pool+others)
}
