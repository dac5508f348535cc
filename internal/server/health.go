package server

import (
	"context"
	"net/http"
	"time"
)

// readyTimeout is shorter than the patience of the usual probes.
const readyTimeout = 2 * time.Second

func (*Server) GetHealth(context.Context, GetHealthRequestObject) (GetHealthResponseObject, error) {
	return GetHealth200JSONResponse{OKJSONResponse{Status: "ok"}}, nil
}

func (s *Server) GetReadiness(ctx context.Context, _ GetReadinessRequestObject) (GetReadinessResponseObject, error) {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	if err := s.Store.Ping(ctx); err != nil {
		// This route needs no key, so the cause, which may name hosts, is only logged.
		s.Logger.WarnContext(ctx, "not ready", "error", err)
		return nil, statusErrorf(http.StatusServiceUnavailable, "the database does not answer")
	}
	return GetReadiness200JSONResponse{OKJSONResponse{Status: "ok"}}, nil
}
