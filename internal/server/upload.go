package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/ingest"
	"dmh/internal/memory"
	"dmh/internal/qc"
	"dmh/internal/store"
)

func (s *Server) CreateExperiment(ctx context.Context, request CreateExperimentRequestObject) (CreateExperimentResponseObject, error) {
	claim, err := scope(ctx).Claim(ctx, "experiments", request.Params.IdempotencyKey)
	if err != nil {
		return nil, err
	}
	defer claim.Release()
	if claim.IsRepeat() {
		return s.repeatUpload(ctx, request, claim)
	}

	outcome, lease := "refused", s.Memory.Lease()
	defer func() { s.metrics.uploads.WithLabelValues(outcome).Inc() }()
	defer lease.Release()
	u, err := s.readUpload(ctx, request, claim, lease)
	if err != nil {
		return nil, err
	}
	if u.isDryRun {
		outcome = "dry_run"
		return CreateExperiment200JSONResponse(readingJSON(u.draft, u.read.Origins)), nil
	}

	created, err := scope(ctx).CreateExperiment(ctx, u.draft, u.read.Experiment, claim)
	if err != nil {
		if problemFor(err).Status >= http.StatusInternalServerError {
			outcome = "failed"
		}
		return nil, err
	}
	outcome = "stored"
	for _, file := range u.read.Files {
		s.metrics.uploadBytes.Add(float64(file.Bytes))
	}
	return createdExperiment(created), nil
}

func createdExperiment(e store.Experiment) CreateExperiment201JSONResponse {
	return CreateExperiment201JSONResponse{Body: experimentJSON(e), Headers: CreateExperiment201ResponseHeaders{Location: "/v1/experiments/" + e.ID.String()}}
}

// repeatUpload only digests the files, to compare them with the first request's.
func (s *Server) repeatUpload(ctx context.Context, request CreateExperimentRequestObject, claim *store.Claim) (CreateExperimentResponseObject, error) {
	content := fingerprint{}
	fields, err := s.receive(ctx, request, content.digesting(fileReaders(nil)))
	if err != nil {
		return nil, err
	}
	id, err := claim.Match(content.with(fields))
	if err != nil {
		return nil, err
	}
	e, err := scope(ctx).Experiment(ctx, *id)
	return createdExperiment(e), err
}

// upload is a request that has been read.
type upload struct {
	read     ingest.Result
	draft    store.Experiment
	isDryRun bool
}

func (s *Server) readUpload(ctx context.Context, request CreateExperimentRequestObject, claim *store.Claim, lease *memory.Lease) (u upload, err error) {
	// An upload waits for memory only at its start. Later it holds some itself, and would
	// keep others from finishing.
	var (
		limits   = s.Limits.Upload
		needed   int64
		shortage error
	)
	limits.Reserve = func(bytes int64) error {
		patience := s.Limits.MemoryWait
		if needed > 0 {
			patience /= 10
		}
		needed, shortage = bytes, s.reserve(ctx, lease, bytes, patience)
		return shortage
	}
	files, content := ingest.NewUpload(limits), fingerprint{}
	readers := fileReaders(files)
	if claim != nil {
		readers = content.digesting(readers)
	}
	fields, err := s.receive(ctx, request, readers)
	if err == nil {
		_, err = claim.Match(content.with(fields))
	}
	if err == nil {
		u.isDryRun = isTrue(fields.Get("dry_run"))
		err = u.assemble(ctx, files, fields, func(base store.Experiment) error { return limits.Reserve(needed + base.WorkingBytes()) })
	}
	return u, cmp.Or(shortage, err)
}

// assemble makes an experiment of the files and of fields that have been validated.
func (u *upload) assemble(ctx context.Context, files *ingest.Upload, fields url.Values, admit func(base store.Experiment) error) (err error) {
	if u.draft.Tags, err = newTags(unlessEmpty(fields.Get("external_id")), json.RawMessage(fields.Get("metadata"))); err != nil {
		return err
	}
	opts := ingestOptions(fields)
	if fields.Has("extends") {
		id, err := uuid.Parse(fields.Get("extends"))
		if err != nil {
			return badRequestf("extends is not an experiment's id: %w", err)
		}
		base, err := scope(ctx).Experiment(ctx, id)
		if err == nil {
			err = admit(base)
		}
		if err == nil {
			opts.Base, err = scope(ctx).Load(ctx, base)
		}
		if err != nil {
			return err
		}
		u.draft.Name, u.draft.Files, u.draft.Extends = base.Name, base.Files, &base.ID
	}

	if u.read, err = files.Finish(opts); err != nil {
		return err
	}
	if !u.isDryRun { // Only jobs read the marks.
		if err := qc.Mark(ctx, u.read.Experiment); err != nil {
			return err
		}
	}
	u.draft.Name = cmp.Or(fields.Get("name"), u.draft.Name, u.read.Name)
	u.draft.Files, u.draft.Warnings = append(u.draft.Files, u.read.Files...), u.read.Warnings
	u.draft.Outline, u.draft.SHA256 = u.read.Experiment.Outline(), u.read.Experiment.SHA256()
	return nil
}

func ingestOptions(fields url.Values) ingest.Options {
	padding, _ := strconv.Atoi(cmp.Or(fields.Get("island_padding"), strconv.Itoa(ingest.DefaultIslandPadding)))
	return ingest.Options{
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
