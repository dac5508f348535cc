package server

import (
	"cmp"
	"context"
	"io"
	"net/http"

	"github.com/oapi-codegen/nullable"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/store"
	"dmh/internal/table"
)

func (*Server) ListExperiments(ctx context.Context, request ListExperimentsRequestObject) (ListExperimentsResponseObject, error) {
	params := request.Params
	own, err := newTagFilter(params.ExternalID, params.Metadata)
	if err != nil {
		return nil, err
	}
	sample, err := newTagFilter(params.SampleExternalID, params.SampleMetadata)
	if err != nil {
		return nil, err
	}
	filter := store.ExperimentFilter{TagFilter: own, Name: params.Name, Sample: sample}
	page := store.Page{Before: params.Cursor, Limit: *params.Limit, UpdatedSince: params.UpdatedSince}
	found, next, err := listPage(ctx, page,
		func(e store.Experiment) place { return place{id: e.ID, updatedAt: e.UpdatedAt} },
		func(page store.Page) ([]store.Experiment, error) { return scope(ctx).Experiments(ctx, filter, page) })
	return ListExperiments200JSONResponse{Items: mapSlice(found, experimentJSON), Next: next}, err
}

func (*Server) GetExperiment(ctx context.Context, request GetExperimentRequestObject) (GetExperimentResponseObject, error) {
	e, err := scope(ctx).Experiment(ctx, request.ID)
	return GetExperiment200JSONResponse(experimentJSON(e)), err
}

func (*Server) UpdateExperiment(ctx context.Context, request UpdateExperimentRequestObject) (UpdateExperimentResponseObject, error) {
	body := request.Body
	tags, err := newTags(nil, body.Metadata)
	if err != nil {
		return nil, err
	}
	edits := mapSlice(valueOf(body.Samples), func(u api.SampleUpdate) experiment.Edit {
		return experiment.Edit{Sample: u.Name, Class: newText(u.Class), ExternalID: newText(u.ExternalID), Metadata: valueOf(u.Metadata)}
	})
	e, err := scope(ctx).UpdateExperiment(ctx, request.ID, func(e *store.Experiment) error {
		e.Name = cmp.Or(valueOf(body.Name), e.Name)
		if body.ExternalID.IsSpecified() {
			e.ExternalID = unlessEmpty(*newText(body.ExternalID))
		}
		if body.Metadata != nil {
			e.Metadata = tags.Metadata
		}
		return withStatus(http.StatusUnprocessableEntity, experiment.Apply(e.Samples, edits))
	})
	return UpdateExperiment200JSONResponse(experimentJSON(e)), err
}

// newText returns nil for a field that is absent, and "" for one that is null.
func newText(field nullable.Nullable[string]) *string {
	if !field.IsSpecified() {
		return nil
	}
	text, _ := field.Get()
	return &text
}

func (*Server) DeleteExperiment(ctx context.Context, request DeleteExperimentRequestObject) (DeleteExperimentResponseObject, error) {
	return DeleteExperiment204Response{}, scope(ctx).DeleteExperiment(ctx, request.ID)
}

func (s *Server) GetExperimentData(ctx context.Context, request GetExperimentDataRequestObject) (GetExperimentDataResponseObject, error) {
	e, err := scope(ctx).Experiment(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	wide, err := scope(ctx).ExperimentData(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	return download{name: experimentFileName(e, wide.Name), extension: "tsv", respond: s.delimited(ctx, wide, table.Query{}, table.TSV)}, nil
}

func (*Server) GetExperimentSamples(ctx context.Context, request GetExperimentSamplesRequestObject) (GetExperimentSamplesResponseObject, error) {
	e, err := scope(ctx).Experiment(ctx, request.ID)
	sheet := experiment.Sheet(e.Samples)
	return download{name: experimentFileName(e, sheet.Name), extension: "tsv", write: func(w io.Writer) error {
		return sheet.Write(w, table.TSV)
	}}, err
}

func experimentJSON(e store.Experiment) api.Experiment {
	return api.Experiment{
		ID:           e.ID,
		Name:         e.Name,
		ExternalID:   e.ExternalID,
		Metadata:     metadataJSON(e.Tags),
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
		Warnings:  ingest.CurrentWarnings(e.Warnings, e.Samples),
		CreatedAt: e.CreatedAt,
		UpdatedAt: e.UpdatedAt,
	}
}

func sampleJSON(s experiment.Sample) api.Sample {
	metadata := s.Metadata
	if metadata == nil {
		metadata = map[string]string{}
	}
	return api.Sample{Name: s.Name, Class: unlessEmpty(s.Class), ExternalID: unlessEmpty(s.ExternalID), Arrays: s.Arrays, Metadata: metadata}
}
