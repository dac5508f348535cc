package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// waitSeconds keeps each request within the patience of the usual proxies.
const waitSeconds = 30.0

// RunJob posts a job and waits for it to end. If it fails or is cancelled, RunJob
// returns it together with an error.
func (c *ClientWithResponses) RunJob(ctx context.Context, experiment ID, request JobRequest) (*Job, error) {
	posted, err := c.CreateJobWithResponse(ctx, experiment, &CreateJobParams{Wait: new(waitSeconds)}, request)
	if err != nil {
		return nil, err
	}
	job, err := posted.Job()
	for err == nil && job.FinishedAt == nil {
		job, err = c.AwaitJob(ctx, job.ID, waitSeconds)
	}
	if err != nil {
		return nil, err
	}
	return job, job.Err()
}

// Job returns the job that was posted, whether or not it has ended.
func (r *CreateJobResponse) Job() (*Job, error) {
	return decoded(cmp.Or(r.JSON200, r.JSON202), r.HTTPResponse)
}

// AwaitJob returns a job as soon as it has ended, or as it stands after some seconds.
func (c *ClientWithResponses) AwaitJob(ctx context.Context, id ID, seconds float64) (*Job, error) {
	response, err := c.GetJobWithResponse(ctx, id, &GetJobParams{Wait: &seconds})
	if err != nil {
		return nil, err
	}
	return decoded(response.JSON200, response.HTTPResponse)
}

// ErrJobUnsuccessful reports a job that failed or was cancelled.
var ErrJobUnsuccessful = errors.New("the job has no results")

// Err returns an error with the reason if the job has failed or been cancelled.
func (j *Job) Err() error {
	if j.FinishedAt == nil || j.State == JobStateSucceeded {
		return nil
	}
	if j.Error == nil {
		return fmt.Errorf("%w: it was cancelled", ErrJobUnsuccessful)
	}
	return fmt.Errorf("%w: %s", ErrJobUnsuccessful, *j.Error)
}

// Rows reads a result table to its end, a page of params.Limit at a time.
func (c *ClientWithResponses) Rows(ctx context.Context, job ID, table string, params GetJobTableParams) ([]map[string]any, error) {
	var rows []map[string]any
	start := *cmp.Or(params.Offset, new(0))
	for {
		response, err := c.GetJobTableWithResponse(ctx, job, table, &params)
		if err != nil {
			return nil, err
		}
		page, err := decoded(response.JSON200, response.HTTPResponse)
		if err != nil {
			return nil, err
		}
		rows = append(rows, page.Items...)
		if page.Next == nil {
			return rows, nil
		}
		params.Offset = new(start + len(rows))
	}
}
