package migrations

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
)

// describeJobs stores findings and a methods paragraph with each job of the first release,
// which wrote them anew for every report. It reads a batch at a time, to bound its memory.
func describeJobs(ctx context.Context, tx *sql.Tx) error {
	after := "00000000-0000-0000-0000-000000000000"
	for {
		jobs, err := succeededJobs(ctx, tx, after)
		if err != nil || len(jobs) == 0 {
			return err
		}
		for _, job := range jobs {
			_, err := tx.ExecContext(ctx, `UPDATE jobs SET findings = $2, methods = $3 WHERE id = $1`, job.ID, job.findings(), job.methods())
			if err != nil {
				return fmt.Errorf("describing job %s: %w", job.ID, err)
			}
		}
		after = jobs[len(jobs)-1].ID
	}
}

// succeededJobs returns the next batch of jobs, in the order of their ids.
func succeededJobs(ctx context.Context, tx *sql.Tx, after string) ([]firstReleaseJob, error) {
	var encoded []byte
	err := tx.QueryRowContext(ctx, `
		SELECT coalesce(json_agg(batch ORDER BY id), '[]') FROM (
			SELECT j.id, j.method, j.params, j.summary, e.kind
			FROM jobs j JOIN experiments e ON e.id = j.experiment_id
			WHERE j.state = 'succeeded' AND j.id > $1
			ORDER BY j.id LIMIT 200
		) AS batch`, after).Scan(&encoded)
	if err != nil {
		return nil, err
	}
	var jobs []firstReleaseJob
	err = json.Unmarshal(encoded, &jobs)
	return jobs, err
}
