package store

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// maxPageBytes, as the database sends them, end a page of a list. An item with a large sample
// sheet may be a thousand times the usual size, so a count of items does not bound the memory.
const maxPageBytes = 4 << 20

// ErrPageFull comes with the first items of a list, when those after them would take too much memory.
var ErrPageFull = errors.New("the page is full")

// Page selects part of a list, which runs from newest to oldest.
type Page struct {
	Before *uuid.UUID // nil for the newest
	Limit  int

	// UpdatedSince, if set, makes the list run by time of change instead, from that
	// time on. A project's changes have distinct times, in the order that they commit.
	UpdatedSince *time.Time
}

// Admission is asked before rows of that many bytes in all are decoded, and may refuse.
// It must not wait, since a connection is held meanwhile.
type Admission func(bytes int64) error

type admissionKey struct{}

// WithAdmission returns a context under which reading jobs, experiments and lists needs admission.
func WithAdmission(ctx context.Context, admit Admission) context.Context {
	return context.WithValue(ctx, admissionKey{}, admit)
}

func admit(ctx context.Context, bytes int64) error {
	admission, ok := ctx.Value(admissionKey{}).(Admission)
	if !ok {
		return nil
	}
	return admission(bytes)
}

func rowBytes(row pgx.CollectableRow) int64 {
	var bytes int64
	for _, value := range row.RawValues() {
		bytes += int64(len(value))
	}
	return bytes
}

// listRows reads a page of a list whose ids are in the order of age. Filters with a nil value do not apply.
func listRows[T any](ctx context.Context, s *Store, query string, page Page, filters pgx.StrictNamedArgs, scan pgx.RowToFunc[T]) ([]T, error) {
	filters["limit"] = page.Limit
	if page.UpdatedSince != nil {
		filters["since"] = page.UpdatedSince
		query += ` AND updated_at >= @since ORDER BY updated_at LIMIT @limit`
	} else {
		filters["before"] = page.Before
		query += ` AND (@before::uuid IS NULL OR id < @before) ORDER BY id DESC LIMIT @limit`
	}
	return readPage(ctx, s, query, filters, scan)
}

// readPage reads a query's rows until they fill a page. It plans each query anew, since the
// best index depends on which filters apply.
func readPage[T any](ctx context.Context, s *Store, query string, args pgx.StrictNamedArgs, scan pgx.RowToFunc[T]) ([]T, error) {
	reading, stopReading := context.WithCancel(ctx)
	rows, _ := s.pool.Query(reading, query, pgx.QueryExecModeCacheDescribe, args)
	defer rows.Close()
	defer stopReading() // It comes before Close, which would otherwise read all that a full page leaves.

	var (
		items []T
		bytes int64
	)
	for rows.Next() {
		bytes += rowBytes(rows)
		if len(items) > 0 && bytes > maxPageBytes {
			return items, ErrPageFull
		}
		if err := admit(ctx, bytes); err != nil {
			if len(items) > 0 {
				return items, ErrPageFull
			}
			return nil, err
		}
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// queryOne returns pgx.ErrNoRows if there is no row.
func queryOne[T any](ctx context.Context, db querier, scan pgx.RowToFunc[T], query string, args ...any) (T, error) {
	rows, _ := db.Query(ctx, query, args...)
	return pgx.CollectOneRow(rows, func(row pgx.CollectableRow) (T, error) {
		if err := admit(ctx, rowBytes(row)); err != nil {
			var none T
			return none, err
		}
		return scan(row)
	})
}

// querier is a pool or a transaction.
type querier interface {
	Query(ctx context.Context, query string, args ...any) (pgx.Rows, error)
}
