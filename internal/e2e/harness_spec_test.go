package e2e_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh"
)

func loadSpec(tb testing.TB) *openapi3.T {
	tb.Helper()
	spec, err := openapi3.NewLoader().LoadFromData(dmh.OpenAPI)
	require.NoError(tb, err)
	spec.Servers = nil // Match any host.
	return spec
}

// specChecker fails the test on a response that openapi.yaml does not describe.
type specChecker struct {
	tb     testing.TB
	router routers.Router
	next   http.RoundTripper
}

func (c specChecker) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))

	route, _, err := c.router.FindRoute(request)
	if err != nil {
		if strings.HasPrefix(request.URL.Path, "/v1") {
			assert.GreaterOrEqual(c.tb, response.StatusCode, 400, "%s %s is not in openapi.yaml", request.Method, request.URL)
		}
		return response, nil
	}
	assert.NoError(c.tb, openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 response.StatusCode,
		Header:                 response.Header,
		Body:                   io.NopCloser(bytes.NewReader(body)),
		Options:                &openapi3filter.Options{IncludeResponseStatus: true},
	}), "%s %s", request.Method, request.URL)
	return response, nil
}

// unchecked returns the same service, whose answers to send and get are not held to openapi.yaml.
func (h *harness) unchecked() *harness {
	other := *h
	if checker, ok := h.http.Transport.(specChecker); ok {
		other.http = &http.Client{Transport: checker.next}
	}
	return &other
}
