package store

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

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

// Attempt is the right to run a job. Its JSON form is stored in the queue.
type Attempt struct {
	JobID  uuid.UUID `json:"job_id"`
	Number int       `json:"attempt"`
}

// ErrSuperseded reports an attempt whose job has been cancelled, deleted, ended
// or handed to a later attempt.
var ErrSuperseded = errors.New("the attempt is no longer the job's")

// heldByAttempt matches the job of an attempt that is not superseded.
const heldByAttempt = `id = $1 AND attempt = $2 AND state IN ('queued', 'running')`

// Enqueue puts an attempt on the queue, as part of a transaction.
type Enqueue func(context.Context, pgx.Tx, Attempt) error

// CreateJob stores a job and enqueues it: both, or neither.
func (s *Store) CreateJob(ctx context.Context, experimentID uuid.UUID, plan analysis.Plan, enqueue Enqueue) (Job, error) {
	var job Job
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) (err error) {
		job, err = scanJob(tx.QueryRow(ctx, `
			INSERT INTO jobs (id, experiment_id, input_sha256, method, params, samples)
			SELECT $1, id, sha256, $3, $4, $5 FROM experiments WHERE id = $2 FOR KEY SHARE
			RETURNING `+jobColumns, newID(), experimentID, plan.Method, plan.Params, plan.Samples))
		if err != nil {
			return about("experiment", experimentID, err)
		}
		return enqueue(ctx, tx, Attempt{JobID: job.ID, Number: 1})
	})
	return job, err
}

// CancelJob cancels a job unless it has ended, and returns it either way.
func (s *Store) CancelJob(ctx context.Context, id uuid.UUID) (Job, error) {
	_, err := s.pool.Exec(ctx, `UPDATE jobs SET state = 'cancelled', finished_at = now() WHERE id = $1 AND state IN ('queued', 'running')`, id)
	if err != nil {
		return Job{}, about("cancelling job", id, err)
	}
	return s.Job(ctx, id)
}

// StartAttempt marks a job as being run by the named build, and returns it.
func (s *Store) StartAttempt(ctx context.Context, a Attempt, build string) (Job, error) {
	job, err := scanJob(s.pool.QueryRow(ctx, `
		UPDATE jobs SET state = 'running', progress = 0, build = $3, started_at = now(), heartbeat_at = now()
		WHERE `+heldByAttempt+` RETURNING `+jobColumns, a.JobID, a.Number, build))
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
		if err := insertTables(ctx, tx, owner{jobID: &a.JobID}, result.Tables...); err != nil {
			return err
		}
		return stillHeld(tx.Exec(ctx, `
			UPDATE jobs SET state = 'succeeded', progress = 1, summary = $3, warnings = $4, finished_at = clock_timestamp()
			WHERE `+heldByAttempt, a.JobID, a.Number, result.Summary, result.Warnings))
	})
	if isOrphan(err) {
		return ErrSuperseded
	}
	return err
}

// FailAttempt ends a job for good, with a reason for its user.
func (s *Store) FailAttempt(ctx context.Context, a Attempt, reason string) error {
	return stillHeld(s.pool.Exec(ctx, `UPDATE jobs SET state = 'failed', error = $3, finished_at = now() WHERE `+heldByAttempt,
		a.JobID, a.Number, reason))
}

// ReleaseAttempt shows a job as queued again, while its attempt awaits another run.
func (s *Store) ReleaseAttempt(ctx context.Context, a Attempt) error {
	return stillHeld(s.pool.Exec(ctx, `UPDATE jobs SET state = 'queued', progress = 0, started_at = NULL WHERE `+heldByAttempt,
		a.JobID, a.Number))
}

// ReplaceLostAttempt enqueues a new attempt in place of one that has had no
// heartbeat for staleAfter, or fails the job if that was attempt maxAttempts.
// It returns ErrSuperseded, and does nothing, if the attempt is not lost.
func (s *Store) ReplaceLostAttempt(ctx context.Context, a Attempt, staleAfter time.Duration, maxAttempts int, enqueue Enqueue) error {
	const lost = heldByAttempt + ` AND coalesce(heartbeat_at, created_at) < now() - $3::interval`
	if a.Number >= maxAttempts {
		return stillHeld(s.pool.Exec(ctx, `
			UPDATE jobs SET state = 'failed', finished_at = now(),
			error = format('the worker died during each of %s attempts; the job may need more memory than the server has', attempt)
			WHERE `+lost, a.JobID, a.Number, staleAfter))
	}
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		err := stillHeld(tx.Exec(ctx, `UPDATE jobs SET state = 'queued', progress = 0, started_at = NULL, attempt = attempt + 1 WHERE `+lost,
			a.JobID, a.Number, staleAfter))
		if err != nil {
			return err
		}
		return enqueue(ctx, tx, Attempt{JobID: a.JobID, Number: a.Number + 1})
	})
}

func stillHeld(tag pgconn.CommandTag, err error) error {
	if err == nil && tag.RowsAffected() == 0 {
		return ErrSuperseded
	}
	return err
}
