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
	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/memory"
	"dmh/internal/methods"
	"dmh/internal/report"
	"dmh/internal/store"
	"dmh/internal/table"
)

// results opens a job that has succeeded. Its measurements are loaded only if needed.
func (s *Server) results(ctx context.Context, id uuid.UUID, lease *memory.Lease) (store.Job, store.Experiment, *analysis.Finished, error) {
	job, err := succeededJob(ctx, id)
	if err != nil {
		return job, store.Experiment{}, nil, err
	}
	method, err := methods.Find(job.Method)
	if err != nil {
		return job, store.Experiment{}, nil, err
	}
	e, err := s.admit(ctx, job.ExperimentID, lease)
	return job, e, method.Finished(job.Plan, job.Summary, analysis.Storage{
		Table: func(ctx context.Context, name string) (table.Stored, error) {
			return scope(ctx).JobTable(ctx, id, name)
		},
		Experiment: func(ctx context.Context) (*experiment.Experiment, error) { return scope(ctx).Load(ctx, e) },
	}), err
}

func (s *Server) GetJobFigure(ctx context.Context, request GetJobFigureRequestObject) (GetJobFigureResponseObject, error) {
	lease := s.Memory.Lease()
	defer lease.Release()
	_, _, results, err := s.results(ctx, request.ID, lease)
	if err != nil {
		return nil, err
	}
	name, extension, _ := strings.Cut(request.Figure, ".")
	format := figure.Format(extension)
	f, err := results.Method.Figure(name)
	if err != nil {
		return nil, withStatus(http.StatusNotFound, err)
	} else if format != figure.SVG && format != figure.PNG {
		return nil, statusErrorf(http.StatusNotFound, "a figure's name ends in .svg or .png")
	}

	params := request.Params
	subjects := map[analysis.Subject]*string{
		analysis.OfSample: params.Sample,
		analysis.OfArray:  params.Array,
		analysis.OfProbe:  params.Probe,
		analysis.OfIsland: params.Island,
		analysis.OfColumn: params.Column,
	}
	for kind, subject := range subjects {
		if subject != nil && kind != f.Subject {
			return nil, badRequestf("figure %s does not take the parameter %s", f.Name, kind)
		}
	}
	image, err := f.Render(ctx, results, valueOf(subjects[f.Subject]), format)
	if errors.Is(err, analysis.ErrUnknown) || errors.Is(err, analysis.ErrNothingToDraw) {
		return nil, withStatus(http.StatusNotFound, err)
	}
	return download{name: f.Name, extension: extension, inline: true, write: writing(image)}, err
}

func (s *Server) GetJobReport(ctx context.Context, request GetJobReportRequestObject) (GetJobReportResponseObject, error) {
	r, err := s.report(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = r.WriteHTML(&page)
	return download{name: "report", extension: "html", inline: true, write: writing(page.Bytes())}, err
}

func (s *Server) GetJobArchive(ctx context.Context, request GetJobArchiveRequestObject) (GetJobArchiveResponseObject, error) {
	r, err := s.report(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	return download{name: "dmh-" + request.ID.String(), extension: "zip", write: func(w io.Writer) error {
		return r.WriteArchive(ctx, w)
	}}, nil
}

func (s *Server) report(ctx context.Context, id uuid.UUID) (*report.Report, error) {
	lease := s.Memory.Lease()
	defer lease.Release()
	job, e, results, err := s.results(ctx, id, lease)
	if err != nil {
		return nil, err
	}
	return report.New(ctx, reportedJob(job, e), results)
}

func reportedJob(job store.Job, e store.Experiment) report.Job {
	return report.Job{
		ID:         job.ID.String(),
		ExternalID: valueOf(job.ExternalID),
		Build:      valueOf(job.Build),
		FinishedAt: *job.FinishedAt,
		Findings:   job.Findings,
		Methods:    job.Methods,
		Warnings:   slices.Concat(job.Warnings, e.Warnings),
		TableRows:  job.TableRows,
		Experiment: report.Experiment{
			ID:         e.ID.String(),
			ExternalID: valueOf(e.ExternalID),
			Name:       e.Name,
			SHA256:     job.InputSHA256,
			Probes:     e.Probes,
			Files:      e.Files,
		},
		Provenance: map[string]any{"job": jobJSON(job), "experiment": experimentJSON(e)},
	}
}

func writing(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}
