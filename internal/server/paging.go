package server

import (
	"context"

	"github.com/google/uuid"

	"dmh/internal/store"
)

// listPage reads one page of a list, and returns the URL of the next if there is one.
func listPage[T any](ctx context.Context, cursor *uuid.UUID, limit int, idOf func(T) uuid.UUID, list func(store.Page) ([]T, error)) ([]T, *string, error) {
	items, err := list(store.Page{Before: cursor, Limit: limit + 1})
	if len(items) <= limit {
		return items, nil, err
	}
	return items[:limit], sameURLWith(ctx, "cursor", idOf(items[limit-1]).String()), err
}

// sameURLWith returns the request's path and query, with one parameter set.
func sameURLWith(ctx context.Context, name, value string) *string {
	u := requestURL(ctx)
	query := u.Query()
	query.Set(name, value)
	u.RawQuery = query.Encode()
	return new(u.RequestURI())
}
