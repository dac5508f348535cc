package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"dmh/internal/analysis"
)

// Job is one analysis of one experiment.
type Job struct {
	analysis.Plan
	Tags

	ID           uuid.UUID
	ProjectID    uuid.UUID
	ExperimentID uuid.UUID
	InputSHA256  string
	State        State
	Progress     float64
	Build        *string
	Summary      map[string]any
	Findings     []string // sentences, the most important first
	Methods      string   // the paragraph for a paper
	Warnings     []string
	Error        *string
	TableRows    map[string]int // by the table's name
	CreatedAt    time.Time
	UpdatedAt    time.Time
	StartedAt    *time.Time
	FinishedAt   *time.Time

	attemptNumber int
}

// Attempt returns the job's current attempt.
func (j Job) Attempt() Attempt {
	return Attempt{JobID: j.ID, Number: j.attemptNumber}
}

const jobColumns = `id, project_id, experiment_id, external_id, metadata,
	method, params, samples, input_sha256, state, attempt, progress, build,
	summary, findings, methods, warnings, error,
	(SELECT jsonb_object_agg(name, row_count) FROM tables WHERE job_id = jobs.id),
	created_at, updated_at, started_at, finished_at`

func scanJob(row pgx.CollectableRow) (Job, error) {
	var j Job
	err := row.Scan(&j.ID, &j.ProjectID, &j.ExperimentID, &j.ExternalID, &j.Metadata,
		&j.Method, &j.Params, &j.Samples, &j.InputSHA256, &j.State, &j.attemptNumber, &j.Progress, &j.Build,
		&j.Summary, &j.Findings, &j.Methods, &j.Warnings, &j.Error,
		&j.TableRows,
		&j.CreatedAt, &j.UpdatedAt, &j.StartedAt, &j.FinishedAt)
	return j, err
}

// Job reads one job.
func (s Scope) Job(ctx context.Context, id uuid.UUID) (Job, error) {
	job, err := queryOne(ctx, s.pool, scanJob, `SELECT `+jobColumns+` FROM jobs WHERE id = $1 AND project_id = $2`, id, s.ProjectID)
	return job, about("job", id, err)
}

// ProjectOfJob finds a job's project, for the admin.
func (s *Store) ProjectOfJob(ctx context.Context, id uuid.UUID) (uuid.UUID, error) {
	project, err := queryOne(ctx, s.pool, pgx.RowTo[uuid.UUID], `SELECT project_id FROM jobs WHERE id = $1`, id)
	return project, about("job", id, err)
}

// DeleteJob deletes a job with its results. A worker that is running it stops at its next heartbeat.
func (s Scope) DeleteJob(ctx context.Context, id uuid.UUID) error {
	return s.change(ctx, "job.delete", id, func(tx pgx.Tx) error {
		var bytes int64
		err := tx.QueryRow(ctx, `DELETE FROM jobs WHERE id = $1 AND project_id = $2 RETURNING bytes`, id, s.ProjectID).Scan(&bytes)
		if err != nil {
			return about("job", id, err)
		}
		_, err = tx.Exec(ctx, `UPDATE projects SET stored_bytes = stored_bytes - $2 WHERE id = $1`, s.ProjectID, bytes)
		return err
	})
}

// JobFilter narrows a list of jobs. Its nil fields match every job.
type JobFilter struct {
	TagFilter

	ExperimentID *uuid.UUID
	State        *State
	Method       *string
}

// Jobs lists jobs.
func (s Scope) Jobs(ctx context.Context, filter JobFilter, page Page) ([]Job, error) {
	return listRows(ctx, s.Store, `SELECT `+jobColumns+` FROM jobs
		WHERE project_id = @project AND `+hasTags+`
		AND (@experiment::uuid IS NULL OR experiment_id = @experiment)
		AND (@state::text IS NULL OR state = @state)
		AND (@method::text IS NULL OR method = @method)`,
		page, pgx.StrictNamedArgs{
			"project": s.ProjectID, "external_id": filter.ExternalID, "metadata": filter.Metadata,
			"experiment": filter.ExperimentID, "state": filter.State, "method": filter.Method,
		}, scanJob)
}
