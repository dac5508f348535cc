package e2e_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/backup"
	"dmh/internal/localpg"
	"dmh/internal/service"
	"dmh/internal/store"
	"dmh/internal/testing/pgtest"
)

var noLog = slog.New(slog.DiscardHandler)

func backUp(t *testing.T, database service.Database) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := database.Backup(t.Context(), noLog, &file)
	require.NoError(t, err)
	return file.Bytes()
}

func restore(t *testing.T, database service.Database, content []byte) error {
	t.Helper()
	path := filepath.Join(t.TempDir(), "backup")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	return database.Restore(t.Context(), noLog, file)
}

// contentsOf describes all that a database holds: a digest of each table's rows, each
// sequence's value, each foreign key, and whether each trigger is on.
func contentsOf(t *testing.T, database service.Database) map[string]string {
	t.Helper()
	contents := map[string]string{}
	require.NoError(t, database.Use(t.Context(), noLog, func(ctx context.Context, db *store.Store) error {
		rows, err := db.Pool().Query(ctx, `
			SELECT 'table ' || tablename, query_to_xml(format(
				'SELECT count(*), md5(string_agg(md5(t::text), '''' ORDER BY md5(t::text))) FROM %I t', tablename), true, true, '')::text
			FROM pg_tables WHERE schemaname = 'public'
			UNION ALL SELECT 'sequence ' || sequencename, coalesce(last_value, 0)::text FROM pg_sequences
			UNION ALL SELECT 'key ' || conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'
			UNION ALL SELECT format('trigger %s %s', tgrelid::regclass, tgname), tgenabled::text FROM pg_trigger WHERE NOT tgisinternal`)
		require.NoError(t, err)
		var name, value string
		_, err = pgx.ForEachRow(rows, []any{&name, &value}, func() error {
			contents[name] = value
			return nil
		})
		return err
	}))
	return contents
}

// hostedDatabase returns an empty database whose owner is no superuser, as at a hosting service.
func hostedDatabase(t *testing.T) service.Database {
	t.Helper()
	address, err := url.Parse(pgtest.URL(t))
	require.NoError(t, err)
	conn, err := pgx.Connect(t.Context(), address.String())
	require.NoError(t, err)
	defer conn.Close(t.Context())
	name := strings.TrimPrefix(address.Path, "/")
	_, err = conn.Exec(t.Context(), "CREATE ROLE "+name+" LOGIN; ALTER DATABASE "+name+" OWNER TO "+name)
	require.NoError(t, err)

	query := address.Query()
	query.Set("user", name)
	query.Set("pool_max_conns", "4")
	address.RawQuery = query.Encode()
	return service.Database{URL: address.String()}
}

// The round trip goes through each major version that is installed or on PATH.
func TestABackupCarriesEveryTableToAPrivateDatabaseAndBack(t *testing.T) {
	served := readRelease(t)
	original := service.Database{URL: loadReleasedDatabase(t, newReceiver(t).URL)}
	h := startOn(t, openMigrated(t, original.URL), withLocalWebhooks).as(served.Key)
	for _, queued := range served.jobsIn(t, api.JobStateQueued) {
		h.await(&queued)
	}
	h.stop()
	want := contentsOf(t, original)
	require.Contains(t, want, "table table_columns")
	saved := backUp(t, original)

	installations, err := localpg.Installations(t.Context())
	require.NoError(t, err)
	tried := map[int]bool{}
	for _, installation := range installations {
		if tried[installation.Version] {
			continue
		}
		tried[installation.Version] = true
		t.Logf("through a private PostgreSQL %d", installation.Version)
		t.Setenv("PATH", installation.Folder+string(filepath.ListSeparator)+os.Getenv("PATH"))

		private := service.Database{DataDir: t.TempDir()}
		require.NoError(t, restore(t, private, saved))
		assert.Equal(t, want, contentsOf(t, private))

		hosted := hostedDatabase(t)
		require.NoError(t, restore(t, hosted, backUp(t, private)))
		assert.Equal(t, want, contentsOf(t, hosted))
	}
}

func TestABackupOfTheReleasesSchemaIsMigratedAsItIsRestored(t *testing.T) {
	served := readRelease(t)
	saved := backUp(t, service.Database{URL: loadReleasedDatabase(t, newReceiver(t).URL)})
	opened, err := backup.Open(bytes.NewReader(saved), int64(len(saved)))
	require.NoError(t, err)
	assert.EqualValues(t, 1, opened.Schema.Product, "a backup must not migrate")

	migrated := service.Database{URL: pgtest.Store(t).Pool().Config().ConnString()}
	assert.ErrorContains(t, restore(t, migrated, saved), "before dmh starts on it")

	restored := service.Database{URL: pgtest.URL(t)}
	require.NoError(t, restore(t, restored, saved))
	h := startOn(t, openMigrated(t, restored.URL)).as(served.Key)
	served.checkDownloads(h)
	for _, queued := range served.jobsIn(t, api.JobStateQueued) {
		assert.Equal(t, api.JobStateSucceeded, h.await(&queued).State)
	}
}

func TestADumpOfTheReleaseRestoresIntoAPrivateDatabase(t *testing.T) {
	served := readRelease(t)
	dump := pgtest.Program(t, "", "pg_dump", "--format=custom", loadReleasedDatabase(t, newReceiver(t).URL))
	private := service.Database{DataDir: t.TempDir()}
	require.NoError(t, restore(t, private, []byte(dump)))
	assert.ErrorIs(t, restore(t, private, []byte(dump)), backup.ErrHasData)

	require.NoError(t, private.Use(t.Context(), noLog, func(_ context.Context, db *store.Store) error {
		h := startOn(t, db, withWorkers(0)).as(served.Key)
		defer h.stop()
		served.checkDownloads(h)
		return nil
	}))
}

func TestRestoreRefusesDataAndDamageAndLosesNothing(t *testing.T) {
	databaseOf := func(h *harness) service.Database { return service.Database{URL: h.db.Pool().Config().ConnString()} }
	source := start(t)
	source.store(small(t))
	saved := backUp(t, databaseOf(source))

	inUse := start(t, withWorkers(0))
	inUse.newProject("lab")
	inUse.stop()
	before := contentsOf(t, databaseOf(inUse))
	assert.ErrorIs(t, restore(t, databaseOf(inUse), saved), backup.ErrHasData)
	assert.Equal(t, before, contentsOf(t, databaseOf(inUse)))

	// A server that has only been started has stored nothing.
	unused := start(t)
	unused.get("/readyz")
	unused.stop()
	assert.ErrorIs(t, restore(t, databaseOf(unused), saved[:len(saved)-100]), backup.ErrNotABackup)
	damaged := bytes.Clone(saved)
	damaged[len(damaged)/2] ^= 1
	assert.ErrorContains(t, restore(t, databaseOf(unused), damaged), "restoring table")
	assert.Zero(t, pgtest.Count(t, unused.db, "experiments"))
	require.NoError(t, restore(t, databaseOf(unused), saved))
	assert.Equal(t, 1, pgtest.Count(t, unused.db, "experiments"))

	for _, wrong := range []service.Database{{URL: pgtest.URL(t)}, {DataDir: t.TempDir()}} {
		_, err := wrong.Backup(t.Context(), noLog, new(bytes.Buffer))
		assert.ErrorContains(t, err, "DMH_DATABASE_URL", "an empty backup would pass for a good one")
	}
}

func TestAnOlderBackupRestoresAfterANewerOneHasFailed(t *testing.T) {
	source := start(t, withWorkers(0))
	source.store(small(t))
	damaged := backUp(t, service.Database{URL: source.db.Pool().Config().ConnString()})
	damaged[len(damaged)/2] ^= 1
	older := backUp(t, service.Database{URL: loadReleasedDatabase(t, newReceiver(t).URL)})

	target := hostedDatabase(t)
	conn, err := pgx.Connect(t.Context(), strings.Replace(target.URL, "pool_max_conns=4", "connect_timeout=60", 1))
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), `CREATE TABLE notes (note text)`)
	require.NoError(t, err)

	require.ErrorContains(t, restore(t, target, damaged), "restoring table")
	_, err = conn.Exec(t.Context(), `SELECT FROM notes`)
	require.NoError(t, err, "a table that the restore did not make stays")

	require.NoError(t, restore(t, target, older))
	served := readRelease(t)
	served.checkDownloads(startOn(t, openMigrated(t, target.URL), withWorkers(0)).as(served.Key))
}

// interruptedWriter calls interrupt before it takes its first bytes.
type interruptedWriter struct {
	bytes.Buffer

	interrupt func()
	once      sync.Once
}

func (w *interruptedWriter) Write(p []byte) (int, error) {
	w.once.Do(w.interrupt)
	return w.Buffer.Write(p)
}

func TestABackupIsOfOneMomentAndItsRunningJobRunsAgain(t *testing.T) {
	source := start(t, withWorkers(0))
	e := source.store(small(t))
	job := source.post(e)
	_, err := source.db.Pool().Exec(t.Context(), `
		UPDATE jobs SET state = 'running', started_at = now(), heartbeat_at = now();
		UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now()`)
	require.NoError(t, err)

	file := &interruptedWriter{interrupt: func() {
		assert.Equal(t, http.StatusNoContent, source.send(http.MethodDelete, "/v1/experiments/"+e.ID.String(), "").status)
	}}
	_, err = backup.Write(t.Context(), source.db, file, "test")
	require.NoError(t, err)
	require.Zero(t, pgtest.Count(t, source.db, "experiments"))

	restored := service.Database{URL: pgtest.URL(t)}
	require.NoError(t, restore(t, restored, file.Bytes()))
	h := startOn(t, openMigrated(t, restored.URL), func(c *service.Config) { c.Jobs.StaleAfter = time.Second })
	assert.Equal(t, api.JobStateSucceeded, h.await(job).State)
}
