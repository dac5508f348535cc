// Package demo runs the methods on simulated data through the public client, as
// a user would, and prints what they find beside what was planted.
package demo

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"dmh/api"
	"dmh/internal/simulate"
)

// shownLoci is how many of a method's loci are printed.
const shownLoci = 10

// example is one method on the data that suits it.
type example struct {
	title    string
	simulate func() (simulate.Simulation, error)
	request  api.JobRequest
	columns  []string // of numbers in the loci
	sought   string   // the one direction that the job looks in, if it has one
}

// Run shows MLDA and quantile regression.
func Run(ctx context.Context, out io.Writer, client *api.ClientWithResponses, seed uint64) error {
	for _, e := range []example{{
		title:    "MLDA",
		simulate: simulate.ExampleDigestion(seed).Simulate,
		request:  api.JobRequest{Method: "mlda", Params: map[string]any{"baseline": simulate.Baseline}},
		columns:  []string{"baseline_score", "case_score", "standardized_residual", "q_value"},
	}, {
		title:    "Quantile regression",
		simulate: simulate.ExampleIslands(seed).Simulate,
		request:  api.JobRequest{Method: "quantile"},
		columns:  []string{"probes", "methylated_samples", "change", "z", "q_value"},
		sought:   "hyper",
	}} {
		if err := e.run(ctx, out, client); err != nil {
			return err
		}
	}
	return nil
}

func (e example) run(ctx context.Context, out io.Writer, client *api.ClientWithResponses) error {
	simulation, err := e.simulate()
	if err != nil {
		return err
	}
	parts, err := simulation.Parts()
	if err != nil {
		return err
	}
	started := time.Now()
	uploaded, err := client.Upload(ctx, nil, parts...)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Uploaded %d probes × %d simulated samples in %s.\n", uploaded.ProbeCount, len(uploaded.Samples), since(started))

	started = time.Now()
	job, err := client.RunJob(ctx, uploaded.ID, e.request)
	if err != nil {
		return err
	}
	loci, err := client.Rows(ctx, job.ID, "loci", api.GetJobTableParams{})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s took %s, from posting the job to holding its loci.\n", e.title, since(started))
	for _, finding := range job.Findings {
		fmt.Fprintln(out, finding)
	}
	for _, warning := range job.Warnings {
		fmt.Fprintln(out, "Warning:", warning)
	}
	return e.print(out, simulation, loci)
}

func (e example) print(out io.Writer, simulation simulate.Simulation, loci []map[string]any) error {
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(columns, "\n%s\tdirection\t%s\tplanted\t\n", simulation.Unit, strings.Join(e.columns, "\t"))
	planted, found := 0, 0
	for _, direction := range simulation.Loci {
		if e.sought == "" || direction == e.sought {
			planted++
		}
	}
	for rank, locus := range loci {
		isPlanted := simulation.Loci[fmt.Sprint(locus[simulation.Unit])] == locus["direction"]
		if isPlanted {
			found++
		}
		if rank < shownLoci {
			fmt.Fprintf(columns, "%s\t%s\t", locus[simulation.Unit], locus["direction"])
			for _, name := range e.columns {
				fmt.Fprintf(columns, "%.3g\t", locus[name])
			}
			fmt.Fprintf(columns, "%t\t\n", isPlanted)
		}
	}
	fmt.Fprintf(columns, "\nFound %d of the %d planted loci, and %d others.\n\n", found, planted, len(loci)-found)
	return columns.Flush()
}

func since(t time.Time) time.Duration {
	return time.Since(t).Round(time.Millisecond)
}
