package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"dmh/internal/experiment"
	"dmh/internal/figure"
	"dmh/internal/memory"
	"dmh/internal/report"
	"dmh/internal/store"
	"dmh/internal/table"
)

// results opens a job that has succeeded. Its measurements are loaded only if needed.
func (s *Server) results(ctx context.Context, id uuid.UUID, lease *memory.Lease) (store.Job, store.Experiment, *figure.Job, error) {
	job, err := succeededJob(ctx, id)
	if err != nil {
		return job, store.Experiment{}, nil, err
	}
	e, err := s.admit(ctx, job.ExperimentID, lease)
	return job, e, &figure.Job{
		Plan: job.Plan, Summary: job.Summary,
		Table: func(ctx context.Context, name string) (table.Stored, error) {
			return scope(ctx).JobTable(ctx, id, name)
		},
		Experiment: func(ctx context.Context) (*experiment.Experiment, error) { return scope(ctx).Load(ctx, e) },
	}, err
}

func (s *Server) GetJobFigure(ctx context.Context, request GetJobFigureRequestObject) (GetJobFigureResponseObject, error) {
	lease := s.Memory.Lease()
	defer lease.Release()
	job, _, results, err := s.results(ctx, request.ID, lease)
	if err != nil {
		return nil, err
	}
	name, extension, _ := strings.Cut(request.Figure, ".")
	format := figure.Format(extension)
	f, err := figure.Find(job.Method, name)
	if err != nil {
		return nil, withStatus(http.StatusNotFound, err)
	} else if format != figure.SVG && format != figure.PNG {
		return nil, statusErrorf(http.StatusNotFound, "a figure's name ends in .svg or .png")
	}

	params := request.Params
	subjects := map[string]*string{"sample": params.Sample, "array": params.Array, "probe": params.Probe, "island": params.Island}
	for kind, subject := range subjects {
		if subject != nil && kind != f.Subject {
			return nil, badRequestf("figure %s does not take the parameter %s", f.Name, kind)
		}
	}
	image, err := f.Draw(ctx, results, valueOf(subjects[f.Subject]), format)
	if errors.Is(err, figure.ErrUnknown) || errors.Is(err, figure.ErrNothingToDraw) {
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
		return r.WriteArchive(ctx, w, map[string]any{"job": jobJSON(r.Job), "experiment": experimentJSON(r.Experiment)})
	}}, nil
}

func (s *Server) report(ctx context.Context, id uuid.UUID) (*report.Report, error) {
	lease := s.Memory.Lease()
	defer lease.Release()
	job, e, results, err := s.results(ctx, id, lease)
	if err != nil {
		return nil, err
	}
	return report.New(ctx, job, e, results)
}

func writing(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}
