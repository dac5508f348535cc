package store

import (
	"context"
	"errors"
	"fmt"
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
//	running → failed                        FailAttempt, ReplaceLostAttempt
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

// Attempt is one worker's run of a job. The job gets a new one when that worker is lost.
type Attempt struct {
	JobID  uuid.UUID
	Number int
}

// ErrSuperseded reports an attempt whose job has been cancelled, deleted, ended
// or handed to a later attempt.
var ErrSuperseded = errors.New("the attempt is no longer the job's")

// heldByAttempt matches the job of an attempt that is not superseded.
const heldByAttempt = `id = @job AND attempt = @attempt AND state = 'running'`

// returningWebhooks closes a statement that ends a job. It gives the webhooks that must hear
// of that, and keeps them from being deleted before they have their events.
const returningWebhooks = ` RETURNING ARRAY(SELECT id FROM webhooks WHERE project_id = jobs.project_id FOR KEY SHARE)`

// NewJob is a job that is ready to be queued.
type NewJob struct {
	analysis.Plan
	Tags

	ExperimentID uuid.UUID
}

// CreateJob stores a job and queues a turn for it: both, or neither.
func (s Scope) CreateJob(ctx context.Context, n NewJob, claim *Claim) (Job, error) {
	id := newID()
	job, err := changeReturning(ctx, s, "job.create", id, func(tx pgx.Tx) (Job, error) {
		// The insert locks the project's row until the commit, so the turn is queued before it.
		if err := s.addTurn(ctx, tx, MainLane); err != nil {
			return Job{}, err
		}
		job, err := queryOne(ctx, tx, scanJob, `
			INSERT INTO jobs (id, project_id, experiment_id, input_sha256, method, params, samples, bytes,
				external_id, metadata, pairs, storage_limit)
			SELECT $1, project_id, id, sha256, $4, $5::jsonb, $6::jsonb, octet_length($5::jsonb::text) + octet_length($6::jsonb::text),
				$7, $8, text_pairs($8), $9
			FROM experiments WHERE id = $2 AND project_id = $3 FOR KEY SHARE
			RETURNING `+jobColumns,
			id, n.ExperimentID, s.ProjectID, n.Method, n.Params, n.Samples, n.ExternalID, n.Metadata, s.Quota.Bytes)
		if err != nil {
			return Job{}, about("experiment", n.ExperimentID, err)
		}
		if err := s.checkQuota(ctx, tx); err != nil {
			return Job{}, err
		}
		return job, claim.fulfil(ctx, tx, id)
	})
	return job, s.nameHolder(ctx, "jobs", n.ExternalID, err)
}

// CancelJob cancels a job unless it has ended, and returns it either way.
func (s Scope) CancelJob(ctx context.Context, id uuid.UUID) (Job, error) {
	err := s.change(ctx, "job.cancel", id, func(tx pgx.Tx) error {
		return s.end(ctx, tx, id, `
			UPDATE jobs SET state = 'cancelled', finished_at = clock_timestamp()
			WHERE id = @job AND project_id = @project AND finished_at IS NULL`+returningWebhooks,
			pgx.StrictNamedArgs{"job": id, "project": s.ProjectID})
	})
	if err != nil && !errors.Is(err, ErrSuperseded) {
		return Job{}, about("cancelling job", id, err)
	}
	return s.Job(ctx, id)
}

// end runs a statement that gives a job its final state and closes with returningWebhooks, and
// announces the change. If the statement matches no row it gives ErrSuperseded.
func (s *Store) end(ctx context.Context, tx pgx.Tx, id uuid.UUID, statement string, args pgx.StrictNamedArgs) error {
	webhooks, err := queryOne(ctx, tx, pgx.RowTo[[]uuid.UUID], statement, args)
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrSuperseded
	}
	if err != nil {
		return err
	}
	return s.announce(ctx, tx, id, webhooks)
}

// StartAttempt marks the job that most deserves a turn in a lane as being run by the named
// build, and returns it. It returns ErrNoJob if there is none.
func (s *Store) StartAttempt(ctx context.Context, lane Lane, build string) (Job, error) {
	for {
		job, err := s.startFairest(ctx, lane, build, false)
		if !hasCode(err, lockTimeout) {
			return job, err
		}
		// A long change holds that job's project, and must not hold up the others.
		job, err = s.startFairest(ctx, lane, build, true)
		if !errors.Is(err, ErrNoJob) {
			return job, err
		}
	}
}

func (s *Store) startFairest(ctx context.Context, lane Lane, build string, skipsLockedProjects bool) (Job, error) {
	var (
		job   Job
		batch pgx.Batch // one transaction, and one round trip
	)
	// A start need not wait for the disk. Should a crash undo it, its attempt is superseded and the job starts again.
	batch.Queue(`SELECT set_config('lock_timeout', '250ms', true), set_config('synchronous_commit', 'off', true)`)
	args := lane.args()
	args["skips_locked_projects"] = skipsLockedProjects
	args["build"] = build
	start := batch.Queue(`
		UPDATE jobs SET state = 'running', progress = 0, build = @build, started_at = now(), heartbeat_at = now()
		WHERE id = (`+fairestJob+`) RETURNING `+jobColumns, args)
	start.Query(func(rows pgx.Rows) (err error) {
		job, err = pgx.CollectOneRow(rows, scanJob)
		return err
	})
	err := s.pool.SendBatch(ctx, &batch).Close()
	if errors.Is(err, pgx.ErrNoRows) {
		return Job{}, ErrNoJob
	}
	return job, err
}

// Heartbeat records that an attempt is alive, and how far it has come.
func (s *Store) Heartbeat(ctx context.Context, a Attempt, progress float64) error {
	return stillHeld(s.pool.Exec(ctx,
		`UPDATE jobs SET heartbeat_at = now(), progress = greatest(progress, @progress) WHERE `+heldByAttempt,
		pgx.StrictNamedArgs{"job": a.JobID, "attempt": a.Number, "progress": progress}))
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
		err = s.end(ctx, tx, a.JobID, `
			UPDATE jobs SET state = 'succeeded', finished_at = clock_timestamp(), progress = 1, bytes = bytes + @bytes,
				summary = @summary, warnings = @warnings, findings = @findings, methods = @methods, params = coalesce(@params, params)
			WHERE `+heldByAttempt+returningWebhooks,
			pgx.StrictNamedArgs{
				"job":      a.JobID,
				"attempt":  a.Number,
				"bytes":    bytes,
				"summary":  result.Summary,
				"warnings": result.Warnings,
				"findings": result.Findings,
				"methods":  result.Methods,
				"params":   result.Params,
			})
		if err != nil {
			return err
		}
		return checkJobStorage(ctx, tx, a.JobID)
	})
	if isOrphan(err) {
		return ErrSuperseded
	}
	return err
}

// FailAttempt ends a job for good, with a reason for its user.
func (s *Store) FailAttempt(ctx context.Context, a Attempt, reason string) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		return s.end(ctx, tx, a.JobID,
			`UPDATE jobs SET state = 'failed', finished_at = clock_timestamp(), error = @reason WHERE `+heldByAttempt+returningWebhooks,
			pgx.StrictNamedArgs{"job": a.JobID, "attempt": a.Number, "reason": reason})
	})
}

// ReleaseAttempt puts a job back in the queue, at no cost to it. The caller gives back its turn.
func (s *Store) ReleaseAttempt(ctx context.Context, a Attempt) error {
	return stillHeld(s.pool.Exec(ctx,
		`UPDATE jobs SET state = 'queued', progress = 0, started_at = NULL WHERE `+heldByAttempt,
		pgx.StrictNamedArgs{"job": a.JobID, "attempt": a.Number}))
}

// lastSignOfLife allows for a restart, since no heartbeat can be written while the database is down.
const lastSignOfLife = `greatest(heartbeat_at, pg_postmaster_start_time())`

// LostAttempts lists the attempts that have had no heartbeat for staleAfter.
func (s *Store) LostAttempts(ctx context.Context, staleAfter time.Duration) ([]Attempt, error) {
	rows, _ := s.pool.Query(ctx,
		`SELECT id, attempt FROM jobs WHERE state = 'running' AND `+lastSignOfLife+` < now() - $1::interval`, staleAfter)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Attempt])
}

// ReplaceLostAttempt queues a job again whose attempt has had no heartbeat for staleAfter,
// or fails it if it has now lost maxLosses workers. It returns ErrSuperseded, and does
// nothing, if the attempt is not lost.
func (s *Store) ReplaceLostAttempt(ctx context.Context, a Attempt, staleAfter time.Duration, maxLosses int) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		var (
			losses        int
			isLastAttempt bool
		)
		// A job that has had all the losses it can bear gets its last attempt. On the right of
		// an assignment, losses has its old value, so losses + 1 is the count with this loss.
		args := pgx.StrictNamedArgs{"job": a.JobID, "attempt": a.Number, "stale_after": staleAfter, "bearable_losses": maxLosses - 1}
		err := tx.QueryRow(ctx, `
			UPDATE jobs SET state = 'queued', progress = 0, started_at = NULL,
				attempt = attempt + 1, losses = losses + 1, is_last_attempt = (losses + 1 = @bearable_losses)
			WHERE `+heldByAttempt+` AND `+lastSignOfLife+` < now() - @stale_after::interval
			RETURNING losses, is_last_attempt`, args).Scan(&losses, &isLastAttempt)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return ErrSuperseded
		case err != nil:
			return err
		case losses >= maxLosses:
			reason := fmt.Sprintf("the worker died during each of %d attempts; the job may need more memory than the server has", losses)
			return s.end(ctx, tx, a.JobID,
				`UPDATE jobs SET state = 'failed', finished_at = clock_timestamp(), error = @reason WHERE id = @job`+returningWebhooks,
				pgx.StrictNamedArgs{"job": a.JobID, "reason": reason})
		case isLastAttempt:
			return s.addTurn(ctx, tx, LastAttemptLane)
		}
		return s.addTurn(ctx, tx, MainLane)
	})
}

func stillHeld(tag pgconn.CommandTag, err error) error {
	if err == nil && tag.RowsAffected() == 0 {
		return ErrSuperseded
	}
	return err
}
