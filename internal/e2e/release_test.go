package e2e_test

import (
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/store"
	"dmh/internal/testing/pgtest"
)

// releaseFolder holds a database that release 61e0f11 wrote. Its make.sh says how.
const releaseFolder = "testdata/release-61e0f11"

// release is what the release served from that database.
type release struct {
	Key           string            `json:"key"`
	WebhookSecret string            `json:"webhook_secret"`
	Experiments   []api.Experiment  `json:"experiments"`
	Jobs          []api.Job         `json:"jobs"`
	Digests       map[string]string `json:"digests"` // the SHA-256 of each download, by path
	Pages         []string          `json:"pages"`   // the reports, archives and figures that opened
}

func readRelease(t *testing.T) release {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(releaseFolder, "served.json"))
	require.NoError(t, err)
	served := decode[release](t, string(text))
	require.NotEmpty(t, served.Digests)
	require.NotEmpty(t, served.Pages)
	return served
}

func (r release) jobsIn(t *testing.T, state api.JobState) []api.Job {
	t.Helper()
	var found []api.Job
	for _, job := range r.Jobs {
		if job.State == state {
			found = append(found, job)
		}
	}
	require.NotEmpty(t, found)
	return found
}

func (r release) checkDownloads(h *harness) {
	h.tb.Helper()
	for path, want := range r.Digests {
		digest := sha256.Sum256([]byte(h.get(path)))
		assert.Equal(h.tb, want, fmt.Sprintf("%x", digest), path)
	}
}

// loadReleasedDatabase returns the URL of a copy of the release's database. It points the
// webhook at the test's receiver, and makes the queued work due whatever this machine's clock says.
func loadReleasedDatabase(t *testing.T, webhookURL string) string {
	t.Helper()
	packed, err := os.Open(filepath.Join(releaseFolder, "database.sql.gz"))
	require.NoError(t, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	require.NoError(t, err)
	statements, err := io.ReadAll(unpacked)
	require.NoError(t, err)

	url := pgtest.URL(t)
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), string(statements))
	require.NoError(t, err)
	_, err = conn.Exec(t.Context(), `UPDATE public.webhooks SET url = $1`, webhookURL)
	require.NoError(t, err)
	_, err = conn.Exec(t.Context(), `UPDATE public.river_job SET scheduled_at = least(scheduled_at, now())`)
	require.NoError(t, err)
	return url
}

// openMigrated opens a database as a server does.
func openMigrated(t *testing.T, url string) *store.Store {
	t.Helper()
	db, err := store.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	require.NoError(t, db.Migrate(t.Context(), slog.New(slog.DiscardHandler)))
	return db
}

func TestTheReleasedDatabaseOpensWhole(t *testing.T) {
	served := readRelease(t)
	lims := newReceiver(t)
	admin := startOn(t, openMigrated(t, loadReleasedDatabase(t, lims.URL)), withLocalWebhooks)
	asLab := func(t *testing.T) *harness {
		t.Helper()
		h := admin.as(served.Key)
		h.tb = t
		return h
	}

	t.Run("downloads are the same", func(t *testing.T) {
		served.checkDownloads(asLab(t))
	})

	t.Run("experiments are the same and upload again", func(t *testing.T) {
		h := asLab(t)
		for _, want := range served.Experiments {
			path := "/v1/experiments/" + want.ID.String()
			got := decode[api.Experiment](t, h.get(path))
			assert.Equal(t, want.SHA256, got.SHA256, want.Name)
			assert.Equal(t, want.Samples, got.Samples, want.Name)
			assert.JSONEq(t, string(want.Metadata), string(got.Metadata), want.Name)
			assert.Equal(t, want.ExternalID, got.ExternalID, want.Name)

			again := h.upload(data(h.get(path+"/data")), sheet(h.get(path+"/samples")))
			assert.Equal(t, want.SHA256, again.SHA256, want.Name)
		}
	})

	t.Run("finished jobs say what they said", func(t *testing.T) {
		checkFinishedJobs(t, asLab(t), served)
	})

	t.Run("reports, archives and figures open", func(t *testing.T) {
		h := asLab(t)
		for _, path := range served.Pages {
			page := h.send(http.MethodGet, path, "")
			if assert.Equal(t, http.StatusOK, page.status, "%s: %.300s", path, page.body) {
				assert.NotEmpty(t, page.body, path)
			}
		}
	})

	t.Run("the report that the release could not open does", func(t *testing.T) {
		i := slices.IndexFunc(served.Jobs, func(job api.Job) bool { return *job.ExternalID == "sam-beside-a-blank-sample" })
		for _, page := range []string{"report", "archive", "plots/heatmap.svg", "plots/locus.svg"} {
			assert.NotEmpty(t, asLab(t).get("/v1/jobs/"+served.Jobs[i].ID.String()+"/"+page))
		}
	})

	t.Run("queued jobs finish", func(t *testing.T) {
		h := asLab(t)
		for _, queued := range served.jobsIn(t, api.JobStateQueued) {
			job := h.await(&queued)
			require.NoError(t, job.Err())
			require.Equal(t, api.JobStateSucceeded, job.State)
			assert.Positive(t, job.Tables["loci"].Rows, job.Method)
			h.get("/v1/jobs/" + job.ID.String() + "/report")
		}
	})

	t.Run("the pending event arrives, signed with the old secret", func(t *testing.T) {
		awaitPendingEvent(t, lims, served)
	})

	t.Run("parameters can be posted again", func(t *testing.T) {
		h := asLab(t)
		for _, old := range served.jobsIn(t, api.JobStateSucceeded) {
			// A client may have kept the release's parameters, or may read them now.
			for _, kept := range []params{old.Params, h.await(&old).Params} {
				_, err := h.RunJob(t.Context(), old.ExperimentID, api.JobRequest{Method: old.Method, Params: kept})
				assert.NoError(t, err, *old.ExternalID)
			}
		}
	})
}

func checkFinishedJobs(t *testing.T, h *harness, served release) {
	t.Helper()
	for _, want := range served.Jobs {
		if want.FinishedAt == nil {
			continue
		}
		got := h.await(&want)
		name := *want.ExternalID
		assert.Equal(t, want.State, got.State, name)
		assert.Equal(t, want.Error, got.Error, name)
		assert.Equal(t, want.Tables, got.Tables, name)
		assert.Equal(t, want.Provenance, got.Provenance, name)
		assert.Subset(t, got.Params, want.Params, name)
		assert.Subset(t, got.Summary, want.Summary, name)
		assert.Subset(t, got.Warnings, want.Warnings, name)
		if want.State == api.JobStateSucceeded {
			assert.NotEmpty(t, got.Findings, name)
			assert.NotEmpty(t, got.Methods, name)
		}
	}
}

func awaitPendingEvent(t *testing.T, lims *receiver, served release) {
	t.Helper()
	verifier, err := standardwebhooks.NewWebhook(served.WebhookSecret)
	require.NoError(t, err)
	failed := served.jobsIn(t, api.JobStateFailed)[0]
	for {
		select {
		case received := <-lims.events:
			require.NoError(t, verifier.Verify(received.body, received.header))
			about := decode[struct{ Data struct{ ID api.ID } }](t, string(received.body))
			if about.Data.ID == failed.ID {
				return
			}
		case <-time.After(time.Minute):
			require.FailNow(t, "the event of the failed job was never sent")
		}
	}
}
