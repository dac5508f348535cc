package e2e_test

import (
	"io"
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/simulate"
)

// as returns the same service, seen with another key.
func (h *harness) as(key string) *harness {
	h.tb.Helper()
	other := *h
	client, err := api.Connect(h.url, key, api.WithHTTPClient(h.http))
	require.NoError(h.tb, err)
	other.key = key
	other.ClientWithResponses = client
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

// listAll follows a list to its end.
func listAll[T any](h *harness, path string) (items []T) {
	h.tb.Helper()
	for next := &path; next != nil; {
		page := decode[struct {
			Items []T
			Next  *string
		}](h.tb, h.get(*next))
		items = append(items, page.Items...)
		next = page.Next
	}
	return items
}
