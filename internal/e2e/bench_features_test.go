package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/testing/labfiles"
	"dmh/internal/testing/reference"
)

// yardstick is the time that sorting the intensity columns of the MLDA paper's data takes.
const yardstick = 22 * time.Millisecond

// drain makes a plain HTTP request, and keeps none of the answer.
func (h *harness) drain(path string) {
	h.tb.Helper()
	h.fetch(path, io.Discard)
}

// timed runs one step of a benchmark, against a target if that is not 0.
func timed(b *testing.B, name string, target time.Duration, work func()) (took time.Duration) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		took = reference.Against(b, 0, work)
		if target > 0 {
			reference.Target(b, "median-ms", target.Seconds()*1000)
		}
	})
	return took
}

// BenchmarkFeatures times everything that is done with an experiment, at every size.
// Jobs and uploads go through the Go client, and reading through plain HTTP.
func BenchmarkFeatures(b *testing.B) {
	for _, size := range reference.Sizes() {
		b.Run(size.Name, func(b *testing.B) {
			h := start(b)
			path, samples, floor := saveForUpload(b, size)
			var e *api.Experiment
			timed(b, "upload", 0, func() { e = h.uploadFiles(api.CreateExperimentParams{}, []api.Part{sheet(samples)}, path) })
			timed(b, "qc", 0, func() { h.drain(experimentPath(e) + "/qc") })

			var job *api.Job
			compared := params{"baseline": "sensitive"}
			took := timed(b, size.Method, 0, func() {
				job = h.run(e, size.Method, compared)
				h.rows(job, "loci")
			})
			if size.Method == "quantile" {
				var genes []string // as many as the paper's 30 methylated and 47 housekeeping ones
				for i := range 77 {
					genes = append(genes, fmt.Sprintf("GENE%05d", 1+3*i))
				}
				target := took
				if took < yardstick {
					target = 0 // A tiny job is all fixed costs.
				}
				timed(b, "quantile-sweep", target, func() { h.run(e, "quantile-sweep", params{"methylated": genes[:30], "unmethylated": genes[30:]}) })
				timed(b, "report", target, func() { h.drain(jobPath(job) + "/report") })
			} else {
				for _, method := range []string{"sam", "pam", "ratio", "compare"} {
					timed(b, method, 0, func() { h.run(e, method, compared) })
				}
				timed(b, "report", 0, func() { h.drain(jobPath(job) + "/report") })
			}
			timed(b, "linear", 0, func() { h.run(e, "linear", compared) })
			timed(b, "overview", 0, func() { h.rows(h.run(e, "overview", nil), "components") })
			if size.Method == "quantile" {
				timed(b, "track", 0, func() { h.drain(jobPath(job) + "/scores?format=bed") })
			}
			h.timeResults(b, job, max(took/10, floor))

			started := time.Now()
			require.Equal(b, http.StatusNoContent, h.send(http.MethodDelete, experimentPath(e), "").status)
			b.Logf("deleting it with all those jobs took %s", time.Since(started))
		})
	}
}

// saveForUpload returns the sort yardstick too: the experiment's own, if it is MLDA's.
func saveForUpload(b *testing.B, size reference.Size) (path, samples string, floor time.Duration) {
	b.Helper()
	e := size.Simulate(b).Experiment
	floor = yardstick
	if size.Method == "mlda" {
		floor = max(floor, reference.TimeSorting(e))
	}
	return reference.SaveTSV(b, e.Wide()), labfiles.TSV(b, experiment.Sheet(e.Samples).Columns), floor
}

// timeResults reports, for each way to read, the slowest of the job's tables.
func (h *harness) timeResults(b *testing.B, job *api.Job, target time.Duration) {
	b.Helper()
	for _, read := range []string{"first page", "last page", "filtered", "sorted by number", "sorted by text", "exported"} {
		var (
			slowest string
			longest time.Duration
		)
		for _, link := range job.Tables {
			text, number := h.columnsToQuery(link)
			queries := map[string]string{
				"last page":        fmt.Sprint("?offset=", max(link.Rows-1000, 0)),
				"filtered":         "?filter=" + url.QueryEscape(number+">0.5") + "&filter=" + text + "~1",
				"sorted by number": fmt.Sprint("?sort=-", number, "&offset=", link.Rows/2),
				"sorted by text":   fmt.Sprint("?sort=-", text, "&offset=", link.Rows/2),
				"exported":         "?format=tsv",
			}
			path := link.URL + queries[read]
			started := time.Now()
			h.drain(path)
			took := time.Since(started)
			if took > longest {
				slowest = path
				longest = took
			}
		}
		bound := target
		if read == "exported" {
			bound = 0 // It grows with the table.
		}
		timed(b, read, bound, func() { h.drain(slowest) })
	}
	for _, method := range decode[api.MethodList](b, h.get("/v1/methods")).Items {
		if method.Name == job.Method {
			for _, format := range []string{"png", "pdf"} {
				timed(b, format, 0, func() { h.drain(jobPath(job) + "/plots/" + method.Figures[0].Name + "." + format) })
			}
		}
	}
}

// columnsToQuery returns a table's first column of text, and its last of numbers.
func (h *harness) columnsToQuery(link api.TableLink) (text, number string) {
	h.tb.Helper()
	for _, column := range decode[api.TablePage](h.tb, h.get(link.URL+"?limit=1")).Columns {
		if column.Type == api.TableColumnTypeText && text == "" {
			text = column.Name
		}
		if column.Type == api.TableColumnTypeNumber {
			number = column.Name
		}
	}
	return text, number
}

// BenchmarkFormats uploads the same experiment in each form.
func BenchmarkFormats(b *testing.B) {
	for _, size := range reference.Sizes()[:4] {
		b.Run(size.Name, func(b *testing.B) {
			h := start(b)
			e := size.Simulate(b).Experiment
			wide := labfiles.TSV(b, e.Wide().Columns)
			scans := func(write func(labfiles.Scan) string) string {
				files, sheet := asScans(e, write)
				return labfiles.Zip(b, append(files, "sheet.txt", sheet)...)
			}
			for name, write := range map[string]func() string{
				"gzip":    func() string { return gzipped(b, wide) },
				"long":    func() string { return labfiles.Long(b, e) },
				"xlsx":    func() string { return labfiles.Workbook(b, wide) },
				"genepix": func() string { return scans(labfiles.Scan.GenePix) },
				"agilent": func() string { return scans(labfiles.Scan.Agilent) },
			} {
				path := filepath.Join(b.TempDir(), name)
				require.NoError(b, os.WriteFile(path, []byte(write()), 0o600))
				timed(b, name, 0, func() { h.uploadFiles(api.CreateExperimentParams{}, nil, path) })
			}
		})
	}
}

// BenchmarkLists times the lists that a LIMS polls, and one more job, with few jobs and with many.
func BenchmarkLists(b *testing.B) {
	few := map[string]time.Duration{}
	for _, jobs := range []int{100, 100_000} {
		h := start(b)
		e := h.store(small(b))
		h.copyJob(h.mlda(e, params{"baseline": "sensitive"}), jobs)
		for _, query := range []string{
			"", "state=succeeded", "state=failed", "method=sam", "external_id=J50", "metadata=order%3D50", "updated_since=2000-01-01T00:00:00Z",
		} {
			few[query] = timed(b, fmt.Sprint(jobs, "_jobs_", query), 2*few[query], func() { h.drain("/v1/jobs?" + query) })
		}
		few["job"] = timed(b, fmt.Sprint(jobs, "_jobs_and_one_more"), 2*few["job"], func() { h.mlda(e, params{"baseline": "sensitive"}) })
	}
}

// copyJob makes copies of the only job, each with its own tags and times, and with tables that hold nothing.
func (h *harness) copyJob(job *api.Job, copies int) {
	h.tb.Helper()
	h.exec(`ALTER TABLE jobs DISABLE TRIGGER record_change`)
	h.exec(`
		INSERT INTO jobs (id, project_id, experiment_id, storage_limit, method, params, samples, input_sha256, state, summary,
			external_id, metadata, pairs, updated_at, started_at, finished_at)
		SELECT gen_random_uuid(), project_id, experiment_id, storage_limit, method, params, samples, input_sha256, state, summary,
			'J' || n, tags, text_pairs(tags), at, at, at
		FROM jobs, generate_series(1, $1::integer) AS n,
		LATERAL (SELECT jsonb_build_object('order', n) AS tags, now() - n * interval '1 second' AS at) AS own`, copies)
	h.exec(`ALTER TABLE jobs ENABLE TRIGGER record_change`)
	h.exec(`
		INSERT INTO tables SELECT gen_random_uuid(), NULL, j.id, t.name, t.row_count, '[]'
		FROM jobs j, tables t WHERE t.job_id = $1 AND j.id <> $1`, job.ID)
	h.exec(`ANALYZE`)
}
