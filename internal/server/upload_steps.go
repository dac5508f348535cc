package server

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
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

// upload is an experiment on its way in. Its files are added, it is assembled, and it is then
// stored or only described.
type upload struct {
	server  *Server
	files   *ingest.Upload
	content fingerprint
	outcome string // for the metrics

	lease    *memory.Lease
	reserved int64

	read  ingest.Result
	draft store.Experiment
}

// beginUpload returns an upload that must be ended.
func (s *Server) beginUpload(ctx context.Context) *upload {
	u := &upload{server: s, content: fingerprint{}, outcome: "refused", lease: s.Memory.Lease()}
	limits := s.Limits.Upload
	limits.Reserve = func(bytes int64) error { return u.reserve(ctx, bytes) }
	u.files = ingest.NewUpload(limits)
	return u
}

func (u *upload) end() {
	u.lease.Release()
	u.server.metrics.uploads.WithLabelValues(u.outcome).Inc()
}

// reserve waits long only at an upload's start. Later the upload holds some memory itself,
// and would keep others from finishing.
func (u *upload) reserve(ctx context.Context, bytes int64) error {
	patience := u.server.Limits.MemoryWait
	if u.reserved > 0 {
		patience /= 10
	}
	u.reserved = bytes
	return u.server.reserve(ctx, u.lease, bytes, patience)
}

func (u *upload) add(ctx context.Context, part ingest.Part, name string, r io.Reader) error {
	file, err := u.files.Add(ctx, part, name, r)
	u.content.add(part, name, file.SHA256)
	return err
}

// assemble makes an experiment of the files and of fields that have been validated.
func (u *upload) assemble(ctx context.Context, fields url.Values) (err error) {
	u.draft.Tags, err = newTags(unlessEmpty(fields.Get("external_id")), json.RawMessage(fields.Get("metadata")))
	if err != nil {
		return err
	}
	options := ingestOptions(fields)
	if fields.Has("extends") {
		options.Base, err = u.loadBase(ctx, fields.Get("extends"))
		if err != nil {
			return err
		}
	}
	u.read, err = u.files.Assemble(ctx, options)
	if err != nil {
		return err
	}
	if err := qc.Mark(ctx, u.read.Experiment); err != nil {
		return err
	}
	u.draft.Name = cmp.Or(fields.Get("name"), u.draft.Name, u.read.Name)
	u.draft.Files = append(u.draft.Files, u.read.Files...)
	u.draft.Warnings = u.read.Warnings
	u.draft.Outline = u.read.Experiment.Outline()
	return nil
}

// loadBase loads the experiment that the upload extends.
func (u *upload) loadBase(ctx context.Context, field string) (*experiment.Experiment, error) {
	id, err := uuid.Parse(field)
	if err != nil {
		return nil, badRequestf("extends is not an experiment's id: %w", err)
	}
	base, err := scope(ctx).Experiment(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := u.files.Hold(base.WorkingBytes()); err != nil {
		return nil, err
	}
	u.draft.Name = base.Name
	u.draft.Files = base.Files
	u.draft.Extends = &base.ID
	return scope(ctx).Load(ctx, base)
}

func ingestOptions(fields url.Values) ingest.Options {
	options := ingest.Options{
		Scale:            experiment.Scale(fields.Get("scale")),
		Decimal:          ingest.Decimal(fields.Get("decimal")),
		LogBase:          ingest.LogBase(fields.Get("log_base")),
		Direction:        ingest.Direction(fields.Get("direction")),
		Reference:        fields.Get("reference"),
		Undigested:       fields.Get("undigested"),
		Cy5:              experiment.Field(fields.Get("cy5")),
		Platform:         fields.Get("platform"),
		ClassColumn:      fields.Get("class_column"),
		Controls:         fields.Get("controls"),
		Excluded:         fields.Get("excluded"),
		AcceptLowOverlap: isTrue(fields.Get("accept_low_overlap")),
	}
	padding, err := strconv.Atoi(fields.Get("island_padding"))
	if err == nil {
		options.IslandPadding = &padding
	}
	return options
}

func isTrue(field string) bool {
	truth, _ := strconv.ParseBool(field)
	return truth
}

func (u *upload) store(ctx context.Context, claim *store.Claim) (store.Experiment, error) {
	created, err := scope(ctx).CreateExperiment(ctx, u.draft, u.read.Experiment, claim)
	if err != nil {
		if problemFor(err).Status >= http.StatusInternalServerError {
			u.outcome = "failed"
		}
		return created, err
	}
	u.outcome = "stored"
	for _, file := range u.read.Files {
		u.server.metrics.uploadBytes.Add(float64(file.Bytes))
	}
	return created, nil
}

// reading is the answer to a dry run. It adds the quality check's warnings, which a stored
// experiment passes on to its jobs.
func (u *upload) reading() api.Reading {
	u.outcome = "dry_run"
	e := experimentJSON(u.draft)
	for _, sample := range u.read.Experiment.Samples {
		for _, array := range sample.Arrays {
			if sample.Faults[array] != "" {
				e.Warnings = append(e.Warnings, sample.Faults[array])
			}
		}
	}
	return api.Reading{
		Name: e.Name, Kind: e.Kind, Scale: e.Scale, Samples: e.Samples, Warnings: e.Warnings,
		ProbeCount: e.ProbeCount, ControlCount: e.ControlCount, IslandCount: e.IslandCount,
		SHA256: u.read.Experiment.SHA256(),
		Arrays: mapSlice(u.read.Origins, originJSON),
	}
}

func originJSON(o ingest.Origin) api.ArrayOrigin {
	origin := api.ArrayOrigin{Sample: o.Sample, Array: o.Array, File: o.File, Format: o.Format, Columns: map[string]string{}}
	for field, header := range o.Columns {
		origin.Columns[string(field)] = header
	}
	return origin
}
