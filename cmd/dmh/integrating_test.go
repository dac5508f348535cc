package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// losingFirstAnswers returns a proxy that passes every request on, but answers 503 to the first with each Idempotency-Key.
func losingFirstAnswers(t *testing.T, server string) *httptest.Server {
	t.Helper()
	target, err := url.Parse(server)
	require.NoError(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	var seen sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		_, isRepeat := seen.LoadOrStore(key, true)
		if key == "" || isRepeat {
			forward.ServeHTTP(w, r)
			return
		}
		forward.ServeHTTP(httptest.NewRecorder(), r)
		http.Error(w, `{"status": 503}`, http.StatusServiceUnavailable)
	}))
	t.Cleanup(proxy.Close)
	return proxy
}

func TestTheLIMSRecipeWorksAsWrittenThroughLostAnswers(t *testing.T) {
	t.Parallel()
	c := newQuickCluster(t, "DMH_WEBHOOK_NETWORKS=127.0.0.1/32")
	proxy := losingFirstAnswers(t, c.server().url)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()

	folder, output := follow(t, inRepository(t, "docs/integrating.md"), proxy.URL, "DMH_KEY="+clusterKey, "RECEIVER="+receiver.URL)
	assert.Contains(t, output, "succeeded\njob order-142-mlda\nexperiment order-142\n")
	loci, err := os.ReadFile(filepath.Join(folder, "loci.tsv"))
	require.NoError(t, err)
	assert.Contains(t, string(loci), plantedLocus)
	assert.Equal(t, 2, c.count(`SELECT count(*) FROM audit_log WHERE action IN ('experiment.create', 'job.create')`))
}
