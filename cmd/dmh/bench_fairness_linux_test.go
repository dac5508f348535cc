package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/simulate"
	"dmh/internal/testing/heavy"
	"dmh/internal/testing/reference"
)

// BenchmarkBesideAHeavyProject times one project's work on an idle server, and then while another
// does at once all that is known to be heavy. The slowest of several tries may take five times the
// idle median, and two seconds.
func BenchmarkBesideAHeavyProject(b *testing.B) {
	for b.Loop() {
		server := cappedServer(b, 1000)
		quiet := newQuietProject(b, newTenant(b, server, "quiet"))
		idle := quiet.timeSteps(5)

		stop := overload(b, newTenant(b, server, "heavy"))
		busy := quiet.timeSteps(8)
		stop()

		b.Log("beside the heavy project:", busy)
		for step, times := range idle {
			slices.Sort(times)
			median := times[len(times)/2]
			b.ReportMetric(slices.Max(busy[step]).Seconds(), step+"-s")
			reference.Target(b, step+"-s", (5*median + 2*time.Second).Seconds())
		}
		b.ReportMetric(server.residentMB(b, "VmHWM"), "peak-MB")
		reference.Target(b, "peak-MB", 1000)
	}
}

// quietProject does the usual work of a lab, on an experiment of the MLDA paper's size.
type quietProject struct {
	tenant

	simulation simulate.Simulation
	events     chan struct{}
}

func newQuietProject(b *testing.B, lab tenant) quietProject {
	b.Helper()
	simulation, err := simulate.Digestion{Seed: 1, Probes: 11_893, Samples: 8, Loci: 40}.Simulate()
	require.NoError(b, err)
	q := quietProject{tenant: lab, simulation: simulation, events: make(chan struct{}, 100)}
	lab.addWebhook(func(http.ResponseWriter, *http.Request) { q.events <- struct{}{} })
	return q
}

func (t tenant) addWebhook(receive http.HandlerFunc) {
	receiver := httptest.NewServer(receive)
	t.b.Cleanup(receiver.Close)
	_, err := t.CreateWebhookWithResponse(t.b.Context(), api.WebhookRequest{URL: receiver.URL})
	require.NoError(t.b, err)
}

// timeSteps returns the times of each step of an order, by its name.
func (q quietProject) timeSteps(orders int) map[string][]time.Duration {
	ctx := q.b.Context()
	times := map[string][]time.Duration{}
	for range orders {
		parts, err := q.simulation.Parts()
		require.NoError(q.b, err)
		started := time.Now()
		lap := func(step string, err error) {
			require.NoError(q.b, err, step)
			times[step] = append(times[step], time.Since(started))
			started = time.Now()
		}

		e, err := q.Upload(ctx, nil, parts...)
		lap("upload", err)
		job, err := q.RunJob(ctx, e.ID, mldaJob)
		lap("job", err)
		<-q.events
		lap("webhook", nil)
		_, err = q.GetJobTableWithResponse(ctx, job.ID, "scores", &api.GetJobTableParams{Format: new(api.TableFormatTSV), Sort: new("-probe")})
		lap("download", err)
	}
	return times
}

// overload has a project hold every worker with a flood behind them, leave pages and sorted exports
// unread, keep a receiver slow, and upload and list heavy things until stop is called.
func overload(b *testing.B, lab tenant) (stop func()) {
	b.Helper()
	workbook := heavy.PivotWorkbook(b, 779e6)
	longGenes := heavy.LongGenes(b, 120_000)
	table := lab.largeTable()
	e, err := lab.Upload(b.Context(), nil, exampleParts(b)...)
	require.NoError(b, err)
	post := func(request api.JobRequest) *api.Job {
		posted, err := lab.CreateJobWithResponse(b.Context(), e.ID, nil, request)
		require.NoError(b, err)
		return posted.JSON202
	}

	ctx, cancel := context.WithCancel(b.Context())
	for range 4 {
		lab.addWebhook(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-ctx.Done()
		})
	}
	endless := []*api.Job{post(longJob), post(longJob)}
	for range 700 {
		post(mldaJob)
	}
	for range 200 { // Their events wait for the slow receivers.
		_, err := lab.CancelJobWithResponse(b.Context(), post(mldaJob).ID)
		require.NoError(b, err)
	}
	lab.postLargeSheetJobs(50)

	var loops sync.WaitGroup
	b.Cleanup(loops.Wait)
	repeat := func(work func() error) {
		loops.Go(func() {
			for ctx.Err() == nil {
				err := work()
				assert.True(b, err == nil || isRefusal(err) || ctx.Err() != nil, err)
				time.Sleep(100 * time.Millisecond)
			}
		})
	}
	repeat(func() error {
		_, err := lab.uploadFile("data.xlsx", workbook)
		return err
	})
	repeat(func() error {
		_, err := lab.uploadFile("data.tsv.gz", longGenes)
		return err
	})
	repeat(func() error {
		_, err := lab.countJobs()
		return err
	})
	unread := slices.Concat(lab.askAndNotRead(table+"?format=tsv&sort=-effect", 10), lab.askAndNotRead(table+"?limit=100000", 100))

	return func() {
		for _, job := range endless {
			cancelled, err := lab.CancelJobWithResponse(b.Context(), job.ID)
			require.NoError(b, err, "the long jobs lasted throughout")
			require.NotNil(b, cancelled.JSON200.StartedAt)
		}
		cancel()
		for _, conn := range unread {
			_ = conn.Close()
		}
		loops.Wait()
	}
}
