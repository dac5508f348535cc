package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// exampleFiles are the arguments that upload testdata.
func exampleFiles(tb testing.TB) []string {
	tb.Helper()
	folder, err := filepath.Abs(filepath.Join("..", "..", "testdata"))
	require.NoError(tb, err)
	return []string{filepath.Join(folder, "data.tsv"), "--samples", filepath.Join(folder, "samples.tsv")}
}

// call runs a client command to its end.
func call(tb testing.TB, server, key string, args ...string) (stdout, stderr string, code int) {
	tb.Helper()
	var out, log strings.Builder
	cmd := command(tb, []string{"DMH_SERVER=" + server, "DMH_KEY=" + key}, args...)
	cmd.Stdout, cmd.Stderr = &out, &log
	_ = cmd.Run()
	return strings.TrimSpace(out.String()), log.String(), cmd.ProcessState.ExitCode()
}

func TestClientCommands(t *testing.T) {
	t.Parallel()
	server := newCluster(t).server().url
	must := func(key string, args ...string) string {
		stdout, stderr, code := call(t, server, key, args...)
		require.Zero(t, code, stderr)
		assert.NotContains(t, stderr, "\r", "a pipe gets no progress bar")
		return stdout
	}
	field := func(list string, column int) string { return strings.Split(strings.Split(list, "\n")[1], "\t")[column] }
	must(clusterKey, "project", "create", "lab")
	key := must(clusterKey, "key", "create", "lab", "--role=writer", "--days=1")

	out, again := filepath.Join(t.TempDir(), "out"), t.TempDir()
	run := append([]string{"run"}, exampleFiles(t)...)
	assert.Equal(t, out, must(key, append(run, "-p", "baseline=sensitive", "-p", "exclude=S01,S08", "-p", "p_value=0.02", "-f", "name=a;b", "-o", out)...))
	job, experiment := field(must(key, "list", "jobs"), 0), field(must(key, "list", "experiments"), 0)
	must(key, "fetch", job, "-o", again)
	for name, want := range map[string]string{"loci.tsv": "P000493", "report.html": "a;b", "provenance.json": `"p_value": 0.02`, "figures/scores.svg": "<svg"} {
		for _, folder := range []string{out, again} {
			content, err := os.ReadFile(filepath.Join(folder, name))
			require.NoError(t, err)
			assert.Contains(t, string(content), want)
		}
	}
	assert.Equal(t, "1", field(must(clusterKey, "project", "list"), 1))

	closed := httptest.NewServer(nil)
	closed.Close()
	stored := []string{"run", "--experiment", experiment, "-p", "baseline=sensitive"}
	for want, test := range map[string]struct {
		code int
		args []string
	}{
		"is not empty":         {exitUsage, slices.Concat(stored, []string{"-o", out})},
		"has no parameter":     {exitUsage, slices.Concat(run, []string{"-p", "pvalue=1"})},
		"is given twice":       {exitUsage, slices.Concat(stored, []string{"-p", "exclude=S01", "-p", "exclude=S08"})},
		"not as data":          {exitRefused, []string{"run", run[1], run[3]}},
		"baseline is required": {exitRefused, stored[:3]},
		"matches no probe":     {exitRefused, slices.Concat(run, []string{"-f", "controls=none"})},
		"already succeeded":    {exitRefused, []string{"cancel", job}},
		"exactly two arrays":   {exitJobFailed, slices.Concat(stored, []string{"-p", "exclude=S01.1"})},
		"connection refused":   {exitUnreachable, []string{"list", "jobs", "--server", closed.URL, "--patience=0s"}},
		"role admin":           {exitForbidden, []string{"project", "list"}},
	} {
		_, stderr, code := call(t, server, key, test.args...)
		assert.Contains(t, stderr, want)
		assert.Equal(t, test.code, code, want)
	}

	must(clusterKey, "key", "revoke", "lab", field(must(clusterKey, "key", "list", "lab"), 0))
	_, _, code := call(t, server, key, "list", "jobs")
	assert.Equal(t, exitForbidden, code)
}

func TestRunMakesOneOfEachWhenAnswersAreLost(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	target, err := url.Parse(c.server().url)
	require.NoError(t, err)
	var seen sync.Map
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(r *http.Response) error {
		if _, repeated := seen.LoadOrStore(r.Request.Method+r.Request.URL.Path, true); !repeated {
			return io.ErrUnexpectedEOF
		}
		return nil
	}
	lossy := httptest.NewServer(proxy)
	defer lossy.Close()

	_, stderr, code := call(t, lossy.URL, clusterKey, append([]string{"run", "-p", "baseline=sensitive"}, exampleFiles(t)...)...)
	require.Zero(t, code, stderr)
	assert.Equal(t, 5, strings.Count(stderr, "Trying again"))
	assert.Equal(t, []int{1, 1}, []int{c.count(`SELECT count(*) FROM experiments`), c.count(`SELECT count(*) FROM jobs`)})
}
