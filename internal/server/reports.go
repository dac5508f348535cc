package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"dmh/internal/analysis"
	"dmh/internal/figure"
	"dmh/internal/ingest"
	"dmh/internal/memory"
	"dmh/internal/methods"
	"dmh/internal/report"
	"dmh/internal/store"
	"dmh/internal/table"
)

// finishedJob is a job that has succeeded, with its experiment and its method.
type finishedJob struct {
	job        store.Job
	experiment store.Experiment
	method     analysis.Method
}

func findFinishedJob(ctx context.Context, id uuid.UUID) (finishedJob, error) {
	job, err := succeededJob(ctx, id)
	if err != nil {
		return finishedJob{}, err
	}
	method, err := methods.Find(job.Method)
	if err != nil {
		return finishedJob{}, err
	}
	e, err := scope(ctx).Experiment(ctx, job.ExperimentID)
	return finishedJob{job: job, experiment: e, method: method}, err
}

// results opens what is stored of a job. As drawings read it, the lease grows by what they
// need, on top of some bytes that are for other work.
func (s *Server) results(f finishedJob, lease *memory.Lease, otherBytes int64) *analysis.Finished {
	return f.method.Finished(f.job.Plan, f.job.Summary, analysis.Storage{
		Table: func(ctx context.Context, name string) (table.Stored, error) {
			return scope(ctx).JobTable(ctx, f.job.ID, name)
		},
		Measurements: func(ctx context.Context) (table.Stored, error) {
			return scope(ctx).ExperimentData(ctx, f.experiment.ID)
		},
		Design: f.experiment.Design,
		Reserve: func(ctx context.Context, bytes int64) error {
			return s.reserve(ctx, lease, otherBytes+bytes, s.Limits.MemoryWait)
		},
	})
}

func (f finishedJob) fileName(content ...string) string {
	return jobFileName(f.experiment, f.job, content...)
}

func (s *Server) GetJobFigure(ctx context.Context, request GetJobFigureRequestObject) (GetJobFigureResponseObject, error) {
	f, err := findFinishedJob(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	name, extension, _ := strings.Cut(request.Figure, ".")
	chosen, err := f.method.Figure(name)
	if err != nil {
		return nil, withStatus(http.StatusNotFound, err)
	}
	format := figure.Format(extension)
	if !slices.Contains(figure.Formats, format) {
		return nil, statusErrorf(http.StatusNotFound, "a figure's name ends in .svg, .png or .pdf")
	}
	subject, err := subjectOf(chosen, request)
	if err != nil {
		return nil, err
	}

	write := s.sending(func(lease *memory.Lease) ([]byte, error) {
		image, err := chosen.Render(ctx, s.results(f, lease, 0), subject, format)
		if errors.Is(err, analysis.ErrUnknown) || errors.Is(err, analysis.ErrNothingToDraw) {
			return nil, withStatus(http.StatusNotFound, err)
		}
		return image, err
	})
	inline := format != figure.PDF // Browsers will not show a PDF under the sandbox that every download has.
	return download{name: f.fileName(chosen.Name, subject), extension: extension, inline: inline, write: write}, nil
}

// sending makes a whole file and then writes it. The file stays on the lease for as long as a
// slow client takes, but what it took to make the file does not.
func (s *Server) sending(makeFile func(*memory.Lease) ([]byte, error)) func(io.Writer) error {
	return func(w io.Writer) error {
		lease := s.Memory.Lease()
		defer lease.Release()
		file, err := makeFile(lease)
		if err != nil {
			return err
		}
		lease.Shrink(int64(cap(file)))
		_, err = w.Write(file)
		return err
	}
}

// subjectOf returns what a request wants a figure to show one of, or "".
func subjectOf(f analysis.Figure, request GetJobFigureRequestObject) (string, error) {
	subjects := map[analysis.Subject]*string{
		analysis.OfSample: request.Params.Sample,
		analysis.OfArray:  request.Params.Array,
		analysis.OfProbe:  request.Params.Probe,
		analysis.OfIsland: request.Params.Island,
		analysis.OfColumn: request.Params.Column,
	}
	for kind, subject := range subjects {
		if subject != nil && kind != f.Subject {
			return "", badRequestf("figure %s does not take the parameter %s", f.Name, kind)
		}
	}
	return valueOf(subjects[f.Subject]), nil
}

func (s *Server) GetJobReport(ctx context.Context, request GetJobReportRequestObject) (GetJobReportResponseObject, error) {
	f, err := findFinishedJob(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	write := s.sending(func(lease *memory.Lease) ([]byte, error) {
		if err := s.reserve(ctx, lease, f.usualReportBytes(), s.Limits.MemoryWait); err != nil {
			return nil, err
		}
		r, err := report.New(ctx, f.reported(), s.results(f, lease, 0))
		if err != nil {
			return nil, err
		}
		var page bytes.Buffer
		err = r.WriteHTML(&page)
		return page.Bytes(), err
	})
	return download{name: f.fileName("report"), extension: "html", inline: true, write: write}, nil
}

// usualReportBytes is what a report waits for before it starts. It seldom needs more, so a busy
// server refuses it at once and with a status, and not half-way through a download.
func (f finishedJob) usualReportBytes() int64 {
	const (
		fixed    = 32 << 20
		perProbe = 300
	)
	return min(fixed+perProbe*int64(f.experiment.Probes), f.experiment.WorkingBytes())
}

func (s *Server) GetJobArchive(ctx context.Context, request GetJobArchiveRequestObject) (GetJobArchiveResponseObject, error) {
	f, err := findFinishedJob(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	compress := request.Params.Compress == nil || *request.Params.Compress
	write := func(w io.Writer) error { return s.writeArchive(ctx, w, f, compress) }
	return download{name: f.fileName(), extension: "zip", write: write}, nil
}

func (s *Server) writeArchive(ctx context.Context, w io.Writer, f finishedJob, compress bool) error {
	lease := s.Memory.Lease()
	defer lease.Release()
	archive, err := report.OpenArchive(ctx, f.reported(), s.results(f, lease, 0).Storage)
	if err != nil {
		return err
	}
	exporting := archive.ExportBytes()
	if err := s.reserve(ctx, lease, exporting+f.usualReportBytes(), s.Limits.MemoryWait); err != nil {
		return err
	}
	makeReport := func(ctx context.Context) (*report.Report, error) {
		r, err := report.New(ctx, f.reported(), s.results(f, lease, exporting))
		if err == nil {
			lease.Shrink(exporting + r.Bytes()) // A slow download should not keep what drawing took.
		}
		return r, err
	}
	return archive.Write(ctx, w, compress, makeReport)
}

func (f finishedJob) reported() report.Job {
	return report.Job{
		ID:         f.job.ID.String(),
		ExternalID: valueOf(f.job.ExternalID),
		Build:      valueOf(f.job.Build),
		FinishedAt: *f.job.FinishedAt,
		Findings:   f.job.Findings,
		Methods:    f.job.Methods,
		Warnings:   slices.Concat(f.job.Warnings, ingest.CurrentWarnings(f.experiment.Warnings, f.experiment.Samples)),
		TableRows:  f.job.TableRows,
		Experiment: report.Experiment{
			ID:         f.experiment.ID.String(),
			ExternalID: valueOf(f.experiment.ExternalID),
			Name:       f.experiment.Name,
			SHA256:     f.job.InputSHA256,
			Probes:     f.experiment.Probes,
			Files:      f.experiment.Files,
		},
		Provenance: map[string]any{"job": jobJSON(f.job), "experiment": experimentJSON(f.experiment)},
	}
}
