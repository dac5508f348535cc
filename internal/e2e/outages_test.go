package e2e_test

import (
	"net/http"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/store"
)

func TestProbesAnswerHead(t *testing.T) {
	h := start(t)
	for _, path := range []string{"/healthz", "/readyz"} {
		assert.Equal(t, http.StatusOK, h.as("").send(http.MethodHead, path, "").status, path)
	}
	assert.Equal(t, http.StatusUnauthorized, h.as("").unchecked().send(http.MethodHead, "/v1/jobs", "").status)
}

func TestDeletesThatWaitForALockLeaveConnectionsToOthers(t *testing.T) {
	h := start(t)
	_, other := h.newProject("other")
	e := h.upload(data(tinyTable))
	holder, err := pgx.Connect(t.Context(), h.db.Pool().Config().ConnString())
	require.NoError(t, err)
	_, err = holder.Exec(t.Context(), `BEGIN; SELECT FROM experiments FOR KEY SHARE`)
	require.NoError(t, err)

	var deletes sync.WaitGroup
	for range 2 * store.DefaultConnections {
		deletes.Go(func() { h.send(http.MethodDelete, experimentPath(e), "") })
	}
	const waiting = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`
	eventually(t, func() bool { return h.count(waiting) > 0 }, "the deletes wait")
	h.get("/readyz")
	other.mlda(other.store(small(t)), params{"baseline": "sensitive"})
	assert.LessOrEqual(t, h.count(waiting), store.DefaultConnections/4)

	require.NoError(t, holder.Close(t.Context()))
	deletes.Wait()
	assert.Empty(t, listAll[api.Experiment](h, "/v1/experiments"))
}

func TestFullDiskIsNamed(t *testing.T) {
	h := start(t)
	e := h.store(small(t))
	h.exec(`CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'`)
	h.exec(`CREATE TRIGGER full_disk BEFORE INSERT ON table_columns EXECUTE FUNCTION full_disk()`)

	h.assertLimit(h.send(http.MethodPost, "/v1/experiments", tinyTable), http.StatusInsufficientStorage, "60", "disk is full")
	job := h.await(h.post(e))
	require.Equal(t, api.JobStateFailed, job.State)
	assert.Contains(t, *job.Error, "disk is full")
}
