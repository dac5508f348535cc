package server

import (
	"context"

	"dmh/api"
	"dmh/internal/store"
)

func (*Server) ListDeletions(ctx context.Context, request ListDeletionsRequestObject) (ListDeletionsResponseObject, error) {
	params := request.Params
	page := store.Page{Before: params.Cursor, Limit: *params.Limit, UpdatedSince: params.UpdatedSince}
	found, next, err := listPage(ctx, page,
		func(d store.Deletion) place { return place{id: d.ID, updatedAt: d.At} },
		func(page store.Page) ([]store.Deletion, error) { return scope(ctx).Deletions(ctx, page) })
	return ListDeletions200JSONResponse{Items: mapSlice(found, deletionJSON), Next: next}, err
}

func deletionJSON(d store.Deletion) api.Deletion {
	return api.Deletion{ID: d.ID, Resource: api.DeletionResource(d.Resource), ExternalID: d.ExternalID, UpdatedAt: d.At}
}
