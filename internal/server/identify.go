package server

import (
	"context"

	"dmh/api"
)

func (*Server) IdentifyFile(context.Context, IdentifyFileRequestObject) (IdentifyFileResponseObject, error) {
	return IdentifyFile200JSONResponse{Role: api.FileRoleUnknown}, nil
}
