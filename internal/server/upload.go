package server

import (
	"cmp"
	"context"
	"net/url"
	"strconv"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/store"
)

func (s *Server) CreateExperiment(ctx context.Context, request CreateExperimentRequestObject) (CreateExperimentResponseObject, error) {
	outcome := "refused"
	defer func() { s.metrics.uploads.WithLabelValues(outcome).Inc() }()

	upload := ingest.NewUpload(s.Limits)
	fields, err := s.receive(ctx, request, upload)
	if err != nil {
		return nil, err
	}
	read, draft, err := s.assemble(ctx, upload, fields)
	if err != nil {
		return nil, err
	}
	if isTrue(fields.Get("dry_run")) {
		outcome = "dry_run"
		return CreateExperiment200JSONResponse(readingJSON(draft, read.Origins)), nil
	}

	created, err := s.Store.CreateExperiment(ctx, draft, read.Experiment)
	if err != nil {
		outcome = "failed"
		return nil, err
	}
	outcome = "stored"
	for _, file := range read.Files {
		s.metrics.uploadBytes.Add(float64(file.Bytes))
	}
	return CreateExperiment201JSONResponse{
		Body:    experimentJSON(created),
		Headers: CreateExperiment201ResponseHeaders{Location: "/v1/experiments/" + created.ID.String()},
	}, nil
}

// assemble makes an experiment of the files and of fields that have been validated.
func (s *Server) assemble(ctx context.Context, upload *ingest.Upload, fields url.Values) (ingest.Result, store.Experiment, error) {
	padding, _ := strconv.Atoi(cmp.Or(fields.Get("island_padding"), strconv.Itoa(ingest.DefaultIslandPadding)))
	opts := ingest.Options{
		Scale:            experiment.Scale(fields.Get("scale")),
		Decimal:          ingest.Decimal(fields.Get("decimal")),
		LogBase:          ingest.LogBase(fields.Get("log_base")),
		Direction:        ingest.Direction(fields.Get("direction")),
		Reference:        fields.Get("reference"),
		Undigested:       fields.Get("undigested"),
		Cy5:              experiment.Field(fields.Get("cy5")),
		Controls:         fields.Get("controls"),
		Excluded:         fields.Get("excluded"),
		IslandPadding:    padding,
		AcceptLowOverlap: isTrue(fields.Get("accept_low_overlap")),
	}
	var draft store.Experiment
	if fields.Has("extends") {
		id, err := uuid.Parse(fields.Get("extends"))
		if err != nil {
			return ingest.Result{}, draft, badRequestf("extends is not an experiment's id: %w", err)
		}
		base, err := s.Store.Experiment(ctx, id)
		if err == nil {
			opts.Base, err = s.Store.LoadExperiment(ctx, base.ID)
		}
		if err != nil {
			return ingest.Result{}, draft, err
		}
		draft.Name, draft.Files, draft.Extends = base.Name, base.Files, &base.ID
	}

	read, err := upload.Finish(opts)
	if err != nil {
		return read, draft, err
	}
	draft.Name, draft.Files, draft.Warnings = cmp.Or(fields.Get("name"), draft.Name, read.Name), append(draft.Files, read.Files...), read.Warnings
	draft.Outline, draft.SHA256 = read.Experiment.Outline(), read.Experiment.SHA256()
	return read, draft, nil
}

func isTrue(field string) bool {
	truth, _ := strconv.ParseBool(field)
	return truth
}

func readingJSON(draft store.Experiment, origins []ingest.Origin) api.Reading {
	e := experimentJSON(draft)
	return api.Reading{
		Name: e.Name, Kind: e.Kind, Scale: e.Scale, ProbeCount: e.ProbeCount, ControlCount: e.ControlCount, IslandCount: e.IslandCount,
		Samples: e.Samples, SHA256: e.SHA256, Warnings: e.Warnings,
		Arrays: mapSlice(origins, func(o ingest.Origin) api.ArrayOrigin {
			origin := api.ArrayOrigin{Sample: o.Sample, Array: o.Array, File: o.File, Format: string(o.Format), Columns: map[string]string{}}
			for field, header := range o.Columns {
				origin.Columns[string(field)] = header
			}
			return origin
		}),
	}
}
