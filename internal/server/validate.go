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

	"dmh/internal/memory"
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
		lease := s.Memory.Lease()
		defer lease.Release()
		if err := s.checkRequest(r, lease); err != nil {
			s.fail(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) checkRequest(r *http.Request, lease *memory.Lease) error {
	route := chi.RouteContext(r.Context()).RoutePattern()
	operation := s.spec.Paths.Value(route).GetOperation(routedMethod(r))
	if err := authorize(r, operation); err != nil {
		return err
	}
	if err := validateParameters(r, operation.Parameters); err != nil {
		return err
	}

	// The route says what a body is, since curl and others call it a form unless told otherwise.
	body := operation.RequestBody
	switch {
	case body == nil:
		return nil
	case body.Value.Content[jsonType] != nil:
		return s.validateJSON(r, body.Value, lease)
	}
	return s.prepareUpload(r)
}

// routedMethod returns the method of the operation that answers a request. HEAD goes to GET's.
func routedMethod(r *http.Request) string {
	if r.Method == http.MethodHead {
		return http.MethodGet
	}
	return r.Method
}

// validateParameters also refuses unknown ones: a misspelt filter that was
// ignored would give a wrong answer in silence.
func validateParameters(r *http.Request, parameters openapi3.Parameters) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return badRequestf("the query is not URL-encoded: %w", err)
	}
	var faults []error
	for _, parameter := range parameters {
		if err := openapi3filter.ValidateParameter(r.Context(), validationInput(r), parameter.Value); err != nil {
			faults = append(faults, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		parameter := parameters.GetByInAndName(openapi3.ParameterInQuery, name)
		switch {
		case parameter == nil:
			known := cmp.Or(strings.Join(queryNames(parameters), ", "), "none")
			faults = append(faults, fmt.Errorf("unknown query parameter %q; this route takes %s", name, known))
		case len(query[name]) > 1 && !parameter.Schema.Value.Type.Is(openapi3.TypeArray):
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

// validateJSON reads a body, with the memory to decode it.
func (s *Server) validateJSON(r *http.Request, schema *openapi3.RequestBody, lease *memory.Lease) error {
	r.Header.Set("Content-Type", jsonType)
	if err := limitBody(r, maxJSONBytes); err != nil {
		return err
	}
	length := r.ContentLength
	if length < 0 {
		length = maxJSONBytes
	}
	if length*bodyGrowth >= unaccountedBytes {
		if err := s.reserve(r.Context(), lease, length*bodyGrowth, s.Limits.MemoryWait); err != nil {
			return err
		}
	}

	err := openapi3filter.ValidateRequestBody(r.Context(), validationInput(r), schema)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return bodyTooLarge(maxJSONBytes)
	}
	return withStatus(http.StatusBadRequest, err)
}

// prepareUpload takes any body that is not a multipart form for one file.
func (s *Server) prepareUpload(r *http.Request) error {
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if mediaType != formType {
		mediaType = fileType
	}
	r.Header.Set("Content-Type", mime.FormatMediaType(mediaType, params))
	if err := limitBody(r, s.Limits.Upload.UnpackedBytes); err != nil {
		return err
	}
	r.Body = io.NopCloser(bufio.NewReaderSize(r.Body, uploadBufferBytes)) // net/http closes the body itself.
	return nil
}

// limitBody refuses a body that says it is too long, and cuts off one that turns out to be.
func limitBody(r *http.Request, limit int64) error {
	if r.ContentLength > limit {
		return bodyTooLarge(limit)
	}
	r.Body = http.MaxBytesReader(nil, r.Body, limit)
	return nil
}

func bodyTooLarge(limit int64) error {
	return statusErrorf(http.StatusRequestEntityTooLarge, "the body passes the limit of %d bytes", limit)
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
	path := err.JSONPointer()
	if len(path) > 0 {
		return strings.Join(path, ".") + ": " + reason
	}
	return reason
}
