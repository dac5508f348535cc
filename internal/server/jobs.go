package server

import (
	"context"
	"net/http"
	"time"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/analysis"
	"dmh/internal/store"
)

func (s *Server) CreateJob(ctx context.Context, request CreateJobRequestObject) (CreateJobResponseObject, error) {
	e, err := s.Store.Experiment(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	plan, err := analysis.Prepare(e.Outline, request.Body.Method, request.Body.Params)
	if err != nil {
		return nil, withStatus(http.StatusUnprocessableEntity, err)
	}
	job, err := s.Queue.Submit(ctx, e.ID, plan)
	if err != nil {
		return nil, err
	}

	// The job exists now. Should the wait fail, the client still learns its id,
	// and has no cause to post it again.
	if request.Params.Wait != nil {
		if later, err := s.Queue.Wait(ctx, job.ID, seconds(request.Params.Wait)); err == nil {
			job = later
		}
	}
	if job.State.Ended() {
		return CreateJob200JSONResponse{Body: jobJSON(job), Headers: CreateJob200ResponseHeaders{Location: jobPath(job.ID)}}, nil
	}
	return CreateJob202JSONResponse{Body: jobJSON(job), Headers: CreateJob202ResponseHeaders{Location: jobPath(job.ID)}}, nil
}

func (s *Server) GetJob(ctx context.Context, request GetJobRequestObject) (GetJobResponseObject, error) {
	job, err := s.Queue.Wait(ctx, request.ID, seconds(request.Params.Wait))
	return GetJob200JSONResponse(jobJSON(job)), err
}

func (s *Server) ListJobs(ctx context.Context, request ListJobsRequestObject) (ListJobsResponseObject, error) {
	params := request.Params
	filter := store.JobFilter{ExperimentID: params.ExperimentID, State: (*store.State)(params.State), Method: params.Method}
	found, next, err := listPage(ctx, params.Cursor, *params.Limit, func(j store.Job) uuid.UUID { return j.ID },
		func(page store.Page) ([]store.Job, error) { return s.Store.Jobs(ctx, filter, page) })
	return ListJobs200JSONResponse{Items: mapSlice(found, jobJSON), Next: next}, err
}

func (s *Server) CancelJob(ctx context.Context, request CancelJobRequestObject) (CancelJobResponseObject, error) {
	job, err := s.Store.CancelJob(ctx, request.ID)
	if err == nil && job.State != store.Cancelled {
		return nil, statusErrorf(http.StatusConflict, "the job has already %s", job.State)
	}
	return CancelJob200JSONResponse(jobJSON(job)), err
}

func seconds(wait *api.Wait) time.Duration {
	return time.Duration(valueOf(wait) * float64(time.Second))
}

func jobPath(id uuid.UUID) string {
	return "/v1/jobs/" + id.String()
}

func jobJSON(j store.Job) api.Job {
	tables := make(map[string]api.TableLink, len(j.TableRows))
	for name, rows := range j.TableRows {
		tables[name] = api.TableLink{Rows: rows, URL: jobPath(j.ID) + "/" + name}
	}
	return api.Job{
		ID:           j.ID,
		ExperimentID: j.ExperimentID,
		Method:       j.Method,
		State:        api.JobState(j.State),
		Progress:     j.Progress,
		Params:       j.Params,
		Summary:      j.Summary,
		Warnings:     append([]string{}, j.Warnings...),
		Error:        j.Error,
		Provenance:   api.Provenance{InputSHA256: j.InputSHA256, Samples: mapSlice(j.Samples, sampleJSON), Build: j.Build},
		Tables:       tables,
		CreatedAt:    j.CreatedAt,
		StartedAt:    j.StartedAt,
		FinishedAt:   j.FinishedAt,
	}
}
