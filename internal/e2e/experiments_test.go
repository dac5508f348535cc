package e2e_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/service"
	"dmh/internal/testing/pgtest"
)

const (
	tinyHeader = "probe\tcontrol\tA.1.digested\tA.1.undigested\n"
	tinyTable  = tinyHeader + "p\t1\t700\t900\nq\t0\t300\t1100\n"
)

func gzipped(tb testing.TB, text string) string {
	tb.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, text)
	require.NoError(tb, err)
	require.NoError(tb, w.Close())
	return packed.String()
}

func experimentPath(e *api.Experiment) string {
	return "/v1/experiments/" + e.ID.String()
}

func (h *harness) assertEmpty() {
	h.tb.Helper()
	for _, table := range []string{"experiments", "jobs", "tables", "table_columns"} {
		assert.Zero(h.tb, pgtest.Count(h.tb, h.db, table), table)
	}
}

func TestDownloadsMakeAnEqualExperiment(t *testing.T) {
	h := start(t)
	e := small(t)
	e.Probes.Names[0], e.Samples[0].Metadata = "=SUM(A1)", map[string]string{"note": "@home, \"thawed\""}
	first := h.store(e)
	assert.Equal(t, 1500, first.ProbeCount)
	assert.Equal(t, api.ScaleRaw, first.Scale)

	table, samples := h.get(experimentPath(first)+"/data"), h.get(experimentPath(first)+"/samples")
	assert.Contains(t, table, "\n'=SUM(A1)\t")
	second := h.upload(sheet(samples), data(table))
	assert.NotEqual(t, first.ID, second.ID)
	assert.Equal(t, first.SHA256, second.SHA256)
	assert.Equal(t, first.Samples, second.Samples)
}

func TestRawBodyOfAnyContentType(t *testing.T) {
	h := start(t)
	want := h.upload(data(tinyTable))
	for _, contentType := range []string{"", "application/x-www-form-urlencoded", "application/json", "text/csv; charset=utf-8"} {
		r := h.send(http.MethodPost, "/v1/experiments?name=raw", gzipped(t, strings.ReplaceAll(tinyTable, "\t", ",")), "Content-Type", contentType)
		require.Equal(t, http.StatusCreated, r.status, r.body)
		assert.Contains(t, h.get(r.header.Get("Location")), want.SHA256)
		assert.Contains(t, r.body, `"name":"raw"`)
	}
}

func TestListRunsNewestFirstThroughEveryPage(t *testing.T) {
	h := start(t)
	for i := range 5 {
		_, err := h.Upload(t.Context(), &api.CreateExperimentParams{Name: new(fmt.Sprint("e", i))}, data(tinyTable))
		require.NoError(t, err)
	}
	var names []string
	for _, e := range listAll[api.Experiment](h, "/v1/experiments?limit=2") {
		names = append(names, e.Name)
	}
	assert.Equal(t, []string{"e4", "e3", "e2", "e1", "e0"}, names)
	assert.Len(t, decode[api.ExperimentList](t, h.get("/v1/experiments?name=e3")).Items, 1)
}

func TestRelabellingChangesNoEarlierJob(t *testing.T) {
	h := start(t, withWorkers(0))
	e := h.store(small(t))
	queued := h.post(e)

	r := h.send(http.MethodPatch, experimentPath(e), `{"name": "new", "samples": [{"name": "S01", "class": "Resistant"}, {"name": "S09", "class": null}]}`)
	assert.Equal(t, http.StatusUnprocessableEntity, r.status)
	assert.Contains(t, r.body, "S09")
	assert.Equal(t, *e, decode[api.Experiment](t, h.get(experimentPath(e))), "a refused change is not half made")

	r = h.send(http.MethodPatch, experimentPath(e), `{"name": "new", "samples": [{"name": "S01", "class": "resistant"}, {"name": "S06", "class": null}]}`)
	relabelled := decode[api.Experiment](t, r.body)
	assert.Equal(t, "new", relabelled.Name)
	assert.Equal(t, new("resistant"), relabelled.Samples[0].Class)
	assert.Nil(t, relabelled.Samples[5].Class)

	h = startOn(t, h.db)
	earlier := h.await(queued)
	assert.Equal(t, e.Samples, earlier.Provenance.Samples)
	assert.Equal(t, h.tsv(h.mlda(h.store(small(t)), earlier.Params), "residuals"), h.tsv(earlier, "residuals"))
	assert.NotEqual(t, h.tsv(h.mlda(e, earlier.Params), "residuals"), h.tsv(earlier, "residuals"))
}

func TestDeleteLeavesNothing(t *testing.T) {
	h := start(t)
	e := h.store(small(t))
	job := h.mlda(e, params{"baseline": "sensitive"})
	assert.Equal(t, http.StatusNoContent, h.send(http.MethodDelete, experimentPath(e), "").status)
	h.assertEmpty()
	for _, path := range []string{experimentPath(e), experimentPath(e) + "/data", experimentPath(e) + "/samples", jobPath(job), job.Tables["loci"].URL} {
		assert.Equal(t, http.StatusNotFound, h.send(http.MethodGet, path, "").status, path)
	}
	assert.Equal(t, http.StatusNotFound, h.send(http.MethodDelete, experimentPath(e), "").status)
}

func TestBadUploadsNameTheirPlaceAndStoreNothing(t *testing.T) {
	h := start(t)
	packed := gzipped(t, tinyTable)
	for cause, test := range map[string]struct {
		parts        []api.Part
		file         string
		line, column int
	}{
		"is not a number":        {[]api.Part{data(tinyTable + "r\t0\tn.d.\t5\n")}, "data.tsv", 4, 3},
		"the row has 3 cells":    {[]api.Part{data(tinyTable + "r\t0\t500\n")}, "data.tsv", 4, 4},
		"lacks the partner":      {[]api.Part{data("probe\tA.1.digested\np\t700\n")}, "data.tsv", 1, 2},
		"raw and logged columns": {[]api.Part{data(tinyHeader + "p\t1\t9.5\t900\n")}, "data.tsv", 1, 4},
		"has no sample":          {[]api.Part{data(tinyTable), sheet("sample\tclass\nA\tx\nB\ty\n")}, "samples.tsv", 3, 1},
		"gzip file is truncated": {[]api.Part{data(packed[:len(packed)-4])}, "data.tsv", 4, 0},
	} {
		_, err := h.Upload(t.Context(), nil, test.parts...)
		problem := problemOf(t, err)
		assert.Equal(t, http.StatusUnprocessableEntity, problem.Status, cause)
		require.Len(t, problem.Errors, 1, cause)
		got := problem.Errors[0]
		assert.Contains(t, got.Cause, cause)
		assert.Equal(t, []any{test.file, test.line, test.column}, []any{got.File, got.Line, got.Column}, cause)
	}
	h.assertEmpty()
}

// The bodies end on a whole row, so only their stated length shows the loss.
func TestClientThatHangsUpStoresNothing(t *testing.T) {
	h := start(t)
	form := "--x\r\nContent-Disposition: form-data; name=\"data\"; filename=\"a.tsv\"\r\n\r\n" + tinyTable
	for contentType, body := range map[string]string{"text/plain": tinyTable, "multipart/form-data; boundary=x": form} {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(h.url, "http://"))
		require.NoError(t, err)
		_, err = fmt.Fprintf(conn, "POST /v1/experiments HTTP/1.1\r\nHost: dmh\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s",
			testKey, contentType, len(body)+100, body)
		require.NoError(t, err)
		require.NoError(t, conn.(*net.TCPConn).CloseWrite())
		answer, err := io.ReadAll(conn)
		require.NoError(t, err)
		require.NoError(t, conn.Close())
		assert.Contains(t, string(answer), "HTTP/1.1 422")
		assert.Contains(t, string(answer), "broke off")
	}
	h.assertEmpty()
}

func TestUploadsPastALimitGet413(t *testing.T) {
	h := start(t, func(c *service.Config) { c.Limits.Upload.UnpackedBytes = 100_000 })
	long := tinyHeader + strings.Repeat("p\t1\t700\t900\n", 100_000)
	for _, body := range []string{long, gzipped(t, long)} {
		r := h.send(http.MethodPost, "/v1/experiments", body)
		assert.Equal(t, http.StatusRequestEntityTooLarge, r.status)
		assert.Contains(t, r.body, "limit of 100000 bytes")
	}
	h.assertEmpty()
}
