package main

import (
	"encoding/json"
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

	"dmh/api"
)

// exampleFiles are the arguments that upload testdata.
func exampleFiles(tb testing.TB) []string {
	tb.Helper()
	return []string{inRepository(tb, "testdata/data.tsv"), "--samples", inRepository(tb, "testdata/samples.tsv")}
}

// call runs a client command to its end.
func call(tb testing.TB, server, key string, args ...string) (stdout, stderr string, code int) {
	tb.Helper()
	var out, log strings.Builder
	cmd := command(tb, []string{"DMH_SERVER=" + server, "DMH_KEY=" + key}, args...)
	cmd.Stdout = &out
	cmd.Stderr = &log
	_ = cmd.Run()
	return strings.TrimSpace(out.String()), log.String(), cmd.ProcessState.ExitCode()
}

// firstRow returns the cells below the header of a list.
func firstRow(list string) []string {
	lines := strings.Split(list, "\n")
	return strings.Split(lines[1], "\t")
}

func TestClientCommands(t *testing.T) {
	t.Parallel()
	server := newQuickCluster(t).server().url
	must := func(key string, args ...string) string {
		stdout, stderr, code := call(t, server, key, args...)
		require.Zero(t, code, stderr)
		assert.NotContains(t, stderr, "\r", "a pipe gets no progress bar")
		return stdout
	}
	must(clusterKey, "project", "create", "lab")
	key := must(clusterKey, "key", "create", "lab", "--role=writer", "--days=1")

	out := filepath.Join(t.TempDir(), "out")
	run := append([]string{"run"}, exampleFiles(t)...)
	options := []string{"-p", "baseline=sensitive", "-p", "exclude=S01,S08", "-p", "p_value=0.02", "-f", "name=a;b", "-o", out}
	assert.Equal(t, out, must(key, slices.Concat(run, options)...))
	job := firstRow(must(key, "list", "jobs"))[0]
	experiment := firstRow(must(key, "list", "experiments"))[0]
	again := t.TempDir()
	must(key, "fetch", job, "-o", again)
	for name, want := range map[string]string{
		"loci.tsv":           plantedLocus,
		"report.html":        "a;b",
		"provenance.json":    `"p_value": 0.02`,
		"figures/scores.svg": "<svg",
	} {
		for _, folder := range []string{out, again} {
			content, err := os.ReadFile(filepath.Join(folder, name))
			require.NoError(t, err)
			assert.Contains(t, string(content), want)
		}
	}
	assert.Equal(t, "1", firstRow(must(clusterKey, "project", "list"))[1])

	closed := httptest.NewServer(nil)
	closed.Close()
	stored := []string{"run", "--experiment", experiment, "-p", "baseline=sensitive"}
	for want, test := range map[string]struct {
		code int
		args []string
	}{
		"is not empty":         {exitUsage, slices.Concat(stored, []string{"-o", out})},
		"has no parameter":     {exitUsage, slices.Concat(run, []string{"-p", "pvalue=1"})},
		"has no method":        {exitUsage, slices.Concat(run, []string{"-m", "mdla"})},
		"must be of type":      {exitUsage, slices.Concat(run, []string{"-p", "p_value=NaN"})},
		"is given twice":       {exitUsage, slices.Concat(stored, []string{"-p", "exclude=S01", "-p", "exclude=S08"})},
		"not as data":          {exitRefused, []string{"run", run[1], run[3]}},
		"baseline is required": {exitRefused, stored[:3]},
		"matches no probe":     {exitRefused, slices.Concat(run, []string{"-f", "controls=none"})},
		"already succeeded":    {exitRefused, []string{"cancel", job}},
		"exactly two arrays":   {exitRefused, slices.Concat(stored, []string{"-p", "exclude=S01.1"})},
		"step 9":               {exitJobFailed, slices.Concat(stored, []string{"-p", "consistency_rate=0.01", "-p", "grid_steps=2"})},
		"connection refused":   {exitUnreachable, []string{"list", "jobs", "--server", closed.URL, "--patience=0s"}},
		"role admin":           {exitForbidden, []string{"project", "list"}},
	} {
		_, stderr, code := call(t, server, key, test.args...)
		assert.Contains(t, stderr, want)
		assert.Equal(t, test.code, code, want)
	}

	assert.Contains(t, must(clusterKey, "list", "jobs", "--project", "lab"), job)
	assert.NotContains(t, must(clusterKey, "list", "jobs"), job)
	must(key, "delete", "job", job)
	assert.NotContains(t, must(key, "list", "jobs"), job)
	must(key, "delete", "experiment", experiment)
	assert.NotContains(t, must(key, "list", "experiments"), experiment)

	must(clusterKey, "key", "revoke", "lab", firstRow(must(clusterKey, "key", "list", "lab"))[0])
	_, _, code := call(t, server, key, "list", "jobs")
	assert.Equal(t, exitForbidden, code)
}

func TestTheCommandLineLearnsTheMethodsFromTheServer(t *testing.T) {
	t.Parallel()
	server := newQuickCluster(t).server()
	listed, err := server.client(t).ListMethodsWithResponse(t.Context())
	require.NoError(t, err)
	all, _, _ := call(t, server.url, clusterKey, "methods")
	help := output(t, nil, "run", "--help")
	for _, method := range listed.JSON200.Items {
		assert.Contains(t, strings.Split(all, "\n"), method.Name)
		assert.NotContains(t, strings.Fields(help), method.Name)
		one, _, _ := call(t, server.url, clusterKey, "methods", method.Name)
		for _, param := range method.Params {
			assert.Contains(t, one, "\n"+param.Name+" (")
		}
	}

	_, stderr, code := call(t, server.url, clusterKey, append([]string{"run", "-p", "baseline=sensitive"}, exampleFiles(t)...)...)
	require.Zero(t, code, stderr)
	jobs, err := server.client(t).ListJobsWithResponse(t.Context(), nil)
	require.NoError(t, err)
	job := jobs.JSON200.Items[0]
	assert.Equal(t, "mlda", job.Method, "released scripts leave out -m")
	require.NotEmpty(t, job.Findings)
	assert.Contains(t, stderr, strings.Join(job.Findings, "\n"))
}

func TestParametersGetTheirDeclaredTypes(t *testing.T) {
	method := api.Method{Params: []api.MethodParam{
		{Name: "blocks", Type: api.MethodParamTypeList},
		{Name: "exclude", Type: api.MethodParamTypeList},
		{Name: "none", Type: api.MethodParamTypeNumbers},
		{Name: "taus", Type: api.MethodParamTypeNumbers},
		{Name: "baseline", Type: api.MethodParamTypeString},
		{Name: "flag", Type: api.MethodParamTypeBoolean},
	}}
	params, err := parseParams(method, settings{
		"blocks": "", "exclude": "01, a b\r\nc, ", "none": "", "taus": "0.5,0.75", "baseline": "1", "flag": "false",
	})
	require.NoError(t, err)
	sent, err := json.Marshal(params)
	require.NoError(t, err)
	assert.JSONEq(t, `{"blocks": [], "exclude": ["01", "a b", "c"], "none": [], "taus": [0.5, 0.75], "baseline": "1", "flag": false}`, string(sent))
}

func TestRunMakesOneOfEachWhenAnswersAreLost(t *testing.T) {
	t.Parallel()
	c := newQuickCluster(t)
	target, err := url.Parse(c.server().url)
	require.NoError(t, err)
	var seen sync.Map
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(r *http.Response) error {
		_, repeated := seen.LoadOrStore(r.Request.Method+r.Request.URL.Path, true)
		if !repeated {
			return io.ErrUnexpectedEOF
		}
		return nil
	}
	lossy := httptest.NewServer(proxy)
	defer lossy.Close()

	_, stderr, code := call(t, lossy.URL, clusterKey, append([]string{"run", "-p", "baseline=sensitive"}, exampleFiles(t)...)...)
	require.Zero(t, code, stderr)
	assert.Equal(t, 5, strings.Count(stderr, "Trying again"))
	assert.Equal(t, 1, c.count(`SELECT count(*) FROM experiments`))
	assert.Equal(t, 1, c.count(`SELECT count(*) FROM jobs`))
}
