package server

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/go-chi/chi/v5"
)

const (
	maxJSONBytes = 1 << 20

	// mime/multipart would make a system call for every 4 kB.
	uploadBufferBytes = 128 << 10

	jsonType = "application/json"
	formType = "multipart/form-data"
	fileType = "application/octet-stream"
)

// validate holds a request and its caller to its operation in openapi.yaml, and
// fills in the defaults that it gives. It leaves uploads unread, so that they can stream.
func (s *Server) validate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		operation := s.spec.Paths.Value(chi.RouteContext(r.Context()).RoutePattern()).GetOperation(r.Method)
		err := authorize(r, operation)
		if err == nil {
			err = validateParameters(r, operation.Parameters)
		}
		if err == nil && operation.RequestBody != nil {
			err = s.validateBody(r, operation.RequestBody.Value)
		}
		if err != nil {
			s.fail(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// validateParameters also refuses unknown ones: a misspelt filter that was
// ignored would give a wrong answer in silence.
func validateParameters(r *http.Request, parameters openapi3.Parameters) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return badRequestf("the query is not URL-encoded: %w", err)
	}
	var faults []error
	known := queryNames(parameters)
	for _, parameter := range parameters {
		if err := openapi3filter.ValidateParameter(r.Context(), validationInput(r), parameter.Value); err != nil {
			faults = append(faults, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(known, name) {
			faults = append(faults, fmt.Errorf("unknown query parameter %q; this route takes %s", name, cmp.Or(strings.Join(known, ", "), "none")))
		} else if len(query[name]) > 1 && !parameters.GetByInAndName(openapi3.ParameterInQuery, name).Schema.Value.Type.Is(openapi3.TypeArray) {
			faults = append(faults, fmt.Errorf("query parameter %s is given more than once", name))
		}
	}
	return withStatus(http.StatusBadRequest, errors.Join(faults...))
}

func queryNames(parameters openapi3.Parameters) (names []string) {
	for _, parameter := range parameters {
		if parameter.Value.In == openapi3.ParameterInQuery {
			names = append(names, parameter.Value.Name)
		}
	}
	return names
}

// validateBody goes by the route rather than by Content-Type, which curl and
// others set to a form's unless they are told otherwise.
func (s *Server) validateBody(r *http.Request, body *openapi3.RequestBody) error {
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	limit := s.Limits.Upload.UnpackedBytes
	switch {
	case body.Content[jsonType] != nil:
		mediaType, params, limit = jsonType, nil, maxJSONBytes
	case mediaType != formType:
		mediaType = fileType
	}
	r.Header.Set("Content-Type", mime.FormatMediaType(mediaType, params))

	tooLarge := statusErrorf(http.StatusRequestEntityTooLarge, "the body passes the limit of %d bytes", limit)
	if r.ContentLength > limit {
		return tooLarge
	}
	r.Body = http.MaxBytesReader(nil, r.Body, limit)
	if mediaType != jsonType {
		r.Body = io.NopCloser(bufio.NewReaderSize(r.Body, uploadBufferBytes)) // net/http closes the body itself.
		return nil
	}
	err := openapi3filter.ValidateRequestBody(r.Context(), validationInput(r), body)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge
	}
	return withStatus(http.StatusBadRequest, err)
}

func validationInput(r *http.Request) *openapi3filter.RequestValidationInput {
	options := &openapi3filter.Options{}
	options.WithCustomSchemaErrorFunc(describeSchemaError)
	return &openapi3filter.RequestValidationInput{Request: r, Options: options}
}

// describeSchemaError leaves out the dump of the schema and the value.
func describeSchemaError(err *openapi3.SchemaError) string {
	reason := err.Reason
	if err.SchemaField == "format" && err.Schema.Format == "date-time" {
		reason = "expected a time such as 2027-01-04T09:30:00Z; in a query, write + as %2B"
	}
	if path := err.JSONPointer(); len(path) > 0 {
		return strings.Join(path, ".") + ": " + reason
	}
	return reason
}
