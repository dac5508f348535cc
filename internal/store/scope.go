package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/semaphore"
)

// ErrTaken reports a name or an external id that is in use.
var ErrTaken = errors.New("already in use")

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
	slots := s.projectWriteSlots()
	if err := slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer slots.Release(1)

	// The client is told to try again, rather than left waiting on a process that has frozen.
	options := pgx.TxOptions{BeginQuery: `BEGIN; SET LOCAL lock_timeout = '15s'`}
	return pgx.BeginTxFunc(ctx, s.pool, options, func(tx pgx.Tx) error {
		if err := work(tx); err != nil {
			return err
		}
		_, err := tx.Exec(ctx,
			`INSERT INTO audit_log (id, project_id, key_id, request_id, action, resource_id) VALUES ($1, $2, $3, $4, $5, $6)`,
			newID(), s.ProjectID, s.KeyID, s.RequestID, action, resource)
		return err
	})
}

// changeReturning is change for work that has a result.
func changeReturning[T any](ctx context.Context, s Scope, action string, resource uuid.UUID, work func(pgx.Tx) (T, error)) (T, error) {
	var result T
	err := s.change(ctx, action, resource, func(tx pgx.Tx) (err error) {
		result, err = work(tx)
		return err
	})
	return result, err
}

// projectWriteSlots holds a project's changes to a quarter of the pool. They may be slow
// or wait for locks, and would otherwise leave other projects no connection.
func (s Scope) projectWriteSlots() *semaphore.Weighted {
	return s.writeSlots.Get(s.ProjectID, func() *semaphore.Weighted {
		size := max(s.pool.Stat().MaxConns()/4, 1)
		return semaphore.NewWeighted(int64(size))
	})
}

// nameHolder says which row of a table has an external id, if that is why err arose.
func (s Scope) nameHolder(ctx context.Context, table string, externalID *string, err error) error {
	if !isDuplicate(err) {
		return err
	}
	holder, err := queryOne(ctx, s.pool, pgx.RowTo[uuid.UUID],
		`SELECT id FROM `+table+` WHERE project_id = $1 AND external_id = $2`, s.ProjectID, externalID)
	if err != nil {
		return fmt.Errorf("external_id %q was %w", *externalID, ErrTaken)
	}
	return fmt.Errorf("external_id %q is %w, by /v1/%s/%s", *externalID, ErrTaken, table, holder)
}
