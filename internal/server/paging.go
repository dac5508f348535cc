package server

import (
	"context"
	"time"

	"github.com/google/uuid"

	"dmh/internal/store"
)

// place is where an item stands in its list, in either order.
type place struct {
	id        uuid.UUID
	updatedAt time.Time
}

// listPage reads one page of a list, and returns the URL of the next if there is one.
func listPage[T any](ctx context.Context, page store.Page, placeOf func(T) place, list func(store.Page) ([]T, error)) ([]T, *string, error) {
	if page.Before != nil && page.UpdatedSince != nil {
		return nil, nil, badRequestf("cursor does not go with updated_since; follow next")
	}
	limit := page.Limit
	page.Limit++
	items, err := list(page)
	if len(items) <= limit {
		return items, nil, err
	}
	last := placeOf(items[limit-1])
	if page.UpdatedSince != nil {
		return items[:limit], sameURLWith(ctx, "updated_since", last.updatedAt.Add(time.Microsecond).UTC().Format(time.RFC3339Nano)), err
	}
	return items[:limit], sameURLWith(ctx, "cursor", last.id.String()), err
}

// sameURLWith returns the request's path and query, with one parameter set.
func sameURLWith(ctx context.Context, name, value string) *string {
	u := requestURL(ctx)
	query := u.Query()
	query.Set(name, value)
	u.RawQuery = query.Encode()
	return new(u.RequestURI())
}
