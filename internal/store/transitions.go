package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/riverqueue/river"

	"dmh/internal/analysis"
)

// State is the stage that a job has reached. This file makes every change to it:
//
//	queued  → running                       StartAttempt
//	running → queued                        ReleaseAttempt, ReplaceLostAttempt
//	running → succeeded                     CompleteAttempt
//	queued, running → failed                FailAttempt, ReplaceLostAttempt
//	queued, running → cancelled             CancelJob
type State string

// The states of a job.
const (
	Queued    State = "queued"
	Running   State = "running"
	Succeeded State = "succeeded"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// Ended reports whether the state is final.
func (s State) Ended() bool {
	return s != Queued && s != Running
}

// ErrSuperseded reports an attempt whose job has been cancelled, deleted, ended
// or handed to a later attempt.
var ErrSuperseded = errors.New("the attempt is no longer the job's")

// heldByAttempt matches the job of an attempt that is not superseded.
const heldByAttempt = `id = $1 AND attempt = $2 AND state IN ('queued', 'running')`

// NewJob is a job that is ready to be queued.
type NewJob struct {
	analysis.Plan
	Tags

	ExperimentID uuid.UUID
}

// CreateJob stores a job and enqueues it: both, or neither.
func (s Scope) CreateJob(ctx context.Context, n NewJob, claim *Claim) (job Job, err error) {
	id := newID()
	err = s.change(ctx, "job.create", id, func(tx pgx.Tx) (err error) {
		job, err = queryOne(ctx, tx, scanJob, `
			INSERT INTO jobs (id, project_id, experiment_id, input_sha256, method, params, samples, external_id, metadata, pairs, storage_limit)
			SELECT $1, project_id, id, sha256, $4, $5, $6, $7, $8, text_pairs($8), $9
			FROM experiments WHERE id = $2 AND project_id = $3 FOR KEY SHARE
			RETURNING `+jobColumns, id, n.ExperimentID, s.ProjectID, n.Method, n.Params, n.Samples, n.ExternalID, n.Metadata, s.Quota.Bytes)
		if err != nil {
			return about("experiment", n.ExperimentID, err)
		}
		var unfinished int
		if err := tx.QueryRow(ctx, `SELECT count(*) FROM jobs WHERE project_id = $1 AND finished_at IS NULL`, s.ProjectID).Scan(&unfinished); err != nil {
			return err
		}
		if unfinished > s.Quota.UnfinishedJobs {
			return fmt.Errorf("%w, with %d jobs unfinished; post this one when some have ended", ErrQueueFull, s.Quota.UnfinishedJobs)
		}
		if err := s.checkStorage(ctx, tx); err != nil {
			return err
		}
		if err := claim.fulfil(ctx, tx, id); err != nil {
			return err
		}
		return s.enqueueAttempt(ctx, tx, Attempt{JobID: id, Number: 1}, river.QueueDefault, unfinished)
	})
	return job, s.nameHolder(ctx, "jobs", n.ExternalID, err)
}

// CancelJob cancels a job unless it has ended, and returns it either way.
func (s Scope) CancelJob(ctx context.Context, id uuid.UUID) (Job, error) {
	err := s.change(ctx, "job.cancel", id, func(tx pgx.Tx) error {
		return s.end(ctx, tx, id, `state = 'cancelled' WHERE id = $1 AND project_id = $2 AND finished_at IS NULL`, s.ProjectID)
	})
	if err != nil && !errors.Is(err, ErrSuperseded) {
		return Job{}, about("cancelling job", id, err)
	}
	return s.Job(ctx, id)
}

// end makes every change to a final state, and announces it. update has the rest of the
// statement, in which $1 is the job's id. If that matches no row it gives ErrSuperseded.
func (s *Store) end(ctx context.Context, tx pgx.Tx, id uuid.UUID, update string, args ...any) error {
	if err := stillHeld(tx.Exec(ctx, `UPDATE jobs SET finished_at = clock_timestamp(), `+update, append([]any{id}, args...)...)); err != nil {
		return err
	}
	return s.announce(ctx, tx, id)
}

// StartAttempt marks a job as being run by the named build, and returns it.
func (s *Store) StartAttempt(ctx context.Context, a Attempt, build string) (Job, error) {
	job, err := queryOne(ctx, s.pool, scanJob, `
		UPDATE jobs SET state = 'running', progress = 0, build = $3, started_at = now(), heartbeat_at = now()
		WHERE `+heldByAttempt+` RETURNING `+jobColumns, a.JobID, a.Number, build)
	if errors.Is(err, pgx.ErrNoRows) {
		return Job{}, ErrSuperseded
	}
	return job, err
}

// Heartbeat records that an attempt is alive, and how far it has come.
func (s *Store) Heartbeat(ctx context.Context, a Attempt, progress float64) error {
	return stillHeld(s.pool.Exec(ctx, `UPDATE jobs SET heartbeat_at = now(), progress = greatest(progress, $3) WHERE `+heldByAttempt,
		a.JobID, a.Number, progress))
}

// CompleteAttempt stores a job's results and marks it succeeded: both, or neither.
func (s *Store) CompleteAttempt(ctx context.Context, a Attempt, result analysis.Result) error {
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		// The job's row is locked last, so that heartbeats and cancellation go on
		// while large tables are written.
		bytes, err := insertTables(ctx, tx, owner{jobID: &a.JobID}, result.Tables...)
		if err != nil {
			return err
		}
		err = s.end(ctx, tx, a.JobID, `state = 'succeeded', progress = 1, summary = $3, warnings = $4, bytes = $5,
			findings = $6, methods = $7, params = coalesce($8, params) WHERE `+heldByAttempt,
			a.Number, result.Summary, result.Warnings, bytes, result.Findings, result.Methods, result.Params)
		if err != nil {
			return err
		}
		return withinStorage(tx.QueryRow(ctx, `SELECT stored_bytes, storage_limit FROM jobs JOIN projects p ON p.id = project_id WHERE jobs.id = $1`, a.JobID))
	})
	if isOrphan(err) {
		return ErrSuperseded
	}
	return err
}

// FailAttempt ends a job for good, with a reason for its user.
func (s *Store) FailAttempt(ctx context.Context, a Attempt, reason string) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		return s.end(ctx, tx, a.JobID, `state = 'failed', error = $3 WHERE `+heldByAttempt, a.Number, reason)
	})
}

// ReleaseAttempt shows a job as queued again, while its attempt awaits another run.
func (s *Store) ReleaseAttempt(ctx context.Context, a Attempt) error {
	return stillHeld(s.pool.Exec(ctx, `UPDATE jobs SET state = 'queued', progress = 0, started_at = NULL WHERE `+heldByAttempt,
		a.JobID, a.Number))
}

// ReplaceLostAttempt enqueues a new attempt in place of one that has had no
// heartbeat for staleAfter, or fails a job that has now lost maxLosses workers.
// It returns ErrSuperseded, and does nothing, if the attempt is not lost.
func (s *Store) ReplaceLostAttempt(ctx context.Context, a Attempt, staleAfter time.Duration, maxLosses int) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		// No heartbeat could be written while the database was down. A job that was
		// never started cannot have killed its worker.
		var losses int
		err := tx.QueryRow(ctx, `
			UPDATE jobs SET state = 'queued', progress = 0, started_at = NULL, attempt = attempt + 1, losses = losses + (state = 'running')::integer
			WHERE `+heldByAttempt+` AND greatest(heartbeat_at, created_at, pg_postmaster_start_time()) < now() - $3::interval
			RETURNING losses`, a.JobID, a.Number, staleAfter).Scan(&losses)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return ErrSuperseded
		case err != nil:
			return err
		case losses >= maxLosses:
			return s.end(ctx, tx, a.JobID, `state = 'failed', error = $2 WHERE id = $1`,
				fmt.Sprintf("the worker died during each of %d attempts; the job may need more memory than the server has", losses))
		}
		queue := river.QueueDefault
		if losses == maxLosses-1 {
			queue = LastTryQueue
		}
		return s.enqueueAttempt(ctx, tx, Attempt{JobID: a.JobID, Number: a.Number + 1}, queue, 0)
	})
}

func stillHeld(tag pgconn.CommandTag, err error) error {
	if err == nil && tag.RowsAffected() == 0 {
		return ErrSuperseded
	}
	return err
}
