package server

import (
	"cmp"
	"context"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"dmh/internal/ingest"
)

const (
	// maxFieldBytes admits a list of some 100,000 probes.
	maxFieldBytes = 2 << 20

	// maxParts is beyond the files and the fields that an upload may have together.
	maxParts = 10_000
)

// fileReader takes one file of an upload.
type fileReader func(part ingest.Part, name string, r io.Reader) error

// receive hands on a request's files as they arrive, and returns its fields. A form's fields
// are the same as the query's parameters, and are validated by the same rules.
func (s *Server) receive(ctx context.Context, request CreateExperimentRequestObject, read fileReader) (url.Values, error) {
	fields := new(requestURL(ctx)).Query()
	if request.MultipartBody == nil {
		return fields, read(ingest.Data, string(ingest.Data), request.Body)
	}
	parameters := s.spec.Paths.Value("/v1/experiments").Post.Parameters
	for range maxParts {
		part, err := request.MultipartBody.NextPart()
		switch {
		case err == io.EOF: //nolint:errorlint // A wrapped EOF means a form that was cut short.
			asQuery := &http.Request{URL: &url.URL{RawQuery: fields.Encode()}, Header: http.Header{}}
			return fields, validateParameters(asQuery.WithContext(ctx), parameters)
		case err != nil:
			err = brokenForm(err)
		case slices.Contains(ingest.Parts, ingest.Part(part.FormName())):
			err = read(ingest.Part(part.FormName()), cmp.Or(part.FileName(), part.FormName()), part)
		case parameters.GetByInAndName(openapi3.ParameterInQuery, part.FormName()) != nil:
			err = readField(part, fields)
		default:
			err = unknownPart(part.FormName(), parameters)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, statusErrorf(http.StatusRequestEntityTooLarge, "the form passes the limit of %d parts", maxParts)
}

func unknownPart(name string, parameters openapi3.Parameters) error {
	files := mapSlice(ingest.Parts, func(part ingest.Part) string { return string(part) })
	slices.Sort(files)
	return badRequestf("unknown form part %.100q; the files are %s, and the fields are %s",
		name, strings.Join(files, ", "), strings.Join(queryNames(parameters), ", "))
}

func readField(part *multipart.Part, fields url.Values) error {
	raw, err := io.ReadAll(io.LimitReader(part, maxFieldBytes+1))
	if err != nil {
		return brokenForm(err)
	}
	name := part.FormName()
	value := strings.TrimSpace(string(raw))
	switch {
	case len(raw) > maxFieldBytes:
		return statusErrorf(http.StatusRequestEntityTooLarge, "field %s passes the limit of %d bytes", name, maxFieldBytes)
	case value == "": // Browsers send the fields that were left blank.
	case fields.Has(name) && fields.Get(name) != value:
		return badRequestf("field %s is given twice, with different values", name)
	default:
		fields.Set(name, value)
	}
	return nil
}

func brokenForm(err error) error {
	return badRequestf("the form is malformed or broke off (%w); send it again", err)
}
