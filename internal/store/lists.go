package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Page selects part of a list, which runs from newest to oldest.
type Page struct {
	Before *uuid.UUID // nil for the newest
	Limit  int

	// UpdatedSince, if set, makes the list run by time of change instead, from that
	// time on. A project's changes have distinct times, in the order that they commit.
	UpdatedSince *time.Time
}

// listRows reads a page of a list. Filters with a nil value do not apply. It
// plans each query anew, since the best index depends on which ones do.
func listRows[T any](ctx context.Context, s *Store, query string, page Page, filters pgx.StrictNamedArgs, scan pgx.RowToFunc[T]) ([]T, error) {
	if filters["limit"] = page.Limit; page.UpdatedSince != nil {
		filters["since"] = page.UpdatedSince
		query += ` AND updated_at >= @since ORDER BY updated_at LIMIT @limit`
	} else {
		filters["before"] = page.Before
		query += ` AND (@before::uuid IS NULL OR id < @before) ORDER BY id DESC LIMIT @limit`
	}
	rows, _ := s.pool.Query(ctx, query, pgx.QueryExecModeCacheDescribe, filters)
	return pgx.CollectRows(rows, scan)
}

// queryOne returns pgx.ErrNoRows if there is no row.
func queryOne[T any](ctx context.Context, db querier, scan pgx.RowToFunc[T], query string, args ...any) (T, error) {
	rows, _ := db.Query(ctx, query, args...)
	return pgx.CollectOneRow(rows, scan)
}

// querier is a pool or a transaction.
type querier interface {
	Query(ctx context.Context, query string, args ...any) (pgx.Rows, error)
}

// Tags are what a client's own system knows a resource by.
type Tags struct {
	ExternalID *string
	Metadata   json.RawMessage // an object, kept as JSON so that no number is rounded; may be nil
}

// TagFilter narrows a list. Its nil fields match everything.
type TagFilter struct {
	ExternalID *string
	Metadata   map[string]string // each value as text
}

const hasTags = `(@external_id::text IS NULL OR external_id = @external_id) AND (@metadata::jsonb IS NULL OR pairs @> text_pairs(@metadata))`
