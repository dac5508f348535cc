package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

var (
	// ErrQueueFull reports a project that has its quota of unfinished jobs.
	ErrQueueFull = errors.New("the project's queue is full")

	// ErrStorageFull reports a project that has its quota of bytes.
	ErrStorageFull = errors.New("the project's storage is full")
)

// Quota bounds what one project may have. A change is checked after it is made, while it
// holds the project's row, so that no two changes can each take the last of the room.
type Quota struct {
	UnfinishedJobs int
	Bytes          int64
}

// checkQuota checks both the project's unfinished jobs and its bytes.
func (s Scope) checkQuota(ctx context.Context, tx pgx.Tx) error {
	var (
		unfinished int
		stored     int64
	)
	err := tx.QueryRow(ctx, `
		SELECT (SELECT count(*) FROM jobs WHERE project_id = $1 AND finished_at IS NULL), stored_bytes
		FROM projects WHERE id = $1`, s.ProjectID).Scan(&unfinished, &stored)
	if err != nil {
		return err
	}
	if unfinished > s.Quota.UnfinishedJobs {
		return fmt.Errorf("%w, with %d jobs unfinished; post this one when some have ended", ErrQueueFull, s.Quota.UnfinishedJobs)
	}
	return withinStorage(stored, s.Quota.Bytes)
}

func (s Scope) checkStorage(ctx context.Context, tx pgx.Tx) error {
	stored, err := queryOne(ctx, tx, pgx.RowTo[int64], `SELECT stored_bytes FROM projects WHERE id = $1`, s.ProjectID)
	if err != nil {
		return err
	}
	return withinStorage(stored, s.Quota.Bytes)
}

// checkJobStorage goes by the limit that the job was posted under, since a worker knows no other.
func checkJobStorage(ctx context.Context, tx pgx.Tx, job uuid.UUID) error {
	var stored, limit int64
	err := tx.QueryRow(ctx,
		`SELECT stored_bytes, storage_limit FROM jobs JOIN projects p ON p.id = project_id WHERE jobs.id = $1`, job).Scan(&stored, &limit)
	if err != nil {
		return err
	}
	return withinStorage(stored, limit)
}

func withinStorage(stored, limit int64) error {
	if stored > limit {
		return fmt.Errorf("%w: this takes it to %d bytes, past its limit of %d; delete experiments or jobs, or ask the operator for more",
			ErrStorageFull, stored, limit)
	}
	return nil
}
