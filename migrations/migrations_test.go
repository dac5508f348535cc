package migrations_test

import (
	"database/sql"
	"testing"

	"github.com/jackc/pgx/v5/pgtype"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/internal/testing/pgtest"
	"dmh/migrations"
)

func TestMain(m *testing.M) {
	pgtest.Main(m)
}

// firstRelease returns a database of the first release with an experiment, and a function that migrates it.
func firstRelease(t *testing.T) (db *sql.DB, migrate func()) {
	t.Helper()
	db, err := sql.Open("pgx", pgtest.URL(t))
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	provider, err := migrations.NewProvider(db)
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), 1)
	require.NoError(t, err)

	_, err = db.ExecContext(t.Context(), `
		INSERT INTO experiments (id, project_id, name, kind, scale, probe_count, control_count, island_count, value_count, samples, files, sha256)
		SELECT gen_random_uuid(), id, '', 'test_reference', 'raw', 0, 0, 0, 0, '[]', '[]', '' FROM projects`)
	require.NoError(t, err)
	return db, func() {
		_, err := provider.Up(t.Context())
		require.NoError(t, err)
	}
}

func insertJobs(t *testing.T, db *sql.DB, copies int, method, params, summary string) {
	t.Helper()
	_, err := db.ExecContext(t.Context(), `
		INSERT INTO jobs (id, project_id, experiment_id, method, params, summary, samples, input_sha256, storage_limit, state, finished_at)
		SELECT gen_random_uuid(), project_id, id, $2, $3, $4, '[]', '', 0, 'succeeded', now()
		FROM experiments, generate_series(1, $1::integer)`, copies, method, params, summary)
	require.NoError(t, err)
}

func proseOf(t *testing.T, db *sql.DB, method string) (findings []string, methods string) {
	t.Helper()
	row := db.QueryRowContext(t.Context(), `SELECT findings, methods FROM jobs WHERE method = $1`, method)
	require.NoError(t, row.Scan(pgtype.NewMap().SQLScanner(&findings), &methods))
	return findings, methods
}

func TestOldJobsKeepAnAccountOfWhatWasDone(t *testing.T) {
	db, migrate := firstRelease(t)
	insertJobs(t, db, 1, "quantile",
		`{"tau": 0.9995, "p_cutoff": 0.01, "fdr": 0.05, "direction": "hyper", "normalization": "loess", "background": "subtract",
		  "exclude": ["S1", "S2"], "baseline": "{tau}", "case": "b"}`,
		`{"loci": 3, "fitted_islands": 1000000, "samples": 8, "differential_loci": 2}`)
	insertJobs(t, db, 1, "sam", `{"normalization": "none"}`, `{}`)
	insertJobs(t, db, 1, "pam", `{"normalization": "loess"}`, `{}`)
	insertJobs(t, db, 450, "mlda", `{}`, `{"compared": true}`)
	migrate()

	findings, methods := proseOf(t, db, "quantile")
	require.Len(t, findings, 2)
	assert.Equal(t, "3 of 1000000 fitted CpG islands are hypermethylated across the 8 samples, compared with islands of their size, "+
		"at a false discovery rate of 0.05. 2 islands differ between {tau} and b.", findings[0])
	assert.Contains(t, findings[1], "q-values came before")
	assert.Contains(t, methods, "at τ = 0.9995 with")
	assert.Contains(t, methods, "left out: S1, S2.")

	findings, _ = proseOf(t, db, "sam")
	assert.Contains(t, findings[1], "leaving out normalization")
	findings, _ = proseOf(t, db, "pam")
	assert.Len(t, findings, 1, "its ratios were normalised")

	var cautioned int
	row := db.QueryRowContext(t.Context(), `SELECT count(*) FROM jobs WHERE findings[2] LIKE '%before MLDA had q-values%'`)
	require.NoError(t, row.Scan(&cautioned))
	assert.Equal(t, 450, cautioned, "every batch is reached")
}

func TestOldRowsAreCountedAsNewOnesAre(t *testing.T) {
	db, migrate := firstRelease(t)
	insertJobs(t, db, 2, "sam", `{"a": 1}`, `{}`)
	_, err := db.ExecContext(t.Context(), `
		INSERT INTO tables SELECT id, id, NULL, 'data', 1, '[{"kind": "number"}, {"kind": "text"}]' FROM experiments;
		INSERT INTO table_columns SELECT id, 0, '12345678' FROM tables;
		INSERT INTO table_columns SELECT id, 1, 'abc' FROM tables;
		INSERT INTO audit_log (id, project_id, request_id, action, resource_id)
		SELECT id, id, '', 'experiment.delete', gen_random_uuid() FROM projects`)
	require.NoError(t, err)
	migrate()

	for query, want := range map[string]int{
		`SELECT stored_bytes FROM projects`:                            2 * len(`{"a": 1}`+`[]`),
		`SELECT text_bytes FROM experiments`:                           len("abc"),
		`SELECT count(*) FROM deletions WHERE resource = 'experiment'`: 1,
	} {
		var got int
		require.NoError(t, db.QueryRowContext(t.Context(), query).Scan(&got))
		assert.Equal(t, want, got, query)
	}
}
