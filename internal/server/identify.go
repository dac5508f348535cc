package server

import (
	"context"

	"dmh/api"
	"dmh/internal/ingest"
)

func (*Server) IdentifyFile(_ context.Context, request IdentifyFileRequestObject) (IdentifyFileResponseObject, error) {
	identity, err := ingest.Identify(valueOf(request.Params.Name), request.Body)
	if err != nil {
		return nil, badRequestf("the file broke off (%w); send it again", err)
	}
	if identity.Part == "" {
		return IdentifyFile200JSONResponse{Role: api.FileRoleUnknown}, nil
	}
	return IdentifyFile200JSONResponse{Role: api.FileRole(identity.Part), Format: identity.Format, IsScan: identity.IsScan}, nil
}
