package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

var (
	// ErrTaken reports a name or an external id that is in use.
	ErrTaken = errors.New("already in use")

	// ErrQueueFull reports a project that has its quota of unfinished jobs.
	ErrQueueFull = errors.New("the project's queue is full")

	// ErrStorageFull reports a project that has its quota of bytes.
	ErrStorageFull = errors.New("the project's storage is full")
)

// Quota bounds what one project may have.
type Quota struct {
	UnfinishedJobs int
	Bytes          int64
}

// Scope is the store as one caller sees it. Every query names the project, so what
// belongs to another is simply not found.
type Scope struct {
	*Store

	ProjectID uuid.UUID
	KeyID     *uuid.UUID // nil for the admin
	RequestID string
	Quota     Quota
}

// change runs work in a transaction that also writes its line in the audit log.
func (s Scope) change(ctx context.Context, action string, resource uuid.UUID, work func(pgx.Tx) error) error {
	// A worker that froze while it wrote results keeps its locks, and those who waited
	// for them would use up the pool.
	options := pgx.TxOptions{BeginQuery: `BEGIN; SET LOCAL lock_timeout = '15s'`}
	return pgx.BeginTxFunc(ctx, s.pool, options, func(tx pgx.Tx) error {
		if err := work(tx); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `INSERT INTO audit_log (id, project_id, key_id, request_id, action, resource_id) VALUES ($1, $2, $3, $4, $5, $6)`,
			newID(), s.ProjectID, s.KeyID, s.RequestID, action, resource)
		return err
	})
}

func (s Scope) checkStorage(ctx context.Context, tx pgx.Tx) error {
	return withinStorage(tx.QueryRow(ctx, `SELECT stored_bytes, $2::bigint FROM projects WHERE id = $1`, s.ProjectID, s.Quota.Bytes))
}

// withinStorage takes a row of a project's bytes and their limit.
func withinStorage(row pgx.Row) error {
	var stored, limit int64
	if err := row.Scan(&stored, &limit); err != nil {
		return err
	}
	if stored > limit {
		return fmt.Errorf("%w: this takes it to %d bytes, past its limit of %d; delete experiments, or ask the operator for more", ErrStorageFull, stored, limit)
	}
	return nil
}

// nameHolder says which row of a table has an external id, if that is why err arose.
func (s Scope) nameHolder(ctx context.Context, table string, externalID *string, err error) error {
	if !isDuplicate(err) {
		return err
	}
	var holder uuid.UUID
	_ = s.pool.QueryRow(ctx, `SELECT id FROM `+table+` WHERE project_id = $1 AND external_id = $2`, s.ProjectID, externalID).Scan(&holder)
	return fmt.Errorf("external_id %q is %w, by /v1/%s/%s", *externalID, ErrTaken, table, holder)
}
