package server

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/methods"
	"dmh/internal/store"
)

func (s *Server) CreateJob(ctx context.Context, request CreateJobRequestObject) (CreateJobResponseObject, error) {
	job, err := submit(ctx, request)
	if err != nil {
		return nil, err
	}

	// The job exists now. Should the wait fail, the client still learns its id,
	// and has no cause to post it again.
	if request.Params.Wait != nil {
		later, err := s.Queue.Wait(ctx, scope(ctx), job.ID, seconds(request.Params.Wait))
		if err == nil {
			job = later
		}
	}
	if job.State.Ended() {
		return CreateJob200JSONResponse{Body: jobJSON(job), Headers: CreateJob200ResponseHeaders{Location: jobPath(job.ID)}}, nil
	}
	return CreateJob202JSONResponse{Body: jobJSON(job), Headers: CreateJob202ResponseHeaders{Location: jobPath(job.ID)}}, nil
}

// submit makes a job, or finds the one that an earlier try of the request made.
func submit(ctx context.Context, request CreateJobRequestObject) (store.Job, error) {
	body := request.Body
	tags, err := newTags(body.ExternalID, body.Metadata)
	if err != nil {
		return store.Job{}, err
	}
	claim, err := scope(ctx).Claim(ctx, "jobs", request.Params.IdempotencyKey)
	if err != nil {
		return store.Job{}, err
	}
	defer claim.Release()

	// Printed maps have sorted keys, so neither order nor spacing counts.
	var metadata any
	_ = exactDecoder(tags.Metadata).Decode(&metadata) // It is valid, or absent.
	content := fmt.Sprintf("%s %q %q %#v %#v", request.ID, body.Method, valueOf(body.ExternalID), body.Params, metadata)
	earlier, err := claim.Match(content)
	if err != nil {
		return store.Job{}, err
	}
	if earlier != nil {
		return scope(ctx).Job(ctx, *earlier)
	}

	e, err := scope(ctx).Experiment(ctx, request.ID)
	if err != nil {
		return store.Job{}, err
	}
	plan, err := methods.Prepare(e.Outline, body.Method, body.Params)
	if err != nil {
		return store.Job{}, withStatus(http.StatusUnprocessableEntity, err)
	}
	return scope(ctx).CreateJob(ctx, store.NewJob{Plan: plan, Tags: tags, ExperimentID: e.ID}, claim)
}

func (s *Server) GetJob(ctx context.Context, request GetJobRequestObject) (GetJobResponseObject, error) {
	job, err := s.Queue.Wait(ctx, scope(ctx), request.ID, seconds(request.Params.Wait))
	return GetJob200JSONResponse(jobJSON(job)), err
}

func (*Server) ListJobs(ctx context.Context, request ListJobsRequestObject) (ListJobsResponseObject, error) {
	params := request.Params
	project, err := chosenScope(ctx, params.ProjectID)
	if err != nil {
		return nil, err
	}
	tags, err := newTagFilter(params.ExternalID, params.Metadata)
	if err != nil {
		return nil, err
	}
	filter := store.JobFilter{TagFilter: tags, ExperimentID: params.ExperimentID, State: (*store.State)(params.State), Method: params.Method}
	page := store.Page{Before: params.Cursor, Limit: *params.Limit, UpdatedSince: params.UpdatedSince}
	found, next, err := listPage(ctx, page,
		func(j store.Job) place { return place{id: j.ID, updatedAt: j.UpdatedAt} },
		func(page store.Page) ([]store.Job, error) { return project.Jobs(ctx, filter, page) })
	return ListJobs200JSONResponse{Items: mapSlice(found, jobJSON), Next: next}, err
}

// chosenScope returns the project that the admin names, or the caller's own.
func chosenScope(ctx context.Context, project *uuid.UUID) (store.Scope, error) {
	if project == nil || *project == scope(ctx).ProjectID {
		return scope(ctx), nil
	}
	if callerOf(ctx).role != store.Admin {
		return store.Scope{}, statusErrorf(http.StatusForbidden, "only the admin's key may name another project")
	}
	chosen := scopeOn(ctx, *project)
	_, err := chosen.Project(ctx)
	return chosen, err
}

func (s *Server) CancelJob(ctx context.Context, request CancelJobRequestObject) (CancelJobResponseObject, error) {
	project := scope(ctx)
	if callerOf(ctx).role == store.Admin {
		owner, err := s.Store.ProjectOfJob(ctx, request.ID)
		if err != nil {
			return nil, err
		}
		project = scopeOn(ctx, owner)
	}
	job, err := project.CancelJob(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	if job.State != store.Cancelled {
		return nil, statusErrorf(http.StatusConflict, "the job has already %s", job.State)
	}
	return CancelJob200JSONResponse(jobJSON(job)), nil
}

func (*Server) DeleteJob(ctx context.Context, request DeleteJobRequestObject) (DeleteJobResponseObject, error) {
	return DeleteJob204Response{}, scope(ctx).DeleteJob(ctx, request.ID)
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
		ExternalID:   j.ExternalID,
		Metadata:     metadataJSON(j.Tags),
		Method:       j.Method,
		State:        api.JobState(j.State),
		Progress:     j.Progress,
		Params:       j.Params,
		Summary:      j.Summary,
		Findings:     append([]string{}, j.Findings...),
		Methods:      j.Methods,
		Figures:      append([]string{}, figureNames(j)...),
		Warnings:     append([]string{}, j.Warnings...),
		Error:        j.Error,
		Provenance:   api.Provenance{InputSHA256: j.InputSHA256, Samples: mapSlice(j.Samples, sampleJSON), Build: j.Build},
		Tables:       tables,
		CreatedAt:    j.CreatedAt,
		UpdatedAt:    j.UpdatedAt,
		StartedAt:    j.StartedAt,
		FinishedAt:   j.FinishedAt,
	}
}
