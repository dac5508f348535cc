package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/google/uuid"
	"golang.org/x/term"

	"dmh/api"
	"dmh/internal/table"
)

// listAll reads up to most items of a list, whose first page one of the client's calls gets.
func listAll[T any](ctx context.Context, s session, most int, get func(api.RequestEditorFn) (*http.Response, error)) ([]T, error) {
	type page struct {
		Items []T
		Next  *string
	}
	var items []T
	for next := (&url.URL{}); len(items) < most; {
		p, err := retry(ctx, s, func() (p page, _ error) {
			response, err := get(func(_ context.Context, r *http.Request) error {
				r.URL.RawQuery = next.RawQuery
				return nil
			})
			if err != nil {
				return p, err
			}
			defer response.Body.Close()
			err = json.NewDecoder(response.Body).Decode(&p)
			return p, err
		})
		if items = append(items, p.Items...); err == nil && p.Next != nil {
			next, err = url.Parse(*p.Next)
		}
		if err != nil || p.Next == nil {
			return items[:min(len(items), most)], err
		}
	}
	return items[:most], nil
}

// printTable writes TSV, which on a terminal is aligned.
func printTable(columns ...table.Column) error {
	var text strings.Builder
	if err := (table.Table{Columns: columns}).Write(&text, table.TSV); err != nil {
		return err
	}
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		_, err := io.WriteString(os.Stdout, text.String())
		return err
	}
	aligned := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(aligned, harmless(text.String()))
	return errors.Join(err, aligned.Flush())
}

func timeText(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.Local().Format(time.DateTime)
}

type listCommand struct {
	clientFlags `embed:""`

	What  string `arg:"" enum:"experiments,jobs" help:"experiments or jobs."`
	Limit uint16 `default:"50" help:"The most to list."`
}

func (c *listCommand) Run(ctx context.Context) error {
	s, err := c.connect()
	if err != nil {
		return err
	}
	if c.What == "jobs" {
		jobs, err := listAll[api.Job](ctx, s, int(c.Limit), func(page api.RequestEditorFn) (*http.Response, error) { return s.ListJobs(ctx, nil, page) })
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
	all, err := listAll[api.Experiment](ctx, s, int(c.Limit), func(page api.RequestEditorFn) (*http.Response, error) { return s.ListExperiments(ctx, nil, page) })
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
	if err == nil {
		_, err = retry(ctx, s, func() (*api.CancelJobResponse, error) { return s.CancelJobWithResponse(ctx, c.Job) })
	}
	if err != nil {
		return fmt.Errorf("cancelling: %w", err)
	}
	return nil
}
