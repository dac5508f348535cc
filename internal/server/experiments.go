package server

import (
	"context"
	"io"
	"maps"
	"net/http"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/store"
	"dmh/internal/table"
)

func (s *Server) ListExperiments(ctx context.Context, request ListExperimentsRequestObject) (ListExperimentsResponseObject, error) {
	params := request.Params
	found, next, err := listPage(ctx, params.Cursor, *params.Limit, func(e store.Experiment) uuid.UUID { return e.ID },
		func(page store.Page) ([]store.Experiment, error) { return s.Store.Experiments(ctx, params.Name, page) })
	return ListExperiments200JSONResponse{Items: mapSlice(found, experimentJSON), Next: next}, err
}

func (s *Server) GetExperiment(ctx context.Context, request GetExperimentRequestObject) (GetExperimentResponseObject, error) {
	e, err := s.Store.Experiment(ctx, request.ID)
	return GetExperiment200JSONResponse(experimentJSON(e)), err
}

func (s *Server) UpdateExperiment(ctx context.Context, request UpdateExperimentRequestObject) (UpdateExperimentResponseObject, error) {
	labels := mapSlice(valueOf(request.Body.Samples), func(label api.SampleLabel) experiment.Label {
		return experiment.Label{Sample: label.Name, Class: valueOf(label.Class)}
	})
	e, err := s.Store.UpdateExperiment(ctx, request.ID, func(e *store.Experiment) error {
		if request.Body.Name != nil {
			e.Name = *request.Body.Name
		}
		return withStatus(http.StatusUnprocessableEntity, experiment.Relabel(e.Samples, labels))
	})
	return UpdateExperiment200JSONResponse(experimentJSON(e)), err
}

func (s *Server) DeleteExperiment(ctx context.Context, request DeleteExperimentRequestObject) (DeleteExperimentResponseObject, error) {
	return DeleteExperiment204Response{}, s.Store.DeleteExperiment(ctx, request.ID)
}

func (s *Server) GetExperimentData(ctx context.Context, request GetExperimentDataRequestObject) (GetExperimentDataResponseObject, error) {
	wide, err := s.Store.ExperimentData(ctx, request.ID)
	return download{name: wide.Name, format: api.TableFormatTSV, write: func(w io.Writer) error {
		return wide.Export(ctx, w, table.Query{}, table.TSV)
	}}, err
}

func (s *Server) GetExperimentSamples(ctx context.Context, request GetExperimentSamplesRequestObject) (GetExperimentSamplesResponseObject, error) {
	e, err := s.Store.Experiment(ctx, request.ID)
	sheet := experiment.Sheet(e.Samples)
	return download{name: sheet.Name, format: api.TableFormatTSV, write: func(w io.Writer) error {
		return sheet.Write(w, table.TSV)
	}}, err
}

func experimentJSON(e store.Experiment) api.Experiment {
	return api.Experiment{
		ID:           e.ID,
		Name:         e.Name,
		Extends:      e.Extends,
		Kind:         api.ExperimentKind(e.Kind),
		Scale:        api.Scale(e.Scale),
		ProbeCount:   e.Probes,
		ControlCount: e.Controls,
		IslandCount:  e.Islands,
		Samples:      mapSlice(e.Samples, sampleJSON),
		Files: mapSlice(e.Files, func(f experiment.File) api.File {
			return api.File{Name: f.Name, Bytes: f.Bytes, SHA256: f.SHA256}
		}),
		SHA256:    e.SHA256,
		Warnings:  append([]string{}, e.Warnings...),
		CreatedAt: e.CreatedAt,
		UpdatedAt: e.UpdatedAt,
	}
}

func sampleJSON(s experiment.Sample) api.Sample {
	sample := api.Sample{Name: s.Name, Arrays: s.Arrays, Metadata: map[string]string{}}
	maps.Copy(sample.Metadata, s.Metadata)
	if s.Class != "" {
		sample.Class = &s.Class
	}
	return sample
}
