package api

import (
	"cmp"
	"context"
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
	job, err := decoded(cmp.Or(posted.JSON200, posted.JSON202), posted.HTTPResponse)
	for err == nil && job.FinishedAt == nil {
		var polled *GetJobResponse
		if polled, err = c.GetJobWithResponse(ctx, job.ID, &GetJobParams{Wait: new(waitSeconds)}); err == nil {
			job, err = decoded(polled.JSON200, polled.HTTPResponse)
		}
	}
	switch {
	case err != nil || job.State == JobStateSucceeded:
		return job, err
	case job.Error != nil:
		return job, fmt.Errorf("job %s failed: %s", job.ID, *job.Error)
	default:
		return job, fmt.Errorf("job %s was %s", job.ID, job.State)
	}
}

// Rows reads a result table to its end, a page of params.Limit at a time.
func (c *ClientWithResponses) Rows(ctx context.Context, job ID, table string, params GetJobTableParams) ([]map[string]any, error) {
	var rows []map[string]any
	for start := *cmp.Or(params.Offset, new(0)); ; params.Offset = new(start + len(rows)) {
		response, err := c.GetJobTableWithResponse(ctx, job, table, &params)
		if err != nil {
			return nil, err
		}
		page, err := decoded(response.JSON200, response.HTTPResponse)
		if err != nil {
			return nil, err
		}
		if rows = append(rows, page.Items...); page.Next == nil {
			return rows, nil
		}
	}
}
