package e2e_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh"
	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/jobs"
	"dmh/internal/server"
	"dmh/internal/service"
	"dmh/internal/simulate"
	"dmh/internal/store"
	"dmh/internal/testing/pgtest"
)

const testKey = "key-of-the-tests"

func TestMain(m *testing.M) {
	// Downloads are checked for their status, type and headers, as opaque bytes.
	for _, mediaType := range []string{"text/csv", "text/tab-separated-values", "text/html", "image/svg+xml", "image/png", "application/pdf", "application/zip"} {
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

	h.url, h.http = "http://"+listener.Addr().String(), &http.Client{Transport: transport}
	if !isBenchmark {
		router, err := legacy.NewRouter(loadSpec(tb))
		require.NoError(tb, err)
		h.http.Transport = specChecker{tb: tb, router: router, next: transport}
	}
	h.ClientWithResponses, err = api.Connect(h.url, testKey, api.WithHTTPClient(h.http))
	require.NoError(tb, err)
	return h
}

func loadSpec(tb testing.TB) *openapi3.T {
	tb.Helper()
	spec, err := openapi3.NewLoader().LoadFromData(dmh.OpenAPI)
	require.NoError(tb, err)
	spec.Servers = nil // Match any host.
	return spec
}

// specChecker fails the test on a response that openapi.yaml does not describe.
type specChecker struct {
	tb     testing.TB
	router routers.Router
	next   http.RoundTripper
}

func (c specChecker) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))

	route, _, err := c.router.FindRoute(request)
	if err != nil {
		if strings.HasPrefix(request.URL.Path, "/v1") {
			assert.GreaterOrEqual(c.tb, response.StatusCode, 400, "%s %s is not in openapi.yaml", request.Method, request.URL)
		}
		return response, nil
	}
	assert.NoError(c.tb, openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 response.StatusCode,
		Header:                 response.Header,
		Body:                   io.NopCloser(bytes.NewReader(body)),
		Options:                &openapi3filter.Options{IncludeResponseStatus: true},
	}), "%s %s", request.Method, request.URL)
	return response, nil
}

// as returns the same service, seen with another key.
func (h *harness) as(key string) *harness {
	h.tb.Helper()
	other := *h
	client, err := api.Connect(h.url, key, api.WithHTTPClient(h.http))
	require.NoError(h.tb, err)
	other.key, other.ClientWithResponses = key, client
	return &other
}

// create posts JSON that must make something.
func create[T any](h *harness, path, body string) T {
	h.tb.Helper()
	r := h.send(http.MethodPost, path, body)
	require.Contains(h.tb, []int{http.StatusCreated, http.StatusAccepted}, r.status, r.body)
	return decode[T](h.tb, r.body)
}

// newProject returns the path of a project's keys, and the service as its writer sees it.
func (h *harness) newProject(name string) (keys string, writer *harness) {
	h.tb.Helper()
	keys = "/v1/projects/" + create[api.Project](h, "/v1/projects", `{"name": "`+name+`"}`).ID.String() + "/keys"
	return keys, h.as(create[api.Key](h, keys, `{"role": "writer"}`).Key)
}

// reply is a response that has been read.
type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request with the key. Headers come in pairs, and may replace it.
func (h *harness) send(method, path, body string, headers ...string) reply {
	h.tb.Helper()
	request, err := http.NewRequestWithContext(h.tb.Context(), method, h.url+path, strings.NewReader(body))
	require.NoError(h.tb, err)
	request.Header.Set("Authorization", "Bearer "+h.key)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := h.http.Do(request)
	require.NoError(h.tb, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(h.tb, err)
	return reply{status: response.StatusCode, header: response.Header, body: string(text)}
}

// get returns the body of a request that must succeed.
func (h *harness) get(path string) string {
	h.tb.Helper()
	r := h.send(http.MethodGet, path, "")
	require.Equal(h.tb, http.StatusOK, r.status, r.body)
	return r.body
}

func file(field, name, text string) api.Part {
	return api.Part{Field: field, FileName: name, Content: strings.NewReader(text)}
}

func data(text string) api.Part  { return file("data", "data.tsv", text) }
func sheet(text string) api.Part { return file("samples", "samples.tsv", text) }

func (h *harness) upload(parts ...api.Part) *api.Experiment {
	h.tb.Helper()
	uploaded, err := h.Upload(h.tb.Context(), nil, parts...)
	require.NoError(h.tb, err)
	return uploaded
}

func (h *harness) parts(e *experiment.Experiment) []api.Part {
	h.tb.Helper()
	parts, err := simulate.Simulation{Experiment: e}.Parts()
	require.NoError(h.tb, err)
	return parts
}

// store uploads an experiment from memory.
func (h *harness) store(e *experiment.Experiment) *api.Experiment {
	h.tb.Helper()
	return h.upload(h.parts(e)...)
}

func (h *harness) mlda(e *api.Experiment, p params) *api.Job {
	h.tb.Helper()
	return h.run(e, "mlda", p)
}

// run runs a job that must succeed.
func (h *harness) run(e *api.Experiment, method string, p params) *api.Job {
	h.tb.Helper()
	job, err := h.RunJob(h.tb.Context(), e.ID, api.JobRequest{Method: method, Params: p})
	require.NoError(h.tb, err)
	return job
}

// post starts a job and does not wait for it.
func (h *harness) post(e *api.Experiment) *api.Job {
	h.tb.Helper()
	posted, err := h.CreateJobWithResponse(h.tb.Context(), e.ID, nil, api.JobRequest{Method: "mlda", Params: params{"baseline": "sensitive"}})
	require.NoError(h.tb, err)
	require.NotNil(h.tb, posted.JSON202)
	return posted.JSON202
}

// await returns a job once it has ended.
func (h *harness) await(job *api.Job) *api.Job {
	h.tb.Helper()
	response, err := h.GetJobWithResponse(h.tb.Context(), job.ID, &api.GetJobParams{Wait: new(120.0)})
	require.NoError(h.tb, err)
	return response.JSON200
}

func (h *harness) rows(job *api.Job, table string) []map[string]any {
	h.tb.Helper()
	rows, err := h.Rows(h.tb.Context(), job.ID, table, api.GetJobTableParams{})
	require.NoError(h.tb, err)
	return rows
}

func (h *harness) tsv(job *api.Job, table string) string {
	h.tb.Helper()
	return h.get(job.Tables[table].URL + "?format=tsv")
}

// parseTSV returns each row as a map from header to cell.
func parseTSV(tb testing.TB, text string) []map[string]string {
	tb.Helper()
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	require.NoError(tb, err)
	rows := make([]map[string]string, len(records)-1)
	for i, record := range records[1:] {
		rows[i] = make(map[string]string, len(record))
		for j, header := range records[0] {
			rows[i][header] = record[j]
		}
	}
	return rows
}

func column[V any](rows []map[string]V, name string) []V {
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = row[name]
	}
	return values
}

// small returns a simulation that is quick to upload and to analyse.
func small(tb testing.TB) *experiment.Experiment {
	tb.Helper()
	simulation, err := simulate.Digestion{Seed: 7, Probes: 1500, Samples: 6, Loci: 12, Missing: 0.02}.Simulate()
	require.NoError(tb, err)
	return simulation.Experiment
}

func decode[T any](tb testing.TB, text string) T {
	tb.Helper()
	var value T
	require.NoError(tb, json.Unmarshal([]byte(text), &value), text)
	return value
}

// eventually waits for a condition that no signal announces.
func eventually(tb testing.TB, holds func() bool, what string) {
	tb.Helper()
	require.Eventually(tb, holds, time.Minute, 5*time.Millisecond, what)
}

func problemOf(tb testing.TB, err error) *api.Problem {
	tb.Helper()
	var problem *api.Problem
	require.ErrorAs(tb, err, &problem)
	return problem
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
