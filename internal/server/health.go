package server

import (
	"context"
	"net/http"
)

func (*Server) GetHealth(context.Context, GetHealthRequestObject) (GetHealthResponseObject, error) {
	return GetHealth200JSONResponse{OKJSONResponse{Status: "ok"}}, nil
}

func (s *Server) GetReadiness(ctx context.Context, _ GetReadinessRequestObject) (GetReadinessResponseObject, error) {
	if err := s.Store.Ping(ctx); err != nil {
		// This route needs no key, so the cause, which may name hosts, is only logged.
		s.Logger.WarnContext(ctx, "not ready", "error", err)
		return nil, statusErrorf(http.StatusServiceUnavailable, "the database does not answer")
	}
	return GetReadiness200JSONResponse{OKJSONResponse{Status: "ok"}}, nil
}
