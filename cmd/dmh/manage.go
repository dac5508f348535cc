package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"dmh/api"
	"dmh/internal/table"
)

type listCommand struct {
	clientFlags `embed:""`

	What  string `arg:"" enum:"experiments,jobs" help:"experiments or jobs."`
	Limit uint16 `default:"50" help:"The most to list."`

	Project string `env:"-" help:"For the admin: the project whose jobs to list, by its name or id."`
}

func (c *listCommand) Validate() error {
	if c.Project != "" && c.What != "jobs" {
		return errors.New("--project goes only with jobs; the admin cannot read another project's experiments")
	}
	return nil
}

func (c *listCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	if c.What == "jobs" {
		return c.listJobs(ctx, s)
	}
	return c.listExperiments(ctx, s)
}

func (c *listCommand) listJobs(ctx context.Context, s session) error {
	var filter api.ListJobsParams
	if c.Project != "" {
		project, err := s.findProject(ctx, c.Project)
		if err != nil {
			return err
		}
		filter.ProjectID = &project
	}
	jobs, err := listAll[api.Job](ctx, s, int(c.Limit), func(turnPage api.RequestEditorFn) (*http.Response, error) {
		return s.ListJobs(ctx, &filter, turnPage)
	})
	if err != nil {
		return err
	}
	return printTable(
		table.Of("id", jobs, func(j api.Job) string { return j.ID.String() }),
		table.Of("method", jobs, func(j api.Job) string { return j.Method }),
		table.Of("state", jobs, func(j api.Job) string { return string(j.State) }),
		table.Of("created", jobs, func(j api.Job) string { return timeText(&j.CreatedAt) }),
		table.Of("experiment", jobs, func(j api.Job) string { return j.ExperimentID.String() }))
}

func (c *listCommand) listExperiments(ctx context.Context, s session) error {
	all, err := listAll[api.Experiment](ctx, s, int(c.Limit), func(turnPage api.RequestEditorFn) (*http.Response, error) {
		return s.ListExperiments(ctx, nil, turnPage)
	})
	if err != nil {
		return err
	}
	return printTable(
		table.Of("id", all, func(e api.Experiment) string { return e.ID.String() }),
		table.Of("samples", all, func(e api.Experiment) float64 { return float64(len(e.Samples)) }),
		table.Of("probes", all, func(e api.Experiment) float64 { return float64(e.ProbeCount) }),
		table.Of("created", all, func(e api.Experiment) string { return timeText(&e.CreatedAt) }),
		table.Of("name", all, func(e api.Experiment) string { return e.Name }))
}

type cancelCommand struct {
	clientFlags `embed:""`

	Job uuid.UUID `arg:"" help:"The job's id."`
}

func (c *cancelCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	_, err = retry(ctx, s, func() (*api.CancelJobResponse, error) { return s.CancelJobWithResponse(ctx, c.Job) })
	if err != nil {
		return fmt.Errorf("cancelling: %w", err)
	}
	return nil
}

type deleteCommand struct {
	clientFlags `embed:""`

	What string    `arg:"" enum:"job,experiment" help:"job, or experiment, which deletes its jobs too."`
	ID   uuid.UUID `arg:"" help:"Its id, from dmh list."`
}

// Run tries only once. After a lost answer, a second try would report that there is no such id.
func (c *deleteCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	if c.What == "job" {
		_, err = s.DeleteJobWithResponse(ctx, c.ID)
	} else {
		_, err = s.DeleteExperimentWithResponse(ctx, c.ID)
	}
	if err != nil {
		return fmt.Errorf("deleting: %w", err)
	}
	return nil
}
