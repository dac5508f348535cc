package server

import (
	"context"
	"io"

	"dmh/internal/ingest"
	"dmh/internal/store"
)

func (s *Server) CreateExperiment(ctx context.Context, request CreateExperimentRequestObject) (CreateExperimentResponseObject, error) {
	claim, err := scope(ctx).Claim(ctx, "experiments", request.Params.IdempotencyKey)
	if err != nil {
		return nil, err
	}
	defer claim.Release()
	if claim.IsRepeat() {
		return s.repeatUpload(ctx, request, claim)
	}

	u := s.beginUpload(ctx)
	defer u.end()
	fields, err := s.receive(ctx, request, func(part ingest.Part, name string, r io.Reader) error { return u.add(ctx, part, name, r) })
	if err != nil {
		return nil, err
	}
	if _, err := claim.Match(u.content.with(fields)); err != nil {
		return nil, err
	}
	if err := u.assemble(ctx, fields); err != nil {
		return nil, err
	}
	if isTrue(fields.Get("dry_run")) {
		return CreateExperiment200JSONResponse(u.reading()), nil
	}
	created, err := u.store(ctx, claim)
	if err != nil {
		return nil, err
	}
	return createdExperiment(created), nil
}

func createdExperiment(e store.Experiment) CreateExperiment201JSONResponse {
	headers := CreateExperiment201ResponseHeaders{Location: "/v1/experiments/" + e.ID.String()}
	return CreateExperiment201JSONResponse{Body: experimentJSON(e), Headers: headers}
}

// repeatUpload only digests the files, to compare them with the first request's.
func (s *Server) repeatUpload(
	ctx context.Context, request CreateExperimentRequestObject, claim *store.Claim,
) (CreateExperimentResponseObject, error) {
	content := fingerprint{}
	fields, err := s.receive(ctx, request, content.digest)
	if err != nil {
		return nil, err
	}
	id, err := claim.Match(content.with(fields))
	if err != nil {
		return nil, err
	}
	e, err := scope(ctx).Experiment(ctx, *id)
	return createdExperiment(e), err
}
