package server

import (
	"context"
	"errors"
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
func listPage[T any](
	ctx context.Context, page store.Page, placeOf func(T) place, list func(store.Page) ([]T, error),
) ([]T, *string, error) {
	if page.Before != nil && page.UpdatedSince != nil {
		return nil, nil, badRequestf("cursor does not go with updated_since; follow next")
	}
	limit := page.Limit
	page.Limit++ // One more shows whether there is a next page.
	items, err := list(page)
	isCutShort := errors.Is(err, store.ErrPageFull)
	if !isCutShort && (err != nil || len(items) <= limit) {
		return items, nil, err
	}

	items = items[:min(len(items), limit)]
	last := placeOf(items[len(items)-1])
	if page.UpdatedSince == nil {
		return items, sameURLWith(ctx, "cursor", last.id.String()), nil
	}
	justAfter := last.updatedAt.Add(time.Microsecond)
	return items, sameURLWith(ctx, "updated_since", justAfter.UTC().Format(time.RFC3339Nano)), nil
}

// sameURLWith returns the request's path and query, with one parameter set.
func sameURLWith(ctx context.Context, name, value string) *string {
	u := requestURL(ctx)
	query := u.Query()
	query.Set(name, value)
	u.RawQuery = query.Encode()
	return new(u.RequestURI())
}
