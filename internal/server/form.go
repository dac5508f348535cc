package server

import (
	"cmp"
	"context"
	"io"
	"maps"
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
type fileReader func(name string, r io.Reader) error

// fileReaders names the form's parts that are files. Without an upload, their readers are nil.
func fileReaders(u *ingest.Upload) map[string]fileReader {
	readers := map[string]fileReader{"data": u.AddData, "samples": u.AddSheet, "probes": u.AddProbes, "islands": u.AddIslands, "genes": u.AddGenes}
	for part := range readers {
		if u == nil {
			readers[part] = nil
		}
	}
	return readers
}

// receive hands on the files as they arrive, and returns its fields. Those
// of a form are the query's parameters under another roof, and are validated as such.
func (s *Server) receive(ctx context.Context, request CreateExperimentRequestObject, files map[string]fileReader) (url.Values, error) {
	fields := new(requestURL(ctx)).Query()
	if request.MultipartBody == nil {
		return fields, files["data"]("data", request.Body)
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
		case files[part.FormName()] != nil:
			err = files[part.FormName()](cmp.Or(part.FileName(), part.FormName()), part)
		case parameters.GetByInAndName(openapi3.ParameterInQuery, part.FormName()) != nil:
			err = readField(part, fields)
		default:
			err = badRequestf("unknown form part %.100q; the files are %s, and the fields are %s",
				part.FormName(), strings.Join(slices.Sorted(maps.Keys(files)), ", "), strings.Join(queryNames(parameters), ", "))
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, statusErrorf(http.StatusRequestEntityTooLarge, "the form passes the limit of %d parts", maxParts)
}

func readField(part *multipart.Part, fields url.Values) error {
	raw, err := io.ReadAll(io.LimitReader(part, maxFieldBytes+1))
	switch name, value := part.FormName(), strings.TrimSpace(string(raw)); {
	case err != nil:
		return brokenForm(err)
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
