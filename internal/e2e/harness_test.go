package e2e_test

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/jobs"
	"dmh/internal/server"
	"dmh/internal/service"
	"dmh/internal/store"
	"dmh/internal/testing/pgtest"
)

const testKey = "key-of-the-tests"

func TestMain(m *testing.M) {
	// Downloads are checked for their status, type and headers, as opaque bytes.
	downloads := []string{"text/csv", "text/tab-separated-values", "text/html", "image/svg+xml", "image/png", "application/pdf", "application/zip"}
	for _, mediaType := range downloads {
		openapi3filter.RegisterBodyDecoder(mediaType, openapi3filter.FileBodyDecoder)
	}
	pgtest.Main(m)
}

// params is the parameters of a job.
type params = map[string]any

// harness is a running service, with a client that checks every response against
// openapi.yaml.
type harness struct {
	*api.ClientWithResponses

	tb   testing.TB
	db   *store.Store
	url  string
	http *http.Client
	key  string
	log  *syncBuffer
	stop func()
}

type option func(*service.Config)

func withWorkers(n int) option {
	return func(c *service.Config) { c.Jobs.Workers = n }
}

// start serves a new database until the test ends.
func start(tb testing.TB, options ...option) *harness {
	tb.Helper()
	return startOn(tb, pgtest.Store(tb), options...)
}

func startOn(tb testing.TB, db *store.Store, options ...option) *harness {
	tb.Helper()
	h := &harness{tb: tb, db: db, key: testKey, log: &syncBuffer{}}
	config := service.Config{
		AdminKey:    testKey,
		Jobs:        jobs.Config{Workers: 2, Build: service.Build()},
		Limits:      server.DefaultLimits(),
		MemoryBytes: 16 << 30,
		Logger:      slog.New(slog.NewJSONHandler(h.log, nil)),
	}
	_, isBenchmark := tb.(*testing.B)
	if isBenchmark {
		config.Limits.Rate = 1e6 // A quick request repeats faster than the default allows.
	}
	for _, apply := range options {
		apply(&config)
	}

	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	ctx, cancel := context.WithCancel(context.WithoutCancel(tb.Context()))
	ended := make(chan error)
	go func() { ended <- service.Serve(ctx, listener, db, config) }()

	transport := &http.Transport{}
	h.stop = sync.OnceFunc(func() {
		transport.CloseIdleConnections()
		cancel()
		assert.NoError(tb, <-ended)
	})
	tb.Cleanup(h.stop)

	h.url = "http://" + listener.Addr().String()
	h.http = &http.Client{Transport: transport}
	if !isBenchmark {
		router, err := legacy.NewRouter(loadSpec(tb))
		require.NoError(tb, err)
		h.http.Transport = specChecker{tb: tb, router: router, next: transport}
	}
	h.ClientWithResponses, err = api.Connect(h.url, testKey, api.WithHTTPClient(h.http))
	require.NoError(tb, err)
	return h
}

type syncBuffer struct {
	mutex  sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.String()
}

func (h *harness) exec(statement string, args ...any) {
	h.tb.Helper()
	_, err := h.db.Pool().Exec(h.tb.Context(), statement, args...)
	require.NoError(h.tb, err)
}

// count runs a query that gives a number.
func (h *harness) count(query string) (n int) {
	h.tb.Helper()
	require.NoError(h.tb, h.db.Pool().QueryRow(h.tb.Context(), query).Scan(&n))
	return n
}
