// Package dmh embeds the API's definition, from which package api and the
// server's routes are generated.
package dmh

import _ "embed"

//go:generate go tool -modfile=tools/go.mod oapi-codegen -config tools/codegen/types.yaml openapi.yaml
//go:generate go tool -modfile=tools/go.mod oapi-codegen -config tools/codegen/client.yaml openapi.yaml
//go:generate go tool -modfile=tools/go.mod oapi-codegen -config tools/codegen/server.yaml openapi.yaml

// OpenAPI is the text of openapi.yaml.
//
//go:embed openapi.yaml
var OpenAPI []byte
