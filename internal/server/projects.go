package server

import (
	"context"
	"net/http"
	"time"

	"dmh/api"
	"dmh/internal/store"
)

func (*Server) CreateProject(ctx context.Context, request CreateProjectRequestObject) (CreateProjectResponseObject, error) {
	project, err := scope(ctx).CreateProject(ctx, request.Body.Name)
	return CreateProject201JSONResponse(projectJSON(project)), err
}

func (s *Server) ListProjects(ctx context.Context, request ListProjectsRequestObject) (ListProjectsResponseObject, error) {
	page := store.Page{Before: request.Params.Cursor, Limit: *request.Params.Limit}
	found, next, err := listPage(ctx, page,
		func(p store.Project) place { return place{id: p.ID} },
		func(page store.Page) ([]store.Project, error) { return s.Store.Projects(ctx, page) })
	return ListProjects200JSONResponse{Items: mapSlice(found, projectJSON), Next: next}, err
}

func (s *Server) GetCaller(ctx context.Context, _ GetCallerRequestObject) (GetCallerResponseObject, error) {
	project, err := scope(ctx).Project(ctx)
	return GetCaller200JSONResponse{
		Project: projectJSON(project), Role: string(callerOf(ctx).role),
		MaxUnfinishedJobs: s.Limits.Quota.UnfinishedJobs, MaxStoredBytes: s.Limits.Quota.Bytes,
	}, err
}

func projectJSON(p store.Project) api.Project {
	return api.Project{ID: p.ID, Name: p.Name, CreatedAt: p.CreatedAt, Usage: api.Usage{
		Experiments: p.Experiments, Jobs: p.Jobs, UnfinishedJobs: p.UnfinishedJobs, JobSeconds: p.JobSeconds, StoredBytes: p.StoredBytes,
	}}
}

func (*Server) CreateKey(ctx context.Context, request CreateKeyRequestObject) (CreateKeyResponseObject, error) {
	body := request.Body
	if body.ExpiresAt != nil && body.ExpiresAt.Before(time.Now()) {
		return nil, statusErrorf(http.StatusUnprocessableEntity, "expires_at is in the past")
	}
	key, secret, err := scopeOn(ctx, request.ID).CreateKey(ctx, valueOf(body.Name), store.Role(body.Role), body.ExpiresAt)
	issued := keyJSON(key)
	issued.Key = secret
	return CreateKey201JSONResponse(issued), err
}

func (*Server) ListKeys(ctx context.Context, request ListKeysRequestObject) (ListKeysResponseObject, error) {
	page := store.Page{Before: request.Params.Cursor, Limit: *request.Params.Limit}
	found, next, err := listPage(ctx, page,
		func(k store.Key) place { return place{id: k.ID} },
		func(page store.Page) ([]store.Key, error) { return scopeOn(ctx, request.ID).Keys(ctx, page) })
	return ListKeys200JSONResponse{Items: mapSlice(found, keyJSON), Next: next}, err
}

func (*Server) RevokeKey(ctx context.Context, request RevokeKeyRequestObject) (RevokeKeyResponseObject, error) {
	return RevokeKey204Response{}, scopeOn(ctx, request.ID).RevokeKey(ctx, request.KeyID)
}

func keyJSON(k store.Key) api.Key {
	return api.Key{
		ID: k.ID, ProjectID: k.ProjectID, Name: k.Name, Role: api.Role(k.Role),
		CreatedAt: k.CreatedAt, ExpiresAt: k.ExpiresAt, RevokedAt: k.RevokedAt,
	}
}

func (s *Server) ListAuditLog(ctx context.Context, request ListAuditLogRequestObject) (ListAuditLogResponseObject, error) {
	params := request.Params
	page := store.Page{Before: params.Cursor, Limit: *params.Limit}
	found, next, err := listPage(ctx, page,
		func(e store.AuditEntry) place { return place{id: e.ID} },
		func(page store.Page) ([]store.AuditEntry, error) {
			return s.Store.AuditLog(ctx, params.ProjectID, page)
		})
	return ListAuditLog200JSONResponse{Items: mapSlice(found, auditEntryJSON), Next: next}, err
}

func auditEntryJSON(e store.AuditEntry) api.AuditEntry {
	return api.AuditEntry{
		ID: e.ID, At: e.At, ProjectID: e.ProjectID, KeyID: e.KeyID,
		RequestID: e.RequestID, Action: e.Action, ResourceID: e.ResourceID,
	}
}
