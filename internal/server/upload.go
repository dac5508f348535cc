package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/store"
)

// maxFieldBytes is more than the schema of any field allows.
const maxFieldBytes = 64 << 10

func (s *Server) CreateExperiment(ctx context.Context, request CreateExperimentRequestObject) (CreateExperimentResponseObject, error) {
	upload, err := s.readUpload(request)
	if err != nil {
		s.metrics.uploads.WithLabelValues("refused").Inc()
		return nil, err
	}
	created, err := s.Store.CreateExperiment(ctx, upload)
	if err != nil {
		s.metrics.uploads.WithLabelValues("failed").Inc()
		return nil, err
	}
	s.metrics.uploads.WithLabelValues("stored").Inc()
	for _, file := range created.Files {
		s.metrics.uploadBytes.Add(float64(file.Bytes))
	}
	return CreateExperiment201JSONResponse{
		Body:    experimentJSON(created),
		Headers: CreateExperiment201ResponseHeaders{Location: "/v1/experiments/" + created.ID.String()},
	}, nil
}

func (s *Server) readUpload(request CreateExperimentRequestObject) (store.NewExperiment, error) {
	fields := map[string]string{
		"name":    valueOf(request.Params.Name),
		"scale":   string(valueOf(request.Params.Scale)),
		"decimal": string(valueOf(request.Params.Decimal)),
	}
	upload := ingest.NewUpload(s.Limits)
	var err error
	if request.MultipartBody != nil {
		err = s.readForm(request.MultipartBody, upload, fields)
	} else {
		err = upload.AddData("data", request.Body)
	}
	if err != nil {
		return store.NewExperiment{}, err
	}

	read, err := upload.Finish(ingest.Options{Scale: experiment.Scale(fields["scale"]), Decimal: ingest.Decimal(fields["decimal"])})
	if err != nil {
		return store.NewExperiment{}, err
	}
	return store.NewExperiment{Name: cmp.Or(fields["name"], read.Name), Data: read.Experiment, Files: read.Files, Warnings: read.Warnings}, nil
}

// readForm hands the form's files to upload as they arrive, and adds its other
// parts to fields.
func (s *Server) readForm(form *multipart.Reader, upload *ingest.Upload, fields map[string]string) error {
	schemas := s.spec.Components.Schemas["UploadForm"].Value.Properties
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF means a form that was cut short.
			return nil
		}
		if err != nil {
			return brokenForm(err)
		}

		switch name := part.FormName(); {
		case name == "data":
			err = upload.AddData(fileName(part), part)
		case name == "probes":
			err = upload.AddProbes(fileName(part), part)
		case name == "samples":
			err = upload.AddSheet(fileName(part), part)
		case schemas[name] != nil:
			err = readField(part, schemas[name].Value, fields)
		default:
			err = statusErrorf(http.StatusBadRequest, "unknown form part %q; the parts are %s", name, strings.Join(slices.Sorted(maps.Keys(schemas)), ", "))
		}
		if err != nil {
			return err
		}
	}
}

func readField(part *multipart.Part, schema *openapi3.Schema, fields map[string]string) error {
	raw, err := io.ReadAll(io.LimitReader(part, maxFieldBytes))
	if err != nil {
		return brokenForm(err)
	}
	name, value := part.FormName(), strings.TrimSpace(string(raw))
	if value == "" {
		return nil // Browsers send the fields that were left blank.
	}
	if fields[name] != "" && fields[name] != value {
		return statusErrorf(http.StatusBadRequest, "field %s is given twice, with different values", name)
	}
	if invalid, ok := errors.AsType[*openapi3.SchemaError](schema.VisitJSON(value)); ok {
		return statusErrorf(http.StatusBadRequest, "field %s: %s", name, invalid.Reason)
	}
	fields[name] = value
	return nil
}

func brokenForm(err error) error {
	return statusErrorf(http.StatusBadRequest, "the form is malformed or broke off (%w); send it again", err)
}

// fileName returns a name that is fit to store and to show.
func fileName(part *multipart.Part) string {
	return fmt.Sprintf("%.255s", strings.ToValidUTF8(cmp.Or(part.FileName(), part.FormName()), "\uFFFD"))
}
